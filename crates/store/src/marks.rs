//! Times that the core notes for itself.

use sayso_model::Timestamp;
use sqlx::{SqliteConnection, SqliteExecutor};

use crate::{Result, columns::Columns};

pub async fn get(db: impl SqliteExecutor<'_>, name: &str) -> Result<Option<Timestamp>> {
    let found = sqlx::query("SELECT at FROM marks WHERE name = ?").bind(name).fetch_optional(db).await?;
    found.map(|row| row.time("at")).transpose()
}

pub async fn set(db: &mut SqliteConnection, name: &str, at: Timestamp) -> Result<()> {
    sqlx::query("INSERT OR REPLACE INTO marks VALUES (?, ?)")
        .bind(name)
        .bind(at.timestamp_millis())
        .execute(db)
        .await?;
    Ok(())
}

pub async fn clear_starting_with(db: &mut SqliteConnection, prefix: &str) -> Result<u64> {
    let delete = sqlx::query("DELETE FROM marks WHERE substr(name, 1, length(?1)) = ?1");
    Ok(delete.bind(prefix).execute(db).await?.rows_affected())
}
