use chrono::TimeDelta;
use sayso_model::{Timestamp, now};
use sayso_store::Result;
use sqlx::{SqliteConnection, SqliteExecutor};

/// Longer than an outbox keeps a letter.
const KEPT_FOR: TimeDelta = TimeDelta::days(60);

pub async fn contains(db: impl SqliteExecutor<'_>, peer_id: &str, id: &str) -> Result<bool> {
    let query = sqlx::query("SELECT 1 FROM letters_read WHERE peer_id = ? AND id = ?");
    Ok(query.bind(peer_id).bind(id).fetch_optional(db).await?.is_some())
}

pub async fn insert(db: &mut SqliteConnection, peer_id: &str, id: &str, is_friend_request: bool) -> Result<()> {
    let forget = sqlx::query("DELETE FROM letters_read WHERE at < ?");
    forget.bind((now() - KEPT_FOR).timestamp_millis()).execute(&mut *db).await?;
    let insert = sqlx::query("INSERT INTO letters_read VALUES (?, ?, ?, ?)").bind(peer_id).bind(id);
    insert.bind(is_friend_request).bind(now().timestamp_millis()).execute(db).await?;
    Ok(())
}

pub async fn count_of(
    db: impl SqliteExecutor<'_>,
    peer_id: &str,
    since: Timestamp,
    only_friend_requests: bool,
) -> Result<u32> {
    let query =
        sqlx::query_scalar("SELECT count(*) FROM letters_read WHERE peer_id = ? AND at > ? AND is_friend_request >= ?");
    Ok(query.bind(peer_id).bind(since.timestamp_millis()).bind(only_friend_requests).fetch_one(db).await?)
}

pub async fn count_friend_requests(db: impl SqliteExecutor<'_>, since: Timestamp) -> Result<u32> {
    let query = sqlx::query_scalar("SELECT count(*) FROM letters_read WHERE is_friend_request AND at > ?");
    Ok(query.bind(since.timestamp_millis()).fetch_one(db).await?)
}
