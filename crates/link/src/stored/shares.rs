use std::collections::BTreeMap;

use sayso_model::{ShareLevel, Timestamp};
use sayso_store::{Result, columns::Columns};
use sqlx::{Row, SqliteConnection, SqliteExecutor, sqlite::SqliteRow};

pub struct Share {
    pub session_key: String,
    pub friend_id: String,
    pub friend_name: String,
    pub level: ShareLevel,
    pub label: String,
    pub expires_at: Timestamp,
    pub told_until: Timestamp,
}

impl Share {
    pub fn is_for(&self, session_key: &str, friend_id: &str) -> bool {
        self.session_key == session_key && self.friend_id == friend_id
    }
}

fn read(row: &SqliteRow) -> Result<Share> {
    Ok(Share {
        session_key: row.try_get("session_key")?,
        friend_id: row.try_get("friend_id")?,
        friend_name: row.try_get("name")?,
        level: row.word("level")?,
        label: row.try_get("label")?,
        expires_at: row.time("expires_at")?,
        told_until: row.time("told_until")?,
    })
}

/// The expired ones too, until their end has been told.
pub async fn all(db: impl SqliteExecutor<'_>) -> Result<Vec<Share>> {
    let query = sqlx::query("SELECT shares.*, name FROM shares JOIN peers ON id = friend_id ORDER BY shares.rowid");
    query.fetch_all(db).await?.iter().map(read).collect()
}

/// By the session's key.
pub async fn in_force_for(
    db: impl SqliteExecutor<'_>,
    friend_id: &str,
    now: Timestamp,
) -> Result<BTreeMap<String, ShareLevel>> {
    let in_force = all(db).await?.into_iter().filter(|share| share.friend_id == friend_id && share.expires_at > now);
    Ok(in_force.map(|share| (share.session_key, share.level)).collect())
}

pub async fn save(db: &mut SqliteConnection, share: &Share) -> Result<()> {
    let insert = sqlx::query("INSERT OR REPLACE INTO shares VALUES (?, ?, ?, ?, ?, ?)");
    let insert = insert.bind(&share.session_key).bind(&share.friend_id).bind(share.level.as_str());
    insert
        .bind(&share.label)
        .bind(share.expires_at.timestamp_millis())
        .bind(share.told_until.timestamp_millis())
        .execute(db)
        .await?;
    Ok(())
}

pub async fn note_told(db: &mut SqliteConnection, share: &Share, until: Timestamp) -> Result<()> {
    let update = sqlx::query("UPDATE shares SET told_until = ? WHERE session_key = ? AND friend_id = ?");
    update.bind(until.timestamp_millis()).bind(&share.session_key).bind(&share.friend_id).execute(db).await?;
    Ok(())
}

/// False if it is gone, or has been renewed since it was read.
pub async fn remove(db: &mut SqliteConnection, share: &Share) -> Result<bool> {
    let delete = sqlx::query("DELETE FROM shares WHERE session_key = ? AND friend_id = ? AND expires_at = ?");
    let delete = delete.bind(&share.session_key).bind(&share.friend_id).bind(share.expires_at.timestamp_millis());
    Ok(delete.execute(db).await?.rows_affected() == 1)
}

pub async fn remove_all_of(db: &mut SqliteConnection, friend_id: &str) -> Result<()> {
    sqlx::query("DELETE FROM shares WHERE friend_id = ?").bind(friend_id).execute(db).await?;
    Ok(())
}
