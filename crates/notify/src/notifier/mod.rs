//! Keeps the banners on screen in step with what the inbox holds.

#[cfg(test)]
mod attention_tests;
#[cfg(test)]
mod fakes;
mod presses;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use chrono::TimeDelta;
use sayso_attention::{
    Reading,
    banner::{Banner, Destination},
    items::{self, Hold, Item, Key, Now},
};
use sayso_model::{Result, Settings, Timestamp};
use tokio::task::JoinSet;

use crate::{
    backend::{Backend, Event},
    screen::{Screen, Shown},
    source::Source,
};

/// With this many banners from the last `BURST` still on screen, further ones fold into the summary.
const MOST_IN_A_BURST: usize = 3;
const BURST: TimeDelta = TimeDelta::seconds(10);
/// A service that crashes on a banner, and is started again, must not be sent it for ever.
const MOST_RETRIES: u8 = 4;

pub type Open = Box<dyn Fn(Destination) + Send + Sync>;

#[derive(Clone, Copy, Default, PartialEq)]
enum Status {
    /// It is to have a banner, as soon as nothing holds that back.
    #[default]
    Due,
    /// It had its banner, or is not to have one.
    Announced,
    /// The summary stands for it.
    Folded,
    /// The service could not be reached. It is due again when one starts.
    Missed,
}

#[derive(Default)]
struct Entry {
    status: Status,
    parts: Vec<String>,
    announced_at: Option<Timestamp>,
    reminded: bool,
    retries: u8,
}

pub struct Notifier<S, B> {
    source: S,
    screen: Screen<B>,
    open: Open,
    open_after_answer: bool,
    has_read: bool,
    entries: HashMap<Key, Entry>,
    /// Jumps and resumes under way, which must not hold up other banners. Give each to `report`.
    pub trips: JoinSet<presses::Trip>,
}

impl<S: Source, B: Backend> Notifier<S, B> {
    pub fn new(source: S, backend: B, open: Open) -> Self {
        let screen = Screen::new(backend);
        Self {
            source,
            screen,
            open,
            open_after_answer: false,
            has_read: false,
            entries: HashMap::new(),
            trips: JoinSet::new(),
        }
    }

    /// Returns the time at which to call it again even if nothing changes: a reminder, or the end of a hold.
    pub async fn reconcile(&mut self, Reading { view, settings }: &Reading, now: Now) -> Option<Timestamp> {
        self.open_after_answer = settings.open_after_answer;
        let items = items::items(view);
        let present: HashSet<&Key> = items.iter().map(|(key, _)| key).collect();
        let is_own = |key: &Key| matches!(key, Key::Summary | Key::LostPress | Key::Test);
        self.screen.withdraw(|shown| !is_own(&shown.key) && !present.contains(&shown.key)).await;

        let mut known = std::mem::take(&mut self.entries);
        let (mut timers, mut folded, mut has_folded_more) = (Vec::new(), Vec::new(), false);
        for (key, item) in &items {
            let status = if self.has_read || item.is_news_at_start(now) { Status::Due } else { Status::Announced };
            let mut entry = known.remove(key).unwrap_or_else(|| Entry { status, ..Entry::default() });
            self.follow_changes(key, item, &mut entry).await;
            let hold = self.hold_back(key, item, &mut entry, settings, now).await;
            if hold.is_none() && entry.status == Status::Due {
                entry.status = self.announce(key, item, entry.reminded, now).await;
                entry.announced_at = Some(now.to_utc());
                has_folded_more |= entry.status == Status::Folded;
            }
            if entry.status == Status::Folded {
                folded.push((item.project(), item.is_request()));
            }
            timers.extend(match (entry.status, hold) {
                (Status::Due, Some(Hold::Until(end))) => Some(end),
                _ => entry.reminder(item, settings),
            });
            self.entries.insert(key.clone(), entry);
        }
        self.summarise(&folded, has_folded_more, now).await;
        self.has_read = true;
        timers.into_iter().min()
    }

    /// Follow it with `reconcile`.
    pub async fn handle(&mut self, event: Event) {
        match event {
            Event::Pressed(handle, action) => self.press(&handle, &action).await,
            Event::Closed(handle) => drop(self.screen.forget(|shown| shown.handle == handle)),
            Event::ServiceStarted(service) => {
                self.screen.problem = None;
                self.retry_requests(&service);
            }
        }
    }

    pub async fn probe(&mut self) {
        self.screen.probe().await;
    }

    pub fn problem(&self) -> Option<String> {
        self.screen.problem.as_ref().map(ToString::to_string)
    }

    /// The person asked for it, so nothing holds it back.
    pub async fn test(&mut self) -> Result<()> {
        self.screen.show(&Key::Test, Banner::test(), Now::default()).await;
        self.screen.problem.clone().map_or(Ok(()), Err)
    }

    pub async fn withdraw_all(&mut self) {
        self.screen.withdraw(|_| true).await;
    }

    async fn follow_changes(&mut self, key: &Key, item: &Item<'_>, entry: &mut Entry) {
        let before = std::mem::replace(&mut entry.parts, item.parts());
        if before == entry.parts {
            return;
        }
        let has_grown = entry.parts.iter().any(|part| !before.contains(part));
        let is_all_new = entry.parts.iter().all(|part| !before.contains(part));
        let is_on_screen = self.screen.get(key).is_some();
        if item.is_request() && (is_all_new || (has_grown && !is_on_screen)) {
            // Someone new is blocked, and nothing on screen says so.
            *entry = Entry { parts: item.parts(), ..Entry::default() };
        } else if is_on_screen {
            let banner = self.banner(item).await;
            self.screen.update(key, banner).await;
        }
    }

    /// Applies the settings to the entry, and returns what keeps it from a banner.
    async fn hold_back(
        &mut self,
        key: &Key,
        item: &Item<'_>,
        entry: &mut Entry,
        settings: &Settings,
        now: Now,
    ) -> Option<Hold> {
        if !item.is_wanted(settings) {
            (entry.status, entry.announced_at) = (Status::Announced, None);
            self.screen.withdraw(|shown| shown.key == *key).await;
            return None;
        }
        if entry.reminder(item, settings).is_some_and(|due| due <= now) {
            (entry.status, entry.reminded) = (Status::Due, true);
        }
        let hold = item.hold(settings, now)?;
        if entry.status == Status::Folded || self.screen.get(key).is_some() {
            entry.status = Status::Due;
            self.screen.withdraw(|shown| shown.key == *key).await;
        }
        Some(hold)
    }

    async fn announce(&mut self, key: &Key, item: &Item<'_>, is_reminder: bool, now: Now) -> Status {
        let is_in_burst = |shown: &&Shown| now - shown.since < BURST && ![key, &Key::Summary].contains(&&shown.key);
        if item.may_fold() && self.screen.showing().iter().filter(is_in_burst).count() >= MOST_IN_A_BURST {
            self.screen.withdraw(|shown| shown.key == *key).await;
            return Status::Folded;
        }
        let banner = self.banner(item).await;
        let banner = if is_reminder { banner.as_reminder() } else { banner };
        if self.screen.show(key, banner, now).await { Status::Announced } else { Status::Missed }
    }

    async fn banner(&mut self, item: &Item<'_>) -> Banner {
        match item {
            Item::Requests(rows) => {
                let mut twins = Vec::new();
                for row in rows {
                    // Without its choices it has no buttons, and a click still opens it.
                    twins.push((*row, self.source.choices(&row.id).await.unwrap_or_default()));
                }
                Banner::request(&twins, B::ROOM)
            }
            Item::Turn(session) => Banner::finished(session, B::ROOM),
            Item::Notice(notice) => Banner::notice(notice, B::ROOM),
        }
    }

    /// The summary alerts once in a burst, and otherwise changes quietly.
    async fn summarise(&mut self, folded: &[(Option<&str>, bool)], has_folded_more: bool, now: Now) {
        if folded.is_empty() {
            self.screen.withdraw(|shown| shown.key == Key::Summary).await;
        } else if has_folded_more && self.screen.get(&Key::Summary).is_none_or(|shown| now - shown.since >= BURST) {
            self.screen.show(&Key::Summary, Banner::summary(folded, B::ROOM), now).await;
        } else {
            self.screen.update(&Key::Summary, Banner::summary(folded, B::ROOM)).await;
        }
    }

    fn retry_requests(&mut self, service: &str) {
        let lost = self.screen.forget(|shown| shown.handle.service != service);
        let was_lost = |key: &Key| lost.iter().any(|(lost, _)| lost == key);
        for (key, entry) in &mut self.entries {
            let is_unseen = match entry.status {
                Status::Missed => true,
                Status::Folded => was_lost(&Key::Summary),
                _ => was_lost(key),
            };
            if matches!(key, Key::Request(..)) && is_unseen && entry.retries < MOST_RETRIES {
                (entry.status, entry.retries) = (Status::Due, entry.retries + 1);
            }
        }
    }
}

impl Entry {
    /// When its one reminder is due, if that is still to come.
    fn reminder(&self, item: &Item<'_>, settings: &Settings) -> Option<Timestamp> {
        let is_left = !self.reminded && matches!(self.status, Status::Announced | Status::Folded);
        Some(self.announced_at.filter(|_| is_left)? + item.reminds_after(settings)?)
    }
}
