//! The core's API, carried over Tauri's IPC.

use sayso_inbox::Inbox;
use sayso_model::{Caller, Outcome, Result};
use serde_json::Value;
use tauri::{AppHandle, Emitter, State};

#[tauri::command]
pub async fn invoke(inbox: State<'_, Inbox>, action: String, args: Value) -> Result<Outcome> {
    inbox.invoke(&Caller::app(), &action, args).await
}

pub async fn forward_changes(app: AppHandle, inbox: Inbox) {
    let mut changes = inbox.subscribe(&Caller::app());
    loop {
        if let Err(error) = app.emit("change", changes.next().await) {
            tracing::warn!(%error, "could not tell the window of a change");
        }
    }
}
