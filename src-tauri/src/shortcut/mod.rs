//! The shortcut that opens the oldest waiting request, from any program.

#[cfg_attr(target_os = "linux", path = "x11.rs")]
#[cfg_attr(not(target_os = "linux"), path = "system.rs")]
mod system;

use sayso_attention::{Readings, banner::Destination};
use sayso_inbox::Inbox;
use sayso_model::{Caller, InboxView, Shortcut};
use serde_json::json;
use tauri::{AppHandle, Manager};

use crate::window;

enum Refusal {
    Taken,
    Unsupported(String),
}

/// Keeps the shortcut as the setting says, and reports why it cannot.
pub async fn follow(app: AppHandle, mut readings: Readings) {
    let (mut keys, mut wanted) = (system::Keys::default(), None);
    readings.mark_changed();
    while readings.changed().await.is_ok() {
        let now = readings.borrow_and_update().as_ref().and_then(|reading| reading.settings.shortcut);
        if std::mem::replace(&mut wanted, now) == now {
            continue;
        }
        let problem = keys.hold_only(&app, now).await.err().zip(now).map(|(refusal, keys)| explain(refusal, keys));
        let args = json!({ "report": { "about": "shortcut", "problem": problem } });
        let _ = app.state::<Inbox>().invoke(&Caller::app(), "desktop.report", args).await;
    }
}

fn explain(refusal: Refusal, shortcut: Shortcut) -> String {
    match refusal {
        Refusal::Taken => format!("Another program has taken {shortcut}. Choose other keys"),
        Refusal::Unsupported(cause) => format!(
            "Sayso cannot have a shortcut here: {cause}. Bind `sayso-desktop --oldest` in your desktop's keyboard settings"
        ),
    }
}

/// With nothing waiting, it opens the inbox.
pub fn open_oldest(app: &AppHandle) {
    let app = app.clone();
    tauri::async_runtime::spawn(async move {
        let view = app.state::<Inbox>().call::<InboxView>(&Caller::app(), "inbox.get", json!({})).await;
        let waiting = view.into_iter().flat_map(|view| view.requests).filter(|row| !row.judging);
        window::open_at(&app, Destination::at(None, waiting.min_by_key(|row| row.created_at).map(|row| row.id)));
    });
}
