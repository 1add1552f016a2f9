//! The system's notification service, behind one trait.

#[cfg(target_os = "macos")]
mod macos;
#[cfg(windows)]
mod windows;
#[cfg(all(unix, not(target_os = "macos")))]
mod xdg;

use async_trait::async_trait;
#[cfg(target_os = "macos")]
pub use macos::NotificationCenter as Native;
use sayso_attention::banner::{Banner, Weight};
use sayso_model::{Error, Result};
#[cfg(windows)]
pub use windows::Toasts as Native;
#[cfg(all(unix, not(target_os = "macos")))]
pub use xdg::Daemon as Native;

/// The action that a click on the banner itself reports.
const CLICK: &str = "default";

/// Names a banner on screen. A restarted service counts from 1 again, so the id alone is not enough.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Handle {
    pub service: String,
    pub id: String,
}

#[derive(Debug)]
pub enum Event {
    /// With the id of a button. Anything else is a click on the banner.
    Pressed(Handle, String),
    Closed(Handle),
    /// This service took over, and the banners of any other are gone.
    #[cfg_attr(all(any(windows, target_os = "macos"), not(test)), expect(dead_code, reason = "part of the system"))]
    ServiceStarted(String),
}

pub type Events = tokio::sync::mpsc::UnboundedSender<Event>;

#[async_trait]
pub trait Backend: Send {
    /// How many columns of a banner's text are sure to be visible beside its buttons.
    const ROOM: usize;

    /// Whether a banner could be shown now, as far as the system tells.
    async fn probe(&mut self) -> Result<()> {
        Ok(())
    }

    async fn show(&mut self, banner: &Banner) -> Result<Handle>;

    /// Changes a banner that is on screen, drawing as little attention as the system allows.
    async fn replace(&mut self, handle: &Handle, banner: &Banner) -> Result<Handle> {
        self.withdraw(handle).await?;
        self.show(&Banner { weight: Weight::Quiet, ..banner.clone() }).await
    }

    async fn withdraw(&mut self, handle: &Handle) -> Result<()>;
}

fn unavailable(cause: impl std::fmt::Display) -> Error {
    Error::unavailable(format!("The notification service failed: {cause}"))
}

#[cfg(unix)]
fn compose(banner: &Banner) -> notify_rust::Notification {
    let mut notification = notify_rust::Notification::new();
    notification.appname("Sayso").summary(&banner.title).body(&banner.text);
    for button in &banner.buttons {
        notification.action(button.id(), button.label());
    }
    notification
}
