//! Which devices are connected now, so that revoking one can cut it off.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, Weak},
};

use sayso_model::lock;
use tokio_util::sync::CancellationToken;

#[derive(Default)]
pub struct Presence(Mutex<HashMap<String, Weak<CancellationToken>>>);

impl Presence {
    /// The device counts as connected while this is held. It fires when the device is revoked.
    pub fn enter(&self, device_id: &str) -> Arc<CancellationToken> {
        let mut present = lock(&self.0);
        let token = present.get(device_id).and_then(Weak::upgrade).unwrap_or_default();
        present.insert(device_id.to_owned(), Arc::downgrade(&token));
        token
    }

    pub fn has(&self, device_id: &str) -> bool {
        lock(&self.0).get(device_id).is_some_and(|token| token.strong_count() > 0)
    }

    pub fn cut_off(&self, device_id: &str) {
        if let Some(token) = lock(&self.0).remove(device_id).as_ref().and_then(Weak::upgrade) {
            token.cancel();
        }
    }
}
