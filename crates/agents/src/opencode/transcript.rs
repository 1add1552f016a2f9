//! Reads the end of a conversation from OpenCode's database, which is never written. The cost follows the page.

use std::path::Path;

use sayso_model::{Error, Result, TranscriptContent, TranscriptEntry, TranscriptPage, text};
use serde_json::Value;
use sqlx::{ConnectOptions, Connection, sqlite::SqliteConnectOptions};

use super::tools;
use crate::{
    surrogates,
    transcript_pages::{MESSAGE_CHARACTERS, PAGE_ENTRIES, TOOL_CHARACTERS},
};

/// A part that holds an attachment can be far larger, and is left out.
const PART_BYTES: i64 = 8 << 20;
/// A page ends after this many parts, however few entries it has found.
const PAGE_PARTS: usize = 5_000;

/// A part keeps its rowid when it is updated. A summary is what compaction leaves, and was said to nobody.
const PREVIOUS_PART: &str = "
    SELECT part.rowid, part.time_created, iif(octet_length(part.data) <= ?3, part.data, ''),
           CASE WHEN NOT json_valid(message.data) OR json_type(message.data, '$.summary') = 'true' THEN ''
                ELSE coalesce(message.data ->> 'role', '') END
    FROM part JOIN message ON message.id = part.message_id
    WHERE part.session_id = ?1 AND part.rowid < ?2 ORDER BY part.rowid DESC LIMIT 1";

/// The last `limit` entries before the position `before`, and one more where a call would lose its result. It blocks.
pub fn read(
    database: &Path,
    session_id: &str,
    cwd: Option<&str>,
    before: Option<u64>,
    limit: usize,
) -> Result<TranscriptPage> {
    if !database.is_file() {
        return Ok(TranscriptPage::default());
    }
    let before = before.and_then(|before| i64::try_from(before).ok()).unwrap_or(i64::MAX);
    let reading = read_page(database, session_id, cwd, before, limit.clamp(1, PAGE_ENTRIES));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
    runtime
        .map_err(sqlx::Error::from)
        .and_then(|runtime| runtime.block_on(reading))
        .map_err(|error| Error::failed(format!("Could not read OpenCode's database {}: {error}.", database.display())))
}

async fn read_page(
    database: &Path,
    session_id: &str,
    cwd: Option<&str>,
    mut before: i64,
    limit: usize,
) -> sqlx::Result<TranscriptPage> {
    let mut connection = SqliteConnectOptions::new().filename(database).read_only(true).connect().await?;
    let mut page = TranscriptPage::default();
    for _ in 0..PAGE_PARTS {
        let query = sqlx::query_as::<_, (i64, i64, String, String)>(PREVIOUS_PART);
        let row = query.bind(session_id).bind(before).bind(PART_BYTES).fetch_optional(&mut connection).await?;
        let Some((position, created, part, role)) = row else {
            page.earlier = None;
            break;
        };
        let part = serde_json::from_str(&surrogates::mend(&part)).unwrap_or_default();
        let found = contents(&part, &role, cwd).unwrap_or_default();
        // A full page reads on to the next entry, so as not to promise an earlier page that is empty.
        if page.entries.len() >= limit && !found.is_empty() {
            break;
        }
        let at = chrono::DateTime::from_timestamp_millis(created);
        let entry = |(index, content)| TranscriptEntry { id: format!("{position}.{index}"), at, content };
        page.entries.extend(found.into_iter().enumerate().rev().map(entry));
        (before, page.earlier) = (position, u64::try_from(position).ok());
    }
    connection.close().await?;
    page.entries.reverse();
    Ok(page)
}

fn contents(part: &Value, role: &str, cwd: Option<&str>) -> Option<Vec<TranscriptContent>> {
    let words = || {
        let words = part["text"].as_str()?.trim();
        (!words.is_empty() && part["synthetic"] != true).then(|| text::shorten(words, MESSAGE_CHARACTERS))
    };
    Some(match (part["type"].as_str()?, role) {
        ("text", "user") => vec![TranscriptContent::User { text: words()? }],
        ("text", "assistant") => vec![TranscriptContent::Agent { text: words()? }],
        ("tool", _) => call(part, cwd)?,
        _ => return None,
    })
}

fn call(part: &Value, cwd: Option<&str>) -> Option<Vec<TranscriptContent>> {
    let (call_id, state) = (part["callID"].as_str()?, &part["state"]);
    let subject = tools::subject(part["tool"].as_str()?, &state["input"]);
    let summary = text::shorten(&subject.describe(cwd), TOOL_CHARACTERS);
    let call = TranscriptContent::ToolCall { call_id: call_id.to_owned(), subject_kind: subject.kind(), summary };
    let result = state["error"].as_str().or(state["output"].as_str()).map(|output| TranscriptContent::ToolResult {
        call_id: call_id.to_owned(),
        text: text::shorten(output, TOOL_CHARACTERS),
        is_error: state["status"] == "error" || state["metadata"]["exit"].as_i64().is_some_and(|code| code != 0),
    });
    Some([call].into_iter().chain(result).collect())
}
