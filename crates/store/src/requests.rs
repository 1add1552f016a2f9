//! Requests. Each change of state is one conditional `UPDATE`, with no read before the write.

use sayso_model::{
    Actor, Caller, CancelReason, Kind, Request, RequestRow, Response, SAMPLE_SESSION_PREFIX, State, Timestamp,
};
use serde_json::Value;
use sqlx::{QueryBuilder, Row, Sqlite, SqliteConnection, SqliteExecutor, sqlite::SqliteRow, types::Json};

use crate::{
    Result,
    columns::{Columns, after_prefix, millis},
};

/// The columns of a `RequestRow`, from `requests r` joined with `sessions s`.
macro_rules! row_columns {
    () => {
        "r.id, r.kind, r.state, r.subject_kind, r.summary, r.summary_is_cut, r.summary_focus, r.question_count,
         r.risk, r.created_at, r.expires_at, r.agent, r.asker, r.session_id, r.session_key, s.title AS session_title,
         r.subagent, r.project, r.cwd, r.branch, r.action, r.surface, r.cancel_reason, r.decided_at, r.decided_by,
         r.judging, r.signature"
    };
}
pub(crate) use row_columns;

macro_rules! select_rows {
    ($($rest:literal)?) => {
        concat!("SELECT ", row_columns!(), " FROM requests r LEFT JOIN sessions s ON s.key = r.session_key ", $($rest)?)
    };
}

macro_rules! select_requests {
    ($rest:literal) => {
        concat!(
            "SELECT r.call_id, r.response, r.delivered_at, r.result, r.body, ",
            row_columns!(),
            " FROM requests r LEFT JOIN sessions s ON s.key = r.session_key ",
            $rest
        )
    };
}

pub(crate) fn read_row(row: &SqliteRow) -> Result<RequestRow> {
    let session_id: Option<String> = row.try_get("session_id")?;
    let state = row.word("state")?;
    Ok(RequestRow {
        machine: None,
        id: row.try_get("id")?,
        kind: row.word("kind")?,
        state,
        judging: state == State::Open && row.try_get("judging")?,
        signature: row.try_get("signature")?,
        subject_kind: row.word("subject_kind")?,
        summary: row.try_get("summary")?,
        summary_is_cut: row.try_get("summary_is_cut")?,
        summary_focus: row.try_get("summary_focus")?,
        question_count: row.try_get("question_count")?,
        risk: row.optional_word("risk")?,
        created_at: row.time("created_at")?,
        expires_at: row.optional_time("expires_at")?,
        agent: row.try_get("agent")?,
        asker: row.try_get("asker")?,
        sample: session_id.as_ref().is_some_and(|id| id.starts_with(SAMPLE_SESSION_PREFIX)),
        session_id,
        session_key: row.try_get("session_key")?,
        session_title: row.try_get("session_title")?,
        subagent: row.try_get("subagent")?,
        project: row.try_get("project")?,
        cwd: row.try_get("cwd")?,
        branch: row.try_get("branch")?,
        action: row.try_get("action")?,
        surface: row.optional_word("surface")?,
        cancel_reason: row.optional_word("cancel_reason")?,
        decided_at: row.optional_time("decided_at")?,
        decided_by: row.optional_json("decided_by")?,
    })
}

fn read_request(row: &SqliteRow) -> Result<Request> {
    Ok(Request {
        row: read_row(row)?,
        body: row.json("body")?,
        call_id: row.try_get("call_id")?,
        response: row.optional_json("response")?,
        delivered_at: row.optional_time("delivered_at")?,
        result: row.optional_json("result")?,
    })
}

/// Stores a request as open.
pub async fn insert(db: &mut SqliteConnection, request: &Request) -> Result<()> {
    let row = &request.row;
    sqlx::query(
        "INSERT INTO requests (id, kind, state, subject_kind, summary, summary_is_cut, question_count, risk, created_at,
            expires_at, agent, asker, session_id, session_key, subagent, project, cwd, branch, action, surface,
            requester, call_id, summary_focus, judging, signature, body)
         VALUES (?, ?, 'open', ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    )
    .bind(&row.id)
    .bind(row.kind.as_str())
    .bind(row.subject_kind.as_str())
    .bind(&row.summary)
    .bind(row.summary_is_cut)
    .bind(row.question_count)
    .bind(row.risk.map(|risk| risk.as_str()))
    .bind(row.created_at.timestamp_millis())
    .bind(millis(row.expires_at))
    .bind(&row.agent)
    .bind(&row.asker)
    .bind(&row.session_id)
    .bind(&row.session_key)
    .bind(&row.subagent)
    .bind(&row.project)
    .bind(&row.cwd)
    .bind(&row.branch)
    .bind(&row.action)
    .bind(row.surface.map(|surface| surface.as_str()))
    .bind(request.body.requester.as_ref().map(Caller::identity))
    .bind(&request.call_id)
    .bind(row.summary_focus)
    .bind(row.judging)
    .bind(&row.signature)
    .bind(Json(&request.body))
    .execute(db)
    .await?;
    Ok(())
}

/// How a request leaves `open`.
pub struct Settlement<'a> {
    pub state: State,
    pub cancel_reason: Option<CancelReason>,
    pub response: Option<&'a Response>,
    pub actor: &'a Actor,
    pub at: Timestamp,
}

/// True for the one caller that takes the request out of `open`.
pub async fn settle(db: &mut SqliteConnection, id: &str, to: &Settlement<'_>) -> Result<bool> {
    let update = sqlx::query(
        "UPDATE requests SET state = ?2, cancel_reason = ?3, response = ?4, decided_by = ?5, decided_at = ?6
         WHERE id = ?1 AND state = 'open'",
    )
    .bind(id)
    .bind(to.state.as_str())
    .bind(to.cancel_reason.map(CancelReason::as_str))
    .bind(to.response.map(Json))
    .bind(Json(to.actor))
    .bind(to.at.timestamp_millis());
    Ok(update.execute(db).await?.rows_affected() == 1)
}

/// True for the one caller that takes the request from its decision to its outcome.
pub async fn conclude(
    db: &mut SqliteConnection,
    id: &str,
    from: State,
    to: State,
    result: Option<&Value>,
) -> Result<bool> {
    let update = sqlx::query("UPDATE requests SET state = ?3, result = ?4 WHERE id = ?1 AND state = ?2");
    let update = update.bind(id).bind(from.as_str()).bind(to.as_str()).bind(result.map(Json));
    Ok(update.execute(db).await?.rows_affected() == 1)
}

/// Stores what the judge made of a request that it leaves to the person. False if that is no longer open.
pub async fn finish_judging(db: &mut SqliteConnection, request: &Request) -> Result<bool> {
    let update =
        sqlx::query("UPDATE requests SET judging = FALSE, risk = ?2, body = ?3 WHERE id = ?1 AND state = 'open'")
            .bind(&request.row.id)
            .bind(request.row.risk.map(|risk| risk.as_str()))
            .bind(Json(&request.body));
    Ok(update.execute(db).await?.rows_affected() == 1)
}

pub async fn mark_delivered(db: &mut SqliteConnection, id: &str, at: Timestamp) -> Result<bool> {
    let update = sqlx::query("UPDATE requests SET delivered_at = ?2 WHERE id = ?1 AND delivered_at IS NULL");
    Ok(update.bind(id).bind(at.timestamp_millis()).execute(db).await?.rows_affected() == 1)
}

pub async fn set_call_id(db: &mut SqliteConnection, id: &str, call_id: &str) -> Result<()> {
    sqlx::query("UPDATE requests SET call_id = ?2 WHERE id = ?1").bind(id).bind(call_id).execute(db).await?;
    Ok(())
}

pub async fn get(db: impl SqliteExecutor<'_>, id: &str) -> Result<Option<Request>> {
    let found = sqlx::query(select_requests!("WHERE r.id = ?")).bind(id).fetch_optional(db).await?;
    found.as_ref().map(read_request).transpose()
}

/// Two at most: enough to tell whether the prefix is unique.
pub async fn starting_with(db: impl SqliteExecutor<'_>, prefix: &str) -> Result<Vec<Request>> {
    let query = sqlx::query(select_requests!("WHERE r.id >= ? AND r.id < ? ORDER BY r.id LIMIT 2"));
    query.bind(prefix).bind(after_prefix(prefix)).fetch_all(db).await?.iter().map(read_request).collect()
}

pub async fn by_call(db: impl SqliteExecutor<'_>, session_key: &str, call_id: &str) -> Result<Option<Request>> {
    let query = sqlx::query(select_requests!("WHERE r.session_key = ? AND r.call_id = ? ORDER BY r.seq DESC LIMIT 1"));
    query.bind(session_key).bind(call_id).fetch_optional(db).await?.as_ref().map(read_request).transpose()
}

/// The session's latest requests that were never matched to one of its tool calls.
pub async fn without_call(db: impl SqliteExecutor<'_>, session_key: &str) -> Result<Vec<Request>> {
    let query = sqlx::query(select_requests!(
        "WHERE r.session_key = ? AND r.call_id IS NULL AND r.requester IS NULL ORDER BY r.seq DESC LIMIT 32"
    ));
    query.bind(session_key).fetch_all(db).await?.iter().map(read_request).collect()
}

pub async fn open_in_session(db: impl SqliteExecutor<'_>, session_key: &str) -> Result<Vec<Request>> {
    let query = sqlx::query(select_requests!("WHERE r.session_key = ? AND r.state = 'open' ORDER BY r.seq"));
    query.bind(session_key).fetch_all(db).await?.iter().map(read_request).collect()
}

pub async fn open_permissions(db: impl SqliteExecutor<'_>, project: Option<&str>) -> Result<Vec<Request>> {
    let query = sqlx::query(select_requests!(
        "WHERE r.state = 'open' AND r.kind = 'permission' AND r.project IS ? ORDER BY r.seq"
    ));
    query.bind(project).fetch_all(db).await?.iter().map(read_request).collect()
}

/// The person's latest decisions on this very call, newest first. A friend's are not theirs.
pub async fn decided_by_the_person(db: impl SqliteExecutor<'_>, signature: &str) -> Result<Vec<Request>> {
    let query = sqlx::query(select_requests!(
        "WHERE r.signature = ? AND r.decided_by ->> 'kind' = 'person' AND r.decided_by ->> '$.peer.is_friend' IS NOT TRUE
         ORDER BY r.decided_at DESC LIMIT 20"
    ));
    query.bind(signature).fetch_all(db).await?.iter().map(read_request).collect()
}

/// A project's settled requests of one kind, newest first: the latest that no rule approved, and every rejected one.
pub async fn past_alike(db: impl SqliteExecutor<'_>, like: &RequestRow, latest: u32) -> Result<Vec<Request>> {
    let query = sqlx::query(select_requests!(
        "WHERE r.seq IN (
            SELECT seq FROM requests WHERE state = 'rejected' AND project IS ?1 AND subject_kind = ?2
            UNION SELECT * FROM (SELECT seq FROM requests WHERE project IS ?1 AND subject_kind = ?2 AND state != 'open'
                AND (decided_by ->> 'kind' != 'rule' OR decided_by ->> 'detail' = 'repeat') ORDER BY seq DESC LIMIT ?3))
         ORDER BY r.seq DESC"
    ));
    let query = query.bind(&like.project).bind(like.subject_kind.as_str()).bind(latest);
    query.fetch_all(db).await?.iter().map(read_request).collect()
}

pub async fn open_proposals(db: impl SqliteExecutor<'_>, requester: &Caller, action: &str) -> Result<Vec<Request>> {
    let query = sqlx::query(select_requests!("WHERE r.state = 'open' AND r.requester = ? AND r.action = ?"));
    query.bind(requester.identity()).bind(action).fetch_all(db).await?.iter().map(read_request).collect()
}

pub async fn open_rows(db: impl SqliteExecutor<'_>) -> Result<Vec<RequestRow>> {
    let query = sqlx::query(select_rows!("WHERE r.state = 'open' ORDER BY r.seq"));
    query.fetch_all(db).await?.iter().map(read_row).collect()
}

/// Approved, or denied for an adapter to say so, but neither delivered nor concluded: what a crash leaves behind.
pub async fn unfinished_rows(db: impl SqliteExecutor<'_>) -> Result<Vec<RequestRow>> {
    let query = sqlx::query(select_rows!(
        "WHERE r.state IN ('approved', 'rejected') AND r.delivered_at IS NULL
            AND (r.state = 'approved' OR r.body ->> 'reply_to' IS NOT NULL)"
    ));
    query.fetch_all(db).await?.iter().map(read_row).collect()
}

/// What left the inbox since then without the person at the desk or a rule settling it. Newest first.
pub async fn settled_elsewhere(db: impl SqliteExecutor<'_>, since: Timestamp, limit: u32) -> Result<Vec<RequestRow>> {
    let query = sqlx::query(select_rows!(
        "WHERE r.decided_at >= ? AND (r.state = 'canceled' OR r.decided_by ->> 'kind' = 'person')
            AND r.decided_by ->> 'surface' IS NOT 'app'
         ORDER BY r.decided_at DESC LIMIT ?"
    ));
    query.bind(since.timestamp_millis()).bind(limit).fetch_all(db).await?.iter().map(read_row).collect()
}

/// What someone answered in this session after that time, here or in the terminal. Oldest first.
pub async fn answered_after(
    db: impl SqliteExecutor<'_>,
    session_key: &str,
    time: Timestamp,
) -> Result<Vec<RequestRow>> {
    let query = sqlx::query(select_rows!(
        "WHERE r.session_key = ? AND r.decided_at > ? AND r.kind != 'approval' AND (r.cancel_reason = 'answered_elsewhere'
            OR r.cancel_reason IS NULL AND r.decided_by ->> 'kind' = 'person') ORDER BY r.decided_at"
    ));
    query.bind(session_key).bind(time.timestamp_millis()).fetch_all(db).await?.iter().map(read_row).collect()
}

/// How many requests are open: in all, and in this session.
pub async fn count_open(db: impl SqliteExecutor<'_>, session_key: Option<&str>) -> Result<(u32, u32)> {
    let query = sqlx::query_as(
        "SELECT (SELECT count(*) FROM requests WHERE state = 'open'),
                (SELECT count(*) FROM requests WHERE state = 'open' AND session_key = ?)",
    );
    Ok(query.bind(session_key).fetch_one(db).await?)
}

#[derive(Default)]
pub struct Filter<'a> {
    pub state: Option<State>,
    pub kind: Option<Kind>,
    pub session_key: Option<&'a str>,
    /// Only what this caller asked for itself, or what arose in its session.
    pub belonging_to: Option<&'a Caller>,
    /// Keeps the newest.
    pub limit: Option<u32>,
}

/// Oldest first.
pub async fn list(db: impl SqliteExecutor<'_>, filter: &Filter<'_>) -> Result<Vec<Request>> {
    let mut query = QueryBuilder::<Sqlite>::new(select_requests!("WHERE TRUE"));
    if let Some(state) = filter.state {
        query.push(" AND r.state = ").push_bind(state.as_str());
    }
    if let Some(kind) = filter.kind {
        query.push(" AND r.kind = ").push_bind(kind.as_str());
    }
    if let Some(session_key) = filter.session_key {
        query.push(" AND r.session_key = ").push_bind(session_key);
    }
    if let Some(caller) = filter.belonging_to {
        query.push(" AND (r.requester = ").push_bind(caller.identity());
        query.push(" OR r.session_key = ").push_bind(&caller.session_key).push(")");
    }
    query.push(" ORDER BY r.seq DESC LIMIT ").push_bind(filter.limit.map_or(-1, i64::from));
    query.build().fetch_all(db).await?.iter().rev().map(read_request).collect()
}
