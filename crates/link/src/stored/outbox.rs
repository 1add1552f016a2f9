use chrono::TimeDelta;
use sayso_model::now;
use sayso_store::{Result, columns::Columns};
use sqlx::{Row, SqliteConnection, SqliteExecutor, types::Json};

use crate::wire::Letter;

const KEPT_FOR: TimeDelta = TimeDelta::days(30);
/// For each peer. Beyond it, the oldest news of shared sessions makes room.
const MOST_ACTIVITY: u32 = 500;

/// Does nothing if a letter with this id is waiting.
pub async fn add(db: &mut SqliteConnection, peer_id: &str, id: &str, letter: &Letter) -> Result<()> {
    let insert = sqlx::query("INSERT OR IGNORE INTO outbox (id, peer_id, letter, created_at) VALUES (?, ?, ?, ?)");
    insert.bind(id).bind(peer_id).bind(Json(letter)).bind(now().timestamp_millis()).execute(&mut *db).await?;
    let trim = sqlx::query(
        "DELETE FROM outbox WHERE seq IN (SELECT seq FROM outbox WHERE peer_id = ? AND letter ->> 'type' = 'activity'
         ORDER BY seq DESC LIMIT -1 OFFSET ?)",
    );
    trim.bind(peer_id).bind(MOST_ACTIVITY).execute(db).await?;
    Ok(())
}

pub async fn add_new(db: &mut SqliteConnection, peer_id: &str, letter: &Letter) -> Result<()> {
    add(db, peer_id, &uuid::Uuid::new_v4().to_string(), letter).await
}

/// With its id.
pub async fn oldest(db: impl SqliteExecutor<'_>, peer_id: &str) -> Result<Option<(String, Letter)>> {
    let query = sqlx::query("SELECT id, letter FROM outbox WHERE peer_id = ? AND created_at > ? ORDER BY seq LIMIT 1");
    let found = query.bind(peer_id).bind((now() - KEPT_FOR).timestamp_millis()).fetch_optional(db).await?;
    found.map(|row| Ok((row.try_get("id")?, row.json("letter")?))).transpose()
}

pub async fn addressees(db: impl SqliteExecutor<'_>) -> Result<Vec<String>> {
    Ok(sqlx::query_scalar("SELECT DISTINCT peer_id FROM outbox").fetch_all(db).await?)
}

pub async fn remove(db: &mut SqliteConnection, peer_id: &str, id: &str) -> Result<()> {
    sqlx::query("DELETE FROM outbox WHERE peer_id = ? AND id = ?").bind(peer_id).bind(id).execute(db).await?;
    Ok(())
}

pub async fn remove_about_friendship(db: &mut SqliteConnection, peer_id: &str) -> Result<()> {
    let delete = sqlx::query("DELETE FROM outbox WHERE peer_id = ? AND letter ->> 'type' != 'unlinked'");
    delete.bind(peer_id).execute(db).await?;
    Ok(())
}

/// It would end the new link too.
pub async fn remove_unlinking(db: &mut SqliteConnection, peer_id: &str) -> Result<()> {
    let delete = sqlx::query("DELETE FROM outbox WHERE peer_id = ? AND letter ->> 'type' = 'unlinked'");
    delete.bind(peer_id).execute(db).await?;
    Ok(())
}

pub async fn remove_expired(db: &mut SqliteConnection) -> Result<()> {
    let delete = sqlx::query("DELETE FROM outbox WHERE created_at <= ?");
    delete.bind((now() - KEPT_FOR).timestamp_millis()).execute(db).await?;
    Ok(())
}
