//! The core's API, carried over Tauri's IPC.

use std::time::Duration;

use sayso_inbox::Inbox;
use sayso_model::{Caller, Outcome, Result};
use serde_json::Value;
use tauri::{AppHandle, Emitter, State};

use crate::window;

/// Each event runs a script in the page. Changes that follow one within this time are sent together.
const GATHER: Duration = Duration::from_millis(20);

#[tauri::command]
pub async fn invoke(inbox: State<'_, Inbox>, action: String, args: Value) -> Result<Outcome> {
    inbox.invoke(&Caller::app(), &action, args).await
}

pub async fn forward_changes(app: AppHandle, inbox: Inbox) {
    let mut changes = inbox.subscribe(&Caller::app());
    loop {
        let batch = changes.next_batch().await;
        if window::is_open(&app) {
            for change in batch {
                if let Err(error) = app.emit("change", change) {
                    tracing::warn!(%error, "could not tell the window of a change");
                }
            }
        }
        tokio::time::sleep(GATHER).await;
    }
}
