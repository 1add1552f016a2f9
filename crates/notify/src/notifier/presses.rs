//! What a press on a banner does.
//!
//! Invariant: a press answers the requests that its banner stood for, with a button that the banner offered.

use sayso_attention::{
    banner::{Banner, Destination},
    button::Button,
    items::{Key, Now},
};
use sayso_model::ErrorCode;

use super::Notifier;
use crate::{
    backend::{Backend, Handle},
    source::Source,
};

/// How a press on Terminal or Resume went.
pub struct Trip {
    pressed: Banner,
    /// `None` if it led nowhere.
    place: Option<String>,
    reason: Option<String>,
}

impl<S: Source, B: Backend> Notifier<S, B> {
    pub(super) async fn press(&mut self, handle: &Handle, action: &str) {
        let Some(banner) = self.screen.banner_of(handle).cloned() else { return };
        let opens = match banner.buttons.iter().find(|button| button.id() == action) {
            Some(button @ (Button::Terminal | Button::Resume)) => {
                self.trips.spawn(travel(self.source.clone(), banner.clone(), button.clone()));
                false
            }
            Some(button) => self.answer(&banner, button).await,
            None => true,
        };
        if opens {
            (self.open)(Destination { logs: action == Button::Logs.id(), ..banner.destination });
        }
        // Some services leave a banner up after a press.
        self.screen.withdraw(|shown| shown.handle == *handle).await;
    }

    pub async fn report(&mut self, Trip { pressed, place, reason }: Trip) {
        match (place, reason) {
            (None, problem) => {
                (self.open)(Destination { session_key: pressed.session_key, problem, ..pressed.destination })
            }
            // The window would cover the terminal.
            (Some(place), Some(rest)) => {
                let banner = Banner::press_half_done(&pressed, &place, &rest, B::ROOM);
                self.screen.show(&Key::LostPress, banner, Now::default()).await;
            }
            (Some(_), None) => {}
        }
    }

    /// Returns whether to open the window.
    async fn answer(&mut self, banner: &Banner, button: &Button) -> bool {
        let Some(response) = button.response() else { return true };
        let mut errors = Vec::new();
        for id in &banner.answers {
            errors.extend(self.source.answer(id, response.clone()).await.err());
        }
        // The gate has the last word on what a notification may allow.
        if errors.iter().any(|error| error.code == ErrorCode::Refused) {
            return true;
        }
        let Some(error) = errors.first() else { return self.open_after_answer };
        let why = match banner.answers.len() {
            1 => error.message.clone(),
            all => format!("For {} of {all}: {error}", errors.len()),
        };
        let lost = Banner::press_lost(banner, button, &why, B::ROOM);
        // It belongs to no burst.
        self.screen.show(&Key::LostPress, lost, Now::default()).await;
        false
    }
}

async fn travel(source: impl Source, pressed: Banner, button: Button) -> Trip {
    let key = pressed.session_key.as_deref().unwrap_or_default();
    let outcome = match button {
        Button::Resume => source.resume(key).await.map(|resumed| (resumed.place, resumed.reason)),
        _ => source.jump(key).await.map(|jump| (jump.place, jump.reason)),
    };
    let (place, reason) = outcome.unwrap_or_else(|error| (None, Some(error.message)));
    Trip { pressed, place, reason }
}
