//! Keeps the banners on screen equal to what the inbox holds, and acts on presses.
//!
//! Invariant: a press answers the request that its banner was made for, with a button that the banner offered.

#[cfg(test)]
mod fakes;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet, VecDeque};

use sayso_model::{ErrorCode, InboxView, Kind, Notice, RequestRow, Result, Session, Settings, Timestamp};

use crate::{
    backend::{Backend, Event, Handle},
    banner::{Banner, Button, Destination},
    source::Source,
};

/// Of requests, and again of everything else. What arrives beyond it shares one banner.
const MOST_ON_SCREEN: usize = 10;
/// Banners that have left the screen are remembered for a while, since a press may still be on its way.
const MOST_REMEMBERED: usize = 100;
/// A service that crashes on a banner, and is started again, must not be sent it for ever.
const MOST_SHOWINGS: u8 = 5;

pub type Open = Box<dyn Fn(Destination) + Send + Sync>;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Key {
    Request(String),
    Turn(String, Option<Timestamp>),
    Notice(String),
    Overflow,
    LostPress,
}

enum Item<'a> {
    Request(&'a RequestRow),
    Turn(&'a Session),
    Notice(&'a Notice),
}

#[derive(PartialEq)]
enum Status {
    /// It had its banner, or is not to have one.
    Announced,
    /// The overflow banner stands for it.
    Folded,
    /// The service could not be reached. It is shown when one starts.
    Missed,
    /// To be shown again at the next refresh.
    Due,
}

struct Entry {
    status: Status,
    showings: u8,
}

struct Shown {
    key: Key,
    handle: Handle,
    banner: Banner,
}

pub struct Notifier<S, B> {
    source: S,
    backend: B,
    open: Open,
    settings: Settings,
    has_read: bool,
    entries: HashMap<Key, Entry>,
    on_screen: Vec<Shown>,
    gone: VecDeque<Shown>,
}

impl<S: Source, B: Backend> Notifier<S, B> {
    pub fn new(source: S, backend: B, open: Open) -> Self {
        let (entries, on_screen, gone) = Default::default();
        Self { source, backend, open, settings: Settings::default(), has_read: false, entries, on_screen, gone }
    }

    pub async fn refresh(&mut self) {
        if let Err(error) = self.reconcile().await {
            tracing::warn!(%error, "could not read the inbox for notifications");
        }
    }

    pub async fn handle(&mut self, event: Event) {
        match event {
            Event::Pressed(handle, action) => self.press(&handle, &action).await,
            Event::Closed(handle) => drop(self.retire(|shown| shown.handle == handle)),
            Event::ServiceStarted(service) => self.show_requests_again(&service).await,
        }
    }

    pub async fn withdraw_all(&mut self) {
        self.withdraw(|_| true).await;
    }

    async fn reconcile(&mut self) -> Result<()> {
        self.settings = self.source.settings().await?;
        let view = self.source.view().await?;
        let items: Vec<_> = items(&view).map(|item| (item.key(), item.is_wanted(&self.settings), item)).collect();

        let present: HashSet<&Key> = items.iter().map(|(key, ..)| key).collect();
        self.entries.retain(|key, _| present.contains(key));
        let mut kept: HashSet<&Key> = items.iter().filter(|(_, wanted, _)| *wanted).map(|(key, ..)| key).collect();
        if self.entries.iter().any(|(key, entry)| entry.status == Status::Folded && kept.contains(key)) {
            kept.insert(&Key::Overflow);
        }
        self.withdraw(|shown| shown.key != Key::LostPress && !kept.contains(&shown.key)).await;

        for (key, wanted, item) in &items {
            let showings = match self.entries.get(key) {
                None => 1,
                Some(Entry { status: Status::Due, showings }) => showings + 1,
                Some(_) => continue,
            };
            // At start-up, finished turns and notices are old news. Requests still wait.
            let is_news = self.has_read || key.is_request();
            let status = if *wanted && is_news { self.announce(key, item).await? } else { Status::Announced };
            self.entries.insert(key.clone(), Entry { status, showings });
        }
        self.has_read = true;
        Ok(())
    }

    async fn announce(&mut self, key: &Key, item: &Item<'_>) -> Result<Status> {
        let alike = self.on_screen.iter().filter(|shown| shown.key.is_request() == key.is_request());
        if alike.count() >= MOST_ON_SCREEN {
            if !self.on_screen.iter().any(|shown| shown.key == Key::Overflow) {
                self.show(Key::Overflow, Banner::overflow()).await;
            }
            return Ok(Status::Folded);
        }
        let banner = match item {
            Item::Request(row) => Banner::request(row, &self.source.choices(&row.id).await?, B::ROOM),
            Item::Turn(session) => Banner::finished(session, B::ROOM),
            Item::Notice(notice) => Banner::notice(notice, B::ROOM),
        };
        Ok(self.show(key.clone(), banner).await)
    }

    async fn show(&mut self, key: Key, banner: Banner) -> Status {
        match self.backend.show(&banner).await {
            Ok(handle) => {
                self.on_screen.push(Shown { key, handle, banner });
                Status::Announced
            }
            Err(error) => {
                tracing::warn!(%error, "could not show a notification");
                Status::Missed
            }
        }
    }

    /// Notes that banners have left the screen, and returns them.
    fn retire(&mut self, which: impl Fn(&Shown) -> bool) -> Vec<(Key, Handle)> {
        let mut retired = Vec::new();
        for shown in self.on_screen.extract_if(.., |shown| which(shown)) {
            retired.push((shown.key.clone(), shown.handle.clone()));
            self.gone.push_front(shown);
        }
        self.gone.truncate(MOST_REMEMBERED);
        retired
    }

    async fn withdraw(&mut self, which: impl Fn(&Shown) -> bool) {
        for (_, handle) in self.retire(which) {
            if let Err(error) = self.backend.withdraw(&handle).await {
                tracing::debug!(%error, "could not withdraw a notification");
            }
        }
    }

    async fn show_requests_again(&mut self, service: &str) {
        let lost = self.retire(|shown| shown.handle.service != service);
        for (key, entry) in &mut self.entries {
            let is_unseen = entry.status == Status::Missed || lost.iter().any(|(lost, _)| lost == key);
            if key.is_request() && is_unseen && entry.showings < MOST_SHOWINGS {
                entry.status = Status::Due;
            }
        }
        self.refresh().await;
    }

    async fn press(&mut self, handle: &Handle, action: &str) {
        let Some(shown) = self.on_screen.iter().chain(&self.gone).find(|shown| shown.handle == *handle) else {
            return;
        };
        let banner = shown.banner.clone();
        let button = banner.buttons.iter().copied().find(|button| button.id() == action);
        let opens = match (button, button.and_then(Button::response), &banner.destination.request_id) {
            (Some(button), Some(response), Some(id)) => match self.source.answer(id, response).await {
                Ok(()) => self.settings.open_after_answer,
                // The gate has the last word on what a notification may allow.
                Err(error) if error.code == ErrorCode::Refused => true,
                Err(error) => {
                    self.withdraw(|shown| shown.key == Key::LostPress).await;
                    self.show(Key::LostPress, Banner::press_lost(&banner, button, &error.message, B::ROOM)).await;
                    false
                }
            },
            _ => true,
        };
        if opens {
            (self.open)(banner.destination);
        }
        // Some services leave a banner up after a press.
        self.withdraw(|shown| shown.handle == *handle).await;
    }
}

fn items(view: &InboxView) -> impl Iterator<Item = Item<'_>> {
    let requests = view.requests.iter().map(Item::Request);
    requests.chain(view.your_turn.iter().map(Item::Turn)).chain(view.notices.iter().rev().map(Item::Notice))
}

impl Key {
    fn is_request(&self) -> bool {
        matches!(self, Self::Request(_))
    }
}

impl Item<'_> {
    fn key(&self) -> Key {
        match self {
            Self::Request(row) => Key::Request(row.id.clone()),
            Self::Turn(session) => Key::Turn(session.key.clone(), session.turn_ended_at),
            Self::Notice(notice) => Key::Notice(notice.id.clone()),
        }
    }

    fn is_wanted(&self, settings: &Settings) -> bool {
        match self {
            Self::Request(row) => match row.kind {
                Kind::Permission => settings.notify_permission,
                Kind::UserAction => settings.notify_user_action,
                Kind::Approval => settings.notify_approval,
            },
            Self::Turn(_) => settings.notify_finished,
            Self::Notice(_) => settings.notify_notice,
        }
    }
}
