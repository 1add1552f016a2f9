use sayso_model::{Timestamp, now};
use sayso_store::{Result, columns::Columns};
use sqlx::{Row, SqliteConnection, SqliteExecutor, sqlite::SqliteRow, types::Json};

use crate::push::Subscription;

pub struct Paired {
    pub id: String,
    pub name: String,
    pub paired_at: Timestamp,
    pub last_used_at: Timestamp,
    pub subscription: Option<Subscription>,
}

fn read(row: &SqliteRow) -> Result<Paired> {
    Ok(Paired {
        id: row.try_get("id")?,
        name: row.try_get("name")?,
        paired_at: row.time("paired_at")?,
        last_used_at: row.time("last_used_at")?,
        subscription: row.optional_json("subscription")?,
    })
}

pub async fn inbox_id(db: impl SqliteExecutor<'_>) -> Result<String> {
    Ok(sqlx::query_scalar("SELECT id FROM inbox_identity").fetch_one(db).await?)
}

/// Oldest first.
pub async fn all(db: impl SqliteExecutor<'_>) -> Result<Vec<Paired>> {
    sqlx::query("SELECT * FROM devices ORDER BY rowid").fetch_all(db).await?.iter().map(read).collect()
}

pub async fn with_credential(db: impl SqliteExecutor<'_>, hash: &[u8]) -> Result<Option<Paired>> {
    let query = sqlx::query("SELECT * FROM devices WHERE credential_hash = ?").bind(hash);
    query.fetch_optional(db).await?.as_ref().map(read).transpose()
}

pub async fn insert(db: &mut SqliteConnection, name: &str, credential_hash: &[u8]) -> Result<()> {
    let insert = sqlx::query("INSERT INTO devices VALUES (?1, ?2, ?3, ?4, ?4, NULL)");
    let id = uuid::Uuid::new_v4().to_string();
    insert.bind(id).bind(name).bind(credential_hash).bind(now().timestamp_millis()).execute(db).await?;
    Ok(())
}

pub async fn note_use(db: &mut SqliteConnection, id: &str) -> Result<()> {
    let update = sqlx::query("UPDATE devices SET last_used_at = ? WHERE id = ?");
    update.bind(now().timestamp_millis()).bind(id).execute(db).await?;
    Ok(())
}

pub async fn set_subscription(db: &mut SqliteConnection, id: &str, to: Option<&Subscription>) -> Result<()> {
    sqlx::query("UPDATE devices SET subscription = ? WHERE id = ?").bind(to.map(Json)).bind(id).execute(db).await?;
    Ok(())
}

/// Unless the device has subscribed anew meanwhile.
pub async fn forget_subscription(db: &mut SqliteConnection, id: &str, endpoint: &str) -> Result<()> {
    let update = sqlx::query("UPDATE devices SET subscription = NULL WHERE id = ? AND subscription ->> 'endpoint' = ?");
    update.bind(id).bind(endpoint).execute(db).await?;
    Ok(())
}

/// With its pushes and their tokens.
pub async fn delete(db: &mut SqliteConnection, id: &str) -> Result<()> {
    sqlx::query("DELETE FROM devices WHERE id = ?").bind(id).execute(db).await?;
    Ok(())
}
