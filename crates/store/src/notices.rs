use sayso_model::{Notice, NoticeKind};
use sqlx::{Row, SqliteConnection, SqliteExecutor, sqlite::SqliteRow};

use crate::{Result, columns::Columns};

const MOST_SHOWING: u32 = 500;

/// False if the same notice is still showing, so that an agent in a loop makes one and not a flood.
pub async fn insert(db: &mut SqliteConnection, notice: &Notice) -> Result<bool> {
    let insert = sqlx::query(
        "INSERT INTO notices (id, kind, title, body, source, project, session_key, request_id, created_at, output, risk)
         SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11 WHERE NOT EXISTS (SELECT 1 FROM notices WHERE NOT dismissed
            AND title = ?3 AND body IS ?4 AND source IS ?5 AND session_key IS ?7 AND request_id IS ?8)",
    )
    .bind(&notice.id)
    .bind(notice.kind.as_str())
    .bind(&notice.title)
    .bind(&notice.body)
    .bind(&notice.source)
    .bind(&notice.project)
    .bind(&notice.session_key)
    .bind(&notice.request_id)
    .bind(notice.created_at.timestamp_millis())
    .bind(&notice.output)
    .bind(notice.risk.map(|risk| risk.as_str()));
    Ok(insert.execute(db).await?.rows_affected() == 1)
}

/// Rewrites a notice in place. False if it has been dismissed, or was never stored.
pub async fn update(db: &mut SqliteConnection, notice: &Notice) -> Result<bool> {
    let update = sqlx::query(
        "UPDATE notices SET title = ?2, body = ?3, source = ?4, project = ?5, session_key = ?6, request_id = ?7
         WHERE id = ?1 AND NOT dismissed",
    )
    .bind(&notice.id)
    .bind(&notice.title)
    .bind(&notice.body)
    .bind(&notice.source)
    .bind(&notice.project)
    .bind(&notice.session_key)
    .bind(&notice.request_id);
    Ok(update.execute(db).await?.rows_affected() == 1)
}

/// Dismisses one notice, or all, and says how many that was.
pub async fn dismiss(db: &mut SqliteConnection, id: Option<&str>) -> Result<u64> {
    let update = sqlx::query("UPDATE notices SET dismissed = TRUE WHERE NOT dismissed AND (?1 IS NULL OR id = ?1)");
    Ok(update.bind(id).execute(db).await?.rows_affected())
}

/// Of the showing notices of one kind and source, dismisses all but the newest `kept`. True if there were any.
pub async fn dismiss_older(db: &mut SqliteConnection, kind: NoticeKind, source: &str, kept: u32) -> Result<bool> {
    let update = sqlx::query(
        "UPDATE notices SET dismissed = TRUE WHERE seq IN
         (SELECT seq FROM notices WHERE NOT dismissed AND kind = ? AND source = ? ORDER BY seq DESC LIMIT -1 OFFSET ?)",
    );
    Ok(update.bind(kind.as_str()).bind(source).bind(kept).execute(db).await?.rows_affected() > 0)
}

/// Newest first.
pub async fn showing(db: impl SqliteExecutor<'_>) -> Result<Vec<Notice>> {
    let query = sqlx::query("SELECT * FROM notices WHERE NOT dismissed ORDER BY seq DESC LIMIT ?");
    query.bind(MOST_SHOWING).fetch_all(db).await?.iter().map(read).collect()
}

fn read(row: &SqliteRow) -> Result<Notice> {
    Ok(Notice {
        id: row.try_get("id")?,
        kind: row.word("kind")?,
        title: row.try_get("title")?,
        body: row.try_get("body")?,
        output: row.try_get("output")?,
        risk: row.optional_word("risk")?,
        source: row.try_get("source")?,
        project: row.try_get("project")?,
        session_key: row.try_get("session_key")?,
        request_id: row.try_get("request_id")?,
        created_at: row.time("created_at")?,
        machine: None,
    })
}
