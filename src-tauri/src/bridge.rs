//! The core's API, carried over Tauri's IPC.
//!
//! The page asks for news, and is never sent events. An event runs a script in the page, for whose result WebKit
//! starts a JavaScript engine in this process, and that stays in memory for as long as the app does.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use sayso_inbox::{Changes, Inbox};
use sayso_model::{Caller, Change, Error, Outcome, Result, lock};
use serde::Serialize;
use serde_json::Value;
use tauri::{State, Webview};
use tokio::{
    sync::Notify,
    time::{Instant, sleep_until},
};

/// Changes that follow others within this time are sent together.
const GATHER: Duration = Duration::from_millis(20);

/// The pages that listen, by their windows' labels.
#[derive(Default)]
pub struct Audience(Mutex<BTreeMap<String, Arc<Page>>>);

struct Page {
    /// With the time at which it was last told of some.
    changes: tokio::sync::Mutex<(Changes, Instant)>,
    navigate: Notify,
    /// Ends a wait whose answer nobody would read.
    abandoned: Notify,
}

#[derive(Default, Serialize)]
pub struct News {
    changes: Vec<Change>,
    /// There is a destination to take.
    navigate: bool,
}

impl Audience {
    pub fn tell_to_navigate(&self, label: &str) {
        lock(&self.0).get(label).iter().for_each(|page| page.navigate.notify_one());
    }

    pub fn dismiss(&self, label: &str) {
        lock(&self.0).remove(label).iter().for_each(|page| page.abandoned.notify_waiters());
    }
}

impl Page {
    async fn next_changes(&self) -> Vec<Change> {
        let (changes, told_at) = &mut *self.changes.lock().await;
        sleep_until(*told_at + GATHER).await;
        let batch = changes.next_batch().await;
        *told_at = Instant::now();
        batch
    }
}

#[tauri::command]
pub async fn invoke(inbox: State<'_, Inbox>, action: String, args: Value) -> Result<Outcome> {
    inbox.invoke(&Caller::app(), &action, args).await
}

/// From now on, news is kept for the page.
#[tauri::command]
pub fn subscribe(view: Webview, inbox: State<'_, Inbox>, audience: State<'_, Audience>) {
    audience.dismiss(view.label());
    let changes = (inbox.subscribe(&Caller::app()), Instant::now()).into();
    let page = Page { changes, navigate: Notify::new(), abandoned: Notify::new() };
    lock(&audience.0).insert(view.label().to_owned(), Arc::new(page));
}

#[tauri::command]
pub async fn next_news(view: Webview, audience: State<'_, Audience>) -> Result<News> {
    let unsubscribed = || Error::unavailable("The page has not subscribed");
    let page = lock(&audience.0).get(view.label()).cloned().ok_or_else(unsubscribed)?;
    // Tauri sends a call again if the system gave up on it. The first must not take the news.
    page.abandoned.notify_waiters();
    tokio::select! {
        biased;
        () = page.abandoned.notified() => Err(unsubscribed()),
        () = page.navigate.notified() => Ok(News { navigate: true, ..News::default() }),
        changes = page.next_changes() => Ok(News { changes, ..News::default() }),
    }
}
