use sayso_store::Result;
use sqlx::{SqliteConnection, SqliteExecutor};

pub async fn get(db: impl SqliteExecutor<'_>) -> Result<Option<u16>> {
    Ok(sqlx::query_scalar("SELECT port FROM link_port").fetch_optional(db).await?)
}

pub async fn set(db: &mut SqliteConnection, port: u16) -> Result<()> {
    sqlx::query("INSERT OR REPLACE INTO link_port (rowid, port) VALUES (1, ?)").bind(port).execute(db).await?;
    Ok(())
}
