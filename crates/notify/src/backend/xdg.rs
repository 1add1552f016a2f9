//! Linux and the BSDs: `org.freedesktop.Notifications`.
//!
//! notify-rust composes the notification, but does not send it: it opens a connection for each one and listens only
//! after showing, which loses a quick press. This keeps one connection, subscribed before anything is shown.

use std::{collections::HashMap, time::Duration};

use async_trait::async_trait;
use futures_util::{StreamExt, stream};
use notify_rust::{Notification, Timeout};
use sayso_attention::{
    banner::{Banner, Weight},
    language::say,
};
use sayso_model::{Error, Result, text::escape_markup};
use tokio::task::JoinHandle;
use zbus::{Connection, MatchRule, Message, MessageStream, Variant, message::Type};

use super::{Backend, CLICK, Event, Events, Handle, compose, unavailable};

const SERVICE: &str = "org.freedesktop.Notifications";
const PATH: &str = "/org/freedesktop/Notifications";
const BUS: &str = "org.freedesktop.DBus";
const LOW_URGENCY: u8 = 0;
const CALL_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Daemon {
    bus: Connection,
    listener: JoinHandle<()>,
}

impl Daemon {
    /// Needs a session bus. The daemon itself may come later.
    pub async fn connect(events: Events) -> Result<Self> {
        Self::subscribe(events).await.map_err(unavailable)
    }

    async fn subscribe(events: Events) -> zbus::Result<Self> {
        let bus = zbus::connection::Builder::session().method_timeout(CALL_TIMEOUT).build().await?;
        let signal = || MatchRule::builder().msg_type(Type::Signal);
        let presses = signal().interface(SERVICE).path(PATH).build()?;
        let owners = signal().sender(BUS).interface(BUS).member("NameOwnerChanged").arg(0, SERVICE).build()?;
        let mut signals = stream::select(
            MessageStream::for_match_rule(presses, &bus, None).await?,
            MessageStream::for_match_rule(owners, &bus, None).await?,
        );
        let listener = tokio::spawn(async move {
            while let Some(signal) = signals.next().await {
                if let Some(event) = signal.ok().as_ref().and_then(event_of) {
                    let _ = events.send(event);
                }
            }
        });
        Ok(Self { bus, listener })
    }

    /// `replaces` is 0 for a new banner.
    async fn notify(&self, banner: &Banner, replaces: u32) -> zbus::Result<Handle> {
        let reply = self.bus.call_method(Some(SERVICE), PATH, Some(SERVICE), "GetCapabilities", &()).await?;
        let Notification { appname, icon, summary, body, actions, timeout, .. } =
            adapt(banner, &reply.body().deserialize::<Vec<String>>()?);
        let mut hints = HashMap::from([("desktop-entry", Variant::from("sayso-desktop"))]);
        if banner.weight == Weight::Quiet {
            hints.insert("urgency", Variant::from(LOW_URGENCY));
        }
        if banner.weight == Weight::Quiet || replaces != 0 {
            hints.insert("suppress-sound", Variant::from(true));
        }
        if let Some(id) = banner.answers.first() {
            // dunst then replaces a banner that a crash left behind.
            hints.insert("x-dunst-stack-tag", Variant::from(id.as_str()));
        }
        let arguments = (appname, replaces, icon, summary, body, actions, hints, i32::from(timeout));
        let reply = self.bus.call_method(Some(SERVICE), PATH, Some(SERVICE), "Notify", &arguments).await?;
        Ok(handle_from(&reply, reply.body().deserialize()?))
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.listener.abort();
    }
}

#[async_trait]
impl Backend for Daemon {
    const ROOM: usize = 160;

    async fn probe(&mut self) -> Result<()> {
        self.bus
            .call_method(Some(SERVICE), PATH, Some(SERVICE), "GetCapabilities", &())
            .await
            .map(drop)
            .map_err(explain)
    }

    async fn show(&mut self, banner: &Banner) -> Result<Handle> {
        self.notify(banner, 0).await.map_err(explain)
    }

    async fn replace(&mut self, handle: &Handle, banner: &Banner) -> Result<Handle> {
        // To a daemon that has started since, the id would mean another banner.
        let owner = self.bus.call_method(Some(BUS), "/", Some(BUS), "GetNameOwner", &SERVICE).await;
        let owner: String = owner.and_then(|reply| reply.body().deserialize()).map_err(unavailable)?;
        let id = if owner == handle.service { handle.id.parse().map_err(unavailable)? } else { 0 };
        self.notify(banner, id).await.map_err(unavailable)
    }

    async fn withdraw(&mut self, handle: &Handle) -> Result<()> {
        let id: u32 = handle.id.parse().map_err(unavailable)?;
        let daemon = Some(handle.service.as_str());
        self.bus.call_method(daemon, PATH, Some(SERVICE), "CloseNotification", &id).await.map(drop).map_err(unavailable)
    }
}

fn explain(error: zbus::Error) -> Error {
    if error.to_string().contains("ServiceUnknown") {
        return Error::unavailable(
            "No notification daemon is running. Start your desktop's, or one such as dunst or mako",
        );
    }
    unavailable(error)
}

fn adapt(banner: &Banner, capabilities: &[String]) -> Notification {
    let can = |capability: &str| capabilities.iter().any(|listed| listed == capability);
    let mut notification = compose(banner);
    let body = [banner.text.as_str(), banner.context.as_str()].join("\n");
    notification.body(&if can("body-markup") { escape_markup(body.trim_end()) } else { body.trim_end().to_owned() });
    if !can("body") {
        // Nothing may be answered unseen.
        notification.actions.clear();
    }
    notification.action(CLICK, say("Open")).icon("sayso-desktop");
    notification.timeout(if banner.weight == Weight::Lasting { Timeout::Never } else { Timeout::Default }).finalize()
}

/// The bus vouches for a message's sender, so only the daemon that showed a banner can report a press on it.
fn handle_from(message: &Message, id: u32) -> Handle {
    Handle { service: message.header().sender().map(ToString::to_string).unwrap_or_default(), id: id.to_string() }
}

fn event_of(signal: &Message) -> Option<Event> {
    let body = signal.body();
    match signal.header().member()?.as_str() {
        "ActionInvoked" => {
            let (id, action): (u32, String) = body.deserialize().ok()?;
            Some(Event::Pressed(handle_from(signal, id), action))
        }
        "NotificationClosed" => {
            let (id, _reason): (u32, u32) = body.deserialize().ok()?;
            Some(Event::Closed(handle_from(signal, id)))
        }
        "NameOwnerChanged" => {
            let (_name, _old, new): (String, String, String) = body.deserialize().ok()?;
            (!new.is_empty()).then_some(Event::ServiceStarted(new))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use sayso_attention::button::Button;

    fn shown_by(capabilities: &[&str]) -> Notification {
        let banner = Banner { text: "cat <a >b && c".into(), buttons: vec![Button::Allow], ..Banner::default() };
        adapt(&banner, &capabilities.iter().map(ToString::to_string).collect::<Vec<_>>())
    }

    #[test]
    fn markup_is_escaped_only_for_a_daemon_that_reads_it() {
        assert_eq!(shown_by(&["body", "body-markup"]).body, "cat &lt;a &gt;b &amp;&amp; c");
        assert_eq!(shown_by(&["body"]).body, "cat <a >b && c");
    }

    #[test]
    fn a_daemon_that_shows_no_body_gets_no_allow_button() {
        assert_eq!(shown_by(&["actions", "body"]).actions, ["allow", "Allow", "default", "Open"]);
        assert_eq!(shown_by(&["actions"]).actions, ["default", "Open"]);
    }
}
