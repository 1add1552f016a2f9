//! Windows: toasts. notify-rust cannot withdraw one, and loses a press once it has moved to the notification centre.

use async_trait::async_trait;
use sayso_attention::banner::{Banner, Weight};
use sayso_model::Result;
use winrt_toast_reborn::{Action, Audio, DismissalReason, Toast, ToastDuration, ToastManager, content::audio::Sound};

use super::{Backend, CLICK, Event, Events, Handle, unavailable};

/// The `identifier` of tauri.conf.json, which the installer gives to the Start menu's shortcut.
const APP_ID: &str = "app.sayso.desktop";
const GROUP: &str = "inbox";

pub struct Toasts {
    events: Events,
    shown: u64,
}

impl Toasts {
    pub async fn connect(events: Events) -> Result<Self> {
        winrt_toast_reborn::register(APP_ID, "Sayso", None).map_err(unavailable)?;
        // Nobody hears a press on what an earlier run left behind.
        if let Err(error) = ToastManager::new(APP_ID).clear() {
            tracing::debug!(%error, "could not clear old notifications");
        }
        Ok(Self { events, shown: 0 })
    }

    fn manager_for(&self, handle: &Handle) -> ToastManager {
        let (presses, pressed) = (self.events.clone(), handle.clone());
        let (closings, closed) = (self.events.clone(), handle.clone());
        ToastManager::new(APP_ID)
            .on_activated(None, move |action| {
                let id = action.map_or_else(|| CLICK.to_owned(), |action| action.arg);
                let _ = presses.send(Event::Pressed(pressed.clone(), id));
            })
            .on_dismissed(move |dismissed| {
                // A toast that timed out lives on in the notification centre, and must still be withdrawn.
                if dismissed.is_ok_and(|dismissed| dismissed.reason == DismissalReason::UserCanceled) {
                    let _ = closings.send(Event::Closed(closed.clone()));
                }
            })
    }
}

#[async_trait]
impl Backend for Toasts {
    const ROOM: usize = 100;

    async fn show(&mut self, banner: &Banner) -> Result<Handle> {
        self.shown += 1;
        let handle = Handle { service: String::new(), id: self.shown.to_string() };
        let mut toast = Toast::new();
        toast.text1(banner.title.as_str()).text2(banner.text.as_str()).text3(banner.context.as_str());
        toast.tag(&handle.id).group(GROUP).launch(CLICK);
        match banner.weight {
            Weight::Quiet => toast.audio(Audio::new(Sound::None)),
            Weight::Passing => toast.duration(ToastDuration::Short),
            Weight::Lasting => toast.duration(ToastDuration::Long),
        };
        for button in &banner.buttons {
            toast.action(Action::new(button.label(), button.id(), ""));
        }
        self.manager_for(&handle).show(&toast).map_err(unavailable)?;
        Ok(handle)
    }

    async fn withdraw(&mut self, handle: &Handle) -> Result<()> {
        ToastManager::new(APP_ID).remove_grouped_tag(GROUP, &handle.id).map_err(unavailable)
    }
}
