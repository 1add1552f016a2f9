//! The core's API, carried over Tauri's IPC.

use std::time::Duration;

use futures_util::FutureExt;
use sayso_inbox::Inbox;
use sayso_model::{Caller, Change, Outcome, Result};
use serde_json::Value;
use tauri::{AppHandle, Emitter, State};

use crate::window;

/// Each event runs a script in the page. Changes that follow one within this time are sent together.
const GATHER: Duration = Duration::from_millis(20);
/// Beyond this many at once, the page is told only their topics.
const MOST_IN_DETAIL: usize = 8;

#[tauri::command]
pub async fn invoke(inbox: State<'_, Inbox>, action: String, args: Value) -> Result<Outcome> {
    inbox.invoke(&Caller::app(), &action, args).await
}

pub async fn forward_changes(app: AppHandle, inbox: Inbox) {
    let mut changes = inbox.subscribe(&Caller::app());
    loop {
        let mut batch = vec![changes.next().await];
        batch.extend(std::iter::from_fn(|| tokio::task::unconstrained(changes.next()).now_or_never()));
        if window::is_open(&app) {
            for change in condense(batch) {
                if let Err(error) = app.emit("change", change) {
                    tracing::warn!(%error, "could not tell the window of a change");
                }
            }
        }
        tokio::time::sleep(GATHER).await;
    }
}

fn condense(batch: Vec<Change>) -> Vec<Change> {
    let is_large = batch.len() > MOST_IN_DETAIL;
    let mut distinct = Vec::new();
    for change in batch {
        let change = if is_large { Change::of(change.topic) } else { change };
        if !distinct.contains(&change) {
            distinct.push(change);
        }
    }
    distinct
}

#[cfg(test)]
mod tests {
    use sayso_model::Topic;

    use super::*;

    #[test]
    fn a_few_changes_keep_their_ids_and_a_flood_keeps_its_topics() {
        let request = |id: usize| Change { id: Some(id.to_string()), ..Change::of(Topic::Requests) };
        assert_eq!(condense([1, 2, 1].map(request).into()), [1, 2].map(request));

        let flood = (0..500).map(request).chain([Change::of(Topic::History)]).collect();
        assert_eq!(condense(flood), [Topic::Requests, Topic::History].map(Change::of));
    }
}
