//! The append-only record.

use sayso_model::{Actor, DayStats, Event, HistoryEntry, HistoryItem, SAMPLE_SESSION_PREFIX, Timestamp, text};
use sqlx::{QueryBuilder, Row, Sqlite, SqliteConnection, SqliteExecutor, SqlitePool, sqlite::SqliteRow, types::Json};

use crate::{
    Result,
    columns::Columns,
    requests::{read_row, row_columns},
    trigrams::{self, Lookup},
};

const SEARCHABLE_CHARACTERS: usize = 8_000;

macro_rules! entry_columns {
    () => {
        "h.seq, h.at, h.event, h.actor, h.note, h.request_id, h.action AS entry_action"
    };
}

pub struct NewEntry<'a> {
    pub at: Timestamp,
    pub event: Event,
    pub actor: &'a Actor,
    pub note: Option<&'a str>,
    pub request_id: Option<&'a str>,
    pub action: Option<&'a str>,
}

/// Adds a line to a request's timeline.
pub async fn append(db: &mut SqliteConnection, entry: &NewEntry<'_>) -> Result<()> {
    insert(db, entry, None).await.map(drop)
}

/// Adds a line that History also lists, under `summary`, and finds by any of `searchable`.
pub async fn append_listed(
    db: &mut SqliteConnection,
    entry: &NewEntry<'_>,
    summary: &str,
    searchable: &[&str],
) -> Result<()> {
    let seq = insert(db, entry, Some(summary)).await?;
    let fields = searchable.iter().copied().chain(entry.note).chain(entry.action);
    let words: Vec<String> = fields.map(|field| text::shorten(field, SEARCHABLE_CHARACTERS)).collect();
    let index = sqlx::query("INSERT INTO history_search (rowid, text) VALUES (?, ?)");
    index.bind(seq).bind(words.join("\n") + trigrams::PADDING).execute(db).await?;
    Ok(())
}

async fn insert(db: &mut SqliteConnection, entry: &NewEntry<'_>, summary: Option<&str>) -> Result<i64> {
    let insert = sqlx::query(
        "INSERT INTO history (at, event, actor, note, request_id, action, summary) VALUES (?, ?, ?, ?, ?, ?, ?)",
    )
    .bind(entry.at.timestamp_millis())
    .bind(entry.event.as_str())
    .bind(Json(entry.actor))
    .bind(entry.note)
    .bind(entry.request_id)
    .bind(entry.action)
    .bind(summary);
    Ok(insert.execute(db).await?.last_insert_rowid())
}

fn read_entry(row: &SqliteRow) -> Result<HistoryEntry> {
    Ok(HistoryEntry {
        seq: row.try_get("seq")?,
        at: row.time("at")?,
        event: row.word("event")?,
        actor: row.json("actor")?,
        note: row.try_get("note")?,
        request_id: row.try_get("request_id")?,
        action: row.try_get("entry_action")?,
    })
}

pub async fn of_request(db: impl SqliteExecutor<'_>, request_id: &str) -> Result<Vec<HistoryEntry>> {
    let query = sqlx::query(concat!("SELECT ", entry_columns!(), " FROM history h WHERE request_id = ? ORDER BY seq"));
    query.bind(request_id).fetch_all(db).await?.iter().map(read_entry).collect()
}

pub struct Search<'a> {
    /// Every word must occur, in any letter case, anywhere in the entry.
    pub words: &'a str,
    pub event: Option<Event>,
    pub before: Option<i64>,
    pub limit: u32,
}

/// Newest first.
pub async fn search(db: &SqlitePool, search: &Search<'_>) -> Result<Vec<HistoryItem>> {
    search_among(db, search, None).await
}

/// As [`search`]. `automatic` keeps only what a rule, a grant or the judge settled, or only the rest.
pub async fn search_among(db: &SqlitePool, search: &Search<'_>, automatic: Option<bool>) -> Result<Vec<HistoryItem>> {
    let (mut indexed, mut scanned) = (Vec::new(), Vec::new());
    for word in search.words.split_whitespace() {
        match trigrams::look_up(db, word).await? {
            Lookup::Match(expression) => indexed.push(expression),
            Lookup::Scan => scanned.push(word),
            Lookup::Nowhere => return Ok(Vec::new()),
        }
    }
    let (source, position) = if indexed.is_empty() && scanned.is_empty() {
        ("history h", "h.seq")
    } else {
        ("history_search CROSS JOIN history h ON h.seq = history_search.rowid", "history_search.rowid")
    };
    let mut query =
        QueryBuilder::<Sqlite>::new(concat!("SELECT h.summary AS listed_as, ", entry_columns!(), ", ", row_columns!()));
    query.push(format!(
        " FROM {source} LEFT JOIN requests r ON r.id = h.request_id LEFT JOIN sessions s ON s.key = r.session_key
          WHERE h.summary IS NOT NULL AND {position} < "
    ));
    query.push_bind(search.before.unwrap_or(i64::MAX));
    if !indexed.is_empty() {
        query.push(" AND history_search MATCH ").push_bind(indexed.join(" AND "));
    }
    for word in scanned {
        query.push(" AND instr(lower(history_search.text), lower(").push_bind(word).push("))");
    }
    match search.event {
        // A request is listed by its decision, and fails only later.
        Some(Event::Failed) => _ = query.push(" AND r.state = 'failed'"),
        Some(event) => _ = query.push(" AND h.event = ").push_bind(event.as_str()),
        None => {}
    }
    if let Some(automatic) = automatic {
        query.push(" AND (h.actor ->> 'kind' IN ('rule', 'grant', 'judge')) = ").push_bind(automatic);
    }
    query.push(format!(" ORDER BY {position} DESC LIMIT ")).push_bind(search.limit);
    query.build().fetch_all(db).await?.iter().map(read_item).collect()
}

fn read_item(row: &SqliteRow) -> Result<HistoryItem> {
    let has_request = row.try_get::<Option<&str>, _>("id")?.is_some();
    Ok(HistoryItem {
        entry: read_entry(row)?,
        summary: row.try_get("listed_as")?,
        request: has_request.then(|| read_row(row)).transpose()?,
    })
}

/// The requests that blocked an agent since then, by the local day on which they arrived. Oldest first.
/// A sample blocks none.
pub async fn by_day(db: impl SqliteExecutor<'_>, since: Timestamp) -> Result<Vec<DayStats>> {
    let query = sqlx::query_as(
        "SELECT date(created_at / 1000, 'unixepoch', 'localtime') AS day, count(*),
                sum(decided_by ->> 'kind' IN ('rule', 'grant', 'judge')), sum(max(0, decided_at - created_at)) / 1000
         FROM requests
         WHERE seq > coalesce((SELECT seq FROM requests WHERE created_at < ? ORDER BY seq DESC LIMIT 1), 0)
            AND decided_at IS NOT NULL AND kind != 'approval' AND instr(session_id, ?) IS NOT 1
         GROUP BY day ORDER BY day",
    );
    let days: Vec<(String, u32, u32, u32)> =
        query.bind(since.timestamp_millis()).bind(SAMPLE_SESSION_PREFIX).fetch_all(db).await?;
    let stats = |(day, all, automatic, waited_secs)| DayStats { day, automatic, asked: all - automatic, waited_secs };
    Ok(days.into_iter().map(stats).collect())
}
