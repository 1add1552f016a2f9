//! Brings a database up to this version, after backing it up.

use std::path::Path;

use sqlx::{SqliteExecutor, SqlitePool, migrate::Migrator};

use crate::{Result, StoreError, backup};

static MIGRATIONS: Migrator = sqlx::migrate!("../../migrations");

/// The migrations that a database has had. None for a new one.
pub(crate) async fn applied(db: impl SqliteExecutor<'_> + Copy) -> Result<Vec<i64>> {
    let has_any = sqlx::query("SELECT 1 FROM sqlite_schema WHERE name = '_sqlx_migrations'").fetch_optional(db).await?;
    if has_any.is_none() {
        return Ok(Vec::new());
    }
    let versions: Vec<i64> = sqlx::query_scalar("SELECT version FROM _sqlx_migrations").fetch_all(db).await?;
    if versions.iter().any(|version| !MIGRATIONS.version_exists(*version)) {
        return Err(StoreError::FromNewerVersion);
    }
    Ok(versions)
}

pub(crate) async fn upgrade(writer: &SqlitePool, database: &Path) -> Result<()> {
    let applied = applied(writer).await?;
    if !applied.is_empty() && applied.len() < MIGRATIONS.iter().count() {
        let copy = backup::place_for(database, "before-upgrade");
        backup::copy(writer, &copy, &[]).await.map_err(|cause| StoreError::NotBackedUp(Box::new(cause)))?;
    }
    migrate(writer).await
}

pub(crate) async fn migrate(writer: &SqlitePool) -> Result<()> {
    Ok(MIGRATIONS.run(writer).await?)
}
