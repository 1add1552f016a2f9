//! One reading of the inbox, shared by notifications, pushes and the tray.

use std::{sync::Arc, time::Duration};

use sayso_inbox::Inbox;
use sayso_model::{Caller, InboxView, Result, Settings, SettingsView, Topic};
use serde_json::json;
use tokio::sync::watch;

/// Every tool call of every agent is a change. Those within this time of a reading share the next one.
const GATHER: Duration = Duration::from_millis(100);

#[derive(Debug, PartialEq)]
pub struct Reading {
    /// Without what the judge is still thinking about, which may never need anyone.
    pub view: InboxView,
    pub settings: Settings,
}

/// Empty until the first reading, and then wakes only for one that differs.
pub type Readings = watch::Receiver<Option<Arc<Reading>>>;

impl Reading {
    /// Needs a tokio runtime.
    pub fn follow(inbox: Inbox) -> Readings {
        let (sender, readings) = watch::channel(None);
        tokio::spawn(async move {
            let mut changes = inbox.subscribe(&Caller::app());
            while !sender.is_closed() {
                match Self::take(&inbox).await {
                    Ok(reading) if sender.borrow().as_deref() == Some(&reading) => {}
                    Ok(reading) => drop(sender.send_replace(Some(Arc::new(reading)))),
                    Err(error) => tracing::warn!(%error, "could not read the inbox for notifications"),
                }
                tokio::time::sleep(GATHER).await;
                changes.until_any_of(&[Topic::Requests, Topic::Sessions, Topic::Notices, Topic::Settings]).await;
            }
        });
        readings
    }

    pub fn new(mut view: InboxView, settings: Settings) -> Self {
        view.requests.retain(|row| !row.judging);
        Self { view, settings }
    }

    /// How many things need the person.
    pub fn count(&self) -> usize {
        self.view.requests.len() + self.view.your_turn.len()
    }

    async fn take(inbox: &Inbox) -> Result<Self> {
        let settings: SettingsView = inbox.call(&Caller::app(), "settings.get", json!({})).await?;
        crate::language::speak(settings.values.language);
        Ok(Self::new(inbox.call(&Caller::app(), "inbox.get", json!({})).await?, settings.values))
    }
}
