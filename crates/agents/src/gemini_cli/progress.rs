//! How far a turn has come, by the end of its transcript: the only sign of a No or an Esc in the terminal.

use std::{io, path::Path, time::Duration};

use sayso_inbox::agent::{Observation, Observer};
use sayso_model::{Session, Timestamp};

use super::{
    calls::Calls,
    records::{Message, RecordedCall},
};
use crate::{
    file_watch::FileWatch,
    regular_file,
    reverse_lines::ReverseLines,
    transcript_pages::{LINE_BYTES, as_json},
};

const CANCELLED: &str = "Request cancelled.";
const MOST_LINES: usize = 200;
/// Several lines are written in one go.
const SETTLING_TIME: Duration = Duration::from_millis(50);

/// The calls of the model's latest step that are not over, in the order in which they ask.
pub(super) fn waiting_calls(transcript: Option<&Path>) -> Vec<RecordedCall> {
    transcript.and_then(|path| read_waiting_calls(path).ok()).unwrap_or_default()
}

pub(super) fn read_waiting_calls(transcript: &Path) -> io::Result<Vec<RecordedCall>> {
    let latest = newest_first(transcript)?.find(|message| message.r#type == "gemini");
    let mut calls = latest.map(|message| message.tool_calls).unwrap_or_default();
    // The dialog's "2 of 3" does not count this one.
    calls.retain(|call| !call.is_over() && call.name != "update_topic");
    Ok(calls)
}

pub(super) async fn follow(files: &FileWatch, calls: &Calls, session: &Session, observer: &Observer) {
    let Some(path) = session.transcript_path.as_deref().map(Path::new) else { return };
    let place = path.parent().zip(path.file_name().and_then(|name| name.to_str()));
    let Some(changed) = place.and_then(|(folder, name)| files.signal_for(folder, name).ok()) else {
        return tracing::debug!("a session's transcript cannot be watched");
    };
    let mut told = None;
    loop {
        let path = path.to_owned();
        let now = tokio::task::spawn_blocking(move || latest_point(&path)).await.ok().flatten();
        if let Some((since, is_cancelled)) = now.filter(|_| now != told) {
            told = now;
            calls.forget_before(&session.session_id, since);
            observer.saw(if is_cancelled { Observation::Idle { since } } else { Observation::Working { since } }).await;
        }
        changed.notified().await;
        tokio::time::sleep(SETTLING_TIME).await;
    }
}

/// A time before which every dialog has closed, and whether the person ended the turn then.
fn latest_point(transcript: &Path) -> Option<(Timestamp, bool)> {
    let mut latest = None;
    for message in newest_first(transcript).ok()? {
        match message.r#type.as_str() {
            "info" if message.text() == CANCELLED => return Some((latest.max(message.timestamp)?, true)),
            "gemini" => {
                latest =
                    latest.max(message.tool_calls.iter().map(|call| call.timestamp).fold(message.timestamp, Ord::max));
                // A tool that was cut short is recorded after the note that says so.
                if !message.tool_calls.iter().any(|call| call.status == "cancelled") {
                    break;
                }
            }
            "user" if !message.text().is_empty() => break,
            _ => {}
        }
    }
    Some((latest?, false))
}

fn newest_first(transcript: &Path) -> io::Result<impl Iterator<Item = Message> + use<>> {
    let file = regular_file::open(transcript)?;
    let end = file.metadata()?.len();
    let lines = ReverseLines::new(file, end, LINE_BYTES).take(MOST_LINES).map_while(Result::ok);
    Ok(lines.filter_map(|line| Message::of(&as_json(&line.bytes?))))
}
