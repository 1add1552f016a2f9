use sayso_model::{ProcessId, SAMPLE_SESSION_PREFIX, Session, Timestamp};
use sqlx::{Row, SqliteConnection, SqliteExecutor, sqlite::SqliteRow, types::Json};

use crate::{
    Result,
    columns::{Columns, after_prefix, millis},
};

/// A session is shown as waiting while a request blocks it, whatever it last reported.
macro_rules! select_shown {
    ($rest:literal) => {
        select_shown!("sessions", $rest)
    };
    ($from:literal, $rest:literal) => {
        concat!(
            "SELECT *, iif(status != 'ended' AND EXISTS (SELECT 1 FROM requests
                WHERE session_key = sessions.key AND state = 'open' AND kind != 'approval'), 'waiting', status)
             AS shown_status FROM ",
            $from,
            " ",
            $rest
        )
    };
}

fn read(row: &SqliteRow) -> Result<Session> {
    let session_id: String = row.try_get("session_id")?;
    let pid: Option<u32> = row.try_get("pid")?;
    let started: Option<u64> = row.try_get("process_started")?;
    Ok(Session {
        machine: None,
        key: row.try_get("key")?,
        sample: session_id.starts_with(SAMPLE_SESSION_PREFIX),
        session_id,
        agent: row.try_get("agent")?,
        agent_name: row.try_get("agent_name")?,
        title: row.try_get("title")?,
        status: row.word("shown_status")?,
        cwd: row.try_get("cwd")?,
        project: row.try_get("project")?,
        branch: row.try_get("branch")?,
        mode: row.try_get("mode")?,
        unattended: row.try_get("unattended")?,
        last_message: row.try_get("last_message")?,
        turn_ended_at: row.optional_time("turn_ended_at")?,
        started_at: row.time("started_at")?,
        last_seen_at: row.time("last_seen_at")?,
        transcript_path: row.try_get("transcript_path")?,
        process: pid.zip(started).map(|(pid, started)| ProcessId { pid, started }),
        environment: row.json("environment")?,
    })
}

pub async fn save(db: &mut SqliteConnection, session: &Session) -> Result<()> {
    sqlx::query(
        "INSERT OR REPLACE INTO sessions (key, session_id, agent, agent_name, title, status, cwd, project, branch, mode,
            unattended, last_message, turn_ended_at, started_at, last_seen_at, transcript_path, pid, process_started,
            environment)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )
    .bind(&session.key)
    .bind(&session.session_id)
    .bind(&session.agent)
    .bind(&session.agent_name)
    .bind(&session.title)
    .bind(session.status.as_str())
    .bind(&session.cwd)
    .bind(&session.project)
    .bind(&session.branch)
    .bind(&session.mode)
    .bind(session.unattended)
    .bind(&session.last_message)
    .bind(millis(session.turn_ended_at))
    .bind(session.started_at.timestamp_millis())
    .bind(session.last_seen_at.timestamp_millis())
    .bind(&session.transcript_path)
    .bind(session.process.map(|process| process.pid))
    .bind(session.process.map(|process| process.started as i64))
    .bind(Json(&session.environment))
    .execute(db)
    .await?;
    Ok(())
}

/// The session with the status that it last reported, for changing and saving again.
pub async fn as_stored(db: impl SqliteExecutor<'_>, key: &str) -> Result<Option<Session>> {
    let query = sqlx::query("SELECT *, status AS shown_status FROM sessions WHERE key = ?");
    query.bind(key).fetch_optional(db).await?.as_ref().map(read).transpose()
}

/// The sessions whose key or id is `name`.
pub async fn named(db: impl SqliteExecutor<'_>, name: &str) -> Result<Vec<Session>> {
    let query = sqlx::query(select_shown!("WHERE key = ?1 OR session_id = ?1"));
    query.bind(name).fetch_all(db).await?.iter().map(read).collect()
}

/// Two at most: enough to tell whether the prefix is unique.
pub async fn starting_with(db: impl SqliteExecutor<'_>, prefix: &str) -> Result<Vec<Session>> {
    let query = sqlx::query(select_shown!("WHERE session_id >= ? AND session_id < ? LIMIT 2"));
    query.bind(prefix).bind(after_prefix(prefix)).fetch_all(db).await?.iter().map(read).collect()
}

/// The session of the first of `processes` that has one. After `/clear` a process has several: the live one wins.
pub async fn of_nearest(db: impl SqliteExecutor<'_>, processes: &[ProcessId]) -> Result<Option<Session>> {
    // CROSS JOIN fixes the order. Left to choose, SQLite would walk through all sessions, on every call.
    let query = sqlx::query(select_shown!(
        "(SELECT session_key AS owner, CAST(ancestor.key AS INTEGER) AS distance
          FROM json_each(?) ancestor CROSS JOIN session_processes known
          ON known.pid = ancestor.value ->> 'pid' AND known.started = ancestor.value ->> 'started')
         CROSS JOIN sessions ON sessions.key = owner",
        "ORDER BY distance, status = 'ended', last_seen_at DESC LIMIT 1"
    ));
    query.bind(Json(processes)).fetch_optional(db).await?.as_ref().map(read).transpose()
}

/// Live sessions first, then by when they were last heard from.
pub async fn list(db: impl SqliteExecutor<'_>, limit: u32) -> Result<Vec<Session>> {
    let query = sqlx::query(select_shown!("ORDER BY status = 'ended', last_seen_at DESC LIMIT ?"));
    query.bind(limit).fetch_all(db).await?.iter().map(read).collect()
}

pub async fn live(db: impl SqliteExecutor<'_>) -> Result<Vec<Session>> {
    sqlx::query(select_shown!("WHERE (status = 'ended') = 0")).fetch_all(db).await?.iter().map(read).collect()
}

pub async fn awaiting_a_prompt(db: impl SqliteExecutor<'_>) -> Result<Vec<Session>> {
    let query = sqlx::query(select_shown!("WHERE turn_ended_at IS NOT NULL ORDER BY turn_ended_at"));
    query.fetch_all(db).await?.iter().map(read).collect()
}

/// Samples do not count: they show that Sayso works, not that the agent reaches it.
pub async fn last_heard(db: impl SqliteExecutor<'_>, agent: &str) -> Result<Option<Timestamp>> {
    let query =
        sqlx::query("SELECT max(last_seen_at) AS at FROM sessions WHERE agent = ? AND instr(session_id, ?) != 1");
    query.bind(agent).bind(SAMPLE_SESSION_PREFIX).fetch_one(db).await?.optional_time("at")
}
