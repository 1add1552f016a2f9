//! The banners that are on screen, and those that just were.

use std::collections::VecDeque;

use sayso_attention::{
    banner::Banner,
    items::{Key, Now},
};
use sayso_model::Error;

use crate::backend::{Backend, Handle};

/// Banners that have left the screen are remembered for a while, since a press may still be on its way.
const MOST_REMEMBERED: usize = 100;

pub struct Shown {
    pub key: Key,
    pub handle: Handle,
    pub banner: Banner,
    pub since: Now,
}

pub struct Screen<B> {
    backend: B,
    showing: Vec<Shown>,
    gone: VecDeque<Shown>,
    /// How the last attempt to reach the service failed.
    pub problem: Option<Error>,
}

impl<B: Backend> Screen<B> {
    pub fn new(backend: B) -> Self {
        Self { backend, showing: Vec::new(), gone: VecDeque::new(), problem: None }
    }

    pub async fn probe(&mut self) {
        self.problem = self.backend.probe().await.err();
    }

    pub fn showing(&self) -> &[Shown] {
        &self.showing
    }

    pub fn get(&self, key: &Key) -> Option<&Shown> {
        self.showing.iter().find(|shown| shown.key == *key)
    }

    /// On screen or recently so.
    pub fn banner_of(&self, handle: &Handle) -> Option<&Banner> {
        self.showing.iter().chain(&self.gone).find(|shown| shown.handle == *handle).map(|shown| &shown.banner)
    }

    /// Shows it as new, in place of any with this key. False if the service could not be reached.
    pub async fn show(&mut self, key: &Key, banner: Banner, now: Now) -> bool {
        self.withdraw(|shown| shown.key == *key).await;
        let shown = self.backend.show(&banner).await;
        self.problem = shown.as_ref().err().cloned();
        shown.map(|handle| self.showing.push(Shown { key: key.clone(), handle, banner, since: now })).is_ok()
    }

    /// Quietly changes the banner with this key, if it is on screen.
    pub async fn update(&mut self, key: &Key, banner: Banner) {
        let Some(shown) = self.showing.iter_mut().find(|shown| shown.key == *key && shown.banner != banner) else {
            return;
        };
        match self.backend.replace(&shown.handle, &banner).await {
            Ok(handle) => (shown.handle, shown.banner) = (handle, banner),
            Err(error) => tracing::warn!(%error, "could not update a notification"),
        }
    }

    /// Notes that banners have left the screen, and returns them.
    pub fn forget(&mut self, which: impl Fn(&Shown) -> bool) -> Vec<(Key, Handle)> {
        let mut left = Vec::new();
        for shown in self.showing.extract_if(.., |shown| which(shown)) {
            left.push((shown.key.clone(), shown.handle.clone()));
            self.gone.push_front(shown);
        }
        self.gone.truncate(MOST_REMEMBERED);
        left
    }

    pub async fn withdraw(&mut self, which: impl Fn(&Shown) -> bool) {
        for (_, handle) in self.forget(which) {
            if let Err(error) = self.backend.withdraw(&handle).await {
                tracing::debug!(%error, "could not withdraw a notification");
            }
        }
    }
}
