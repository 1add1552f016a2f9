//! The shortcuts that work in any program.

#[cfg_attr(target_os = "linux", path = "x11.rs")]
#[cfg_attr(not(target_os = "linux"), path = "system.rs")]
mod system;

use sayso_attention::{Readings, banner::Destination};
use sayso_inbox::Inbox;
use sayso_model::{Caller, InboxView, Shortcut};
use serde_json::json;
use tauri::{AppHandle, Manager};

use crate::{
    talk::{Gesture, Talk},
    window,
};

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Oldest,
    Talk,
}

enum Refusal {
    Taken,
    Unsupported(String),
}

impl Purpose {
    fn serve(self, app: &AppHandle, is_down: bool) {
        match self {
            Self::Oldest if is_down => open_oldest(app),
            Self::Oldest => {}
            Self::Talk => Talk::make(app, Gesture::Hold(is_down)),
        }
    }

    fn explain(self, refusal: Refusal, shortcut: Shortcut) -> String {
        let flag = if self == Self::Talk { "--talk" } else { "--oldest" };
        match refusal {
            Refusal::Taken => format!("Another program has taken {shortcut}. Choose other keys"),
            Refusal::Unsupported(cause) => format!(
                "Sayso cannot have a shortcut here: {cause}. Bind `sayso-desktop {flag}` in your desktop's keyboard settings"
            ),
        }
    }
}

/// Keeps the shortcuts as the settings say, and reports why it cannot.
pub async fn follow(app: AppHandle, mut readings: Readings) {
    let (mut keys, mut before) = (system::Keys::default(), None);
    readings.mark_changed();
    while readings.changed().await.is_ok() {
        let settings =
            readings.borrow_and_update().as_ref().map(|now| [now.settings.shortcut, now.settings.talk_shortcut]);
        let Some([oldest, talk]) = settings.filter(|_| std::mem::replace(&mut before, settings) != settings) else {
            continue;
        };
        keys.release_all(&app).await;
        for (purpose, about, shortcut) in
            [(Purpose::Oldest, "shortcut", oldest), (Purpose::Talk, "talk_shortcut", talk)]
        {
            let problem = match shortcut {
                Some(both) if purpose == Purpose::Talk && shortcut == oldest => {
                    Some(format!("{both} opens the oldest request. Choose other keys"))
                }
                Some(wanted) => keys.hold(&app, purpose, wanted).await.err().map(|why| purpose.explain(why, wanted)),
                None => None,
            };
            let args = json!({ "report": { "about": about, "problem": problem } });
            let _ = app.state::<Inbox>().invoke(&Caller::app(), "desktop.report", args).await;
        }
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
