//! macOS: `UNUserNotificationCenter`, which needs a signed application bundle.
//!
//! notify-rust composes the notification, and the library beneath it sends it: notify-rust's wait for a press uses up
//! the handle that withdrawing needs, and gives up if the main thread happens to be busy.

use std::collections::HashMap;

use async_trait::async_trait;
use mac_usernotifications::{close_delivered, get_delivered_notification_ids};
use sayso_attention::{
    banner::{Banner, Weight},
    language::say,
};
use sayso_model::{Error, Result};
use tokio::task::JoinHandle;

use super::{Backend, CLICK, Event, Events, Handle, compose, unavailable};

pub struct NotificationCenter {
    events: Events,
    /// "Clear All" reports nothing, so a wait ends only with a response or with `withdraw`.
    waits: HashMap<String, JoinHandle<()>>,
}

impl NotificationCenter {
    pub async fn connect(events: Events) -> Result<Self> {
        notify_rust::check_bundle().map_err(unavailable)?;
        if !notify_rust::request_auth().await.map_err(unavailable)? {
            return Err(Error::refused("Notifications for Sayso are switched off in System Settings."));
        }
        // Nobody hears a press on what an earlier run left behind.
        for id in get_delivered_notification_ids().await {
            close_delivered(&id).await;
        }
        Ok(Self { events, waits: HashMap::new() })
    }
}

#[async_trait]
impl Backend for NotificationCenter {
    const ROOM: usize = 80;

    async fn show(&mut self, banner: &Banner) -> Result<Handle> {
        let mut notification = compose(banner);
        notification.subtitle(&banner.context);
        if banner.weight == Weight::Quiet {
            notification.interruption_level(notify_rust::InterruptionLevel::Passive);
        }
        if banner.buttons.is_empty() {
            // Without a button, the library polls to learn of a dismissal.
            notification.action(CLICK, say("Open"));
        }
        let sent = mac_usernotifications::Notification::from(&notification).send().await.map_err(unavailable)?;
        let handle = Handle { service: String::new(), id: sent.notification_id().to_owned() };
        let (events, shown) = (self.events.clone(), handle.clone());
        let wait = tokio::spawn(async move {
            let _ = events.send(match sent.response().await {
                Ok(response) if response.close_reason.is_none() && !response.is_dismiss_action() => {
                    Event::Pressed(shown, response.action_identifier)
                }
                _ => Event::Closed(shown),
            });
        });
        self.waits.retain(|_, wait| !wait.is_finished());
        self.waits.insert(handle.id.clone(), wait);
        Ok(handle)
    }

    async fn withdraw(&mut self, handle: &Handle) -> Result<()> {
        close_delivered(&handle.id).await;
        if let Some(wait) = self.waits.remove(&handle.id) {
            wait.abort();
        }
        Ok(())
    }
}
