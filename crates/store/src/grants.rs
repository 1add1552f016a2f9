use sayso_model::{Grant, Timestamp};
use sqlx::{Row, SqliteConnection, SqliteExecutor, sqlite::SqliteRow, types::Json};

use crate::{
    Result,
    columns::{Columns, millis},
};

pub async fn insert(db: &mut SqliteConnection, grant: &Grant) -> Result<()> {
    sqlx::query(
        "INSERT INTO grants (id, offer, tool, matcher, holder, holder_label, created_at, expires_at)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
    )
    .bind(&grant.id)
    .bind(Json(&grant.offer))
    .bind(&grant.tool)
    .bind(&grant.matcher)
    .bind(&grant.holder)
    .bind(&grant.holder_label)
    .bind(grant.created_at.timestamp_millis())
    .bind(millis(grant.expires_at))
    .execute(db)
    .await?;
    Ok(())
}

/// False if the grant was revoked since it was read.
pub async fn count_use(db: &mut SqliteConnection, id: &str) -> Result<bool> {
    Ok(sqlx::query("UPDATE grants SET uses = uses + 1 WHERE id = ?").bind(id).execute(db).await?.rows_affected() == 1)
}

pub async fn revoke(db: &mut SqliteConnection, id: &str) -> Result<()> {
    sqlx::query("DELETE FROM grants WHERE id = ?").bind(id).execute(db).await?;
    Ok(())
}

/// True if there were any.
pub async fn revoke_held_by(db: &mut SqliteConnection, holder: &str) -> Result<bool> {
    Ok(sqlx::query("DELETE FROM grants WHERE holder = ?").bind(holder).execute(db).await?.rows_affected() > 0)
}

/// Oldest first.
pub async fn standing(db: impl SqliteExecutor<'_>, now: Timestamp) -> Result<Vec<Grant>> {
    let query = sqlx::query("SELECT * FROM grants WHERE expires_at IS NULL OR expires_at > ? ORDER BY rowid");
    query.bind(now.timestamp_millis()).fetch_all(db).await?.iter().map(read).collect()
}

fn read(row: &SqliteRow) -> Result<Grant> {
    Ok(Grant {
        id: row.try_get("id")?,
        offer: row.json("offer")?,
        tool: row.try_get("tool")?,
        matcher: row.try_get("matcher")?,
        holder: row.try_get("holder")?,
        holder_label: row.try_get("holder_label")?,
        created_at: row.time("created_at")?,
        expires_at: row.optional_time("expires_at")?,
        uses: row.try_get("uses")?,
    })
}
