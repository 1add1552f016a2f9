//! How things stand with each peer at this moment.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use sayso_model::lock;
use tokio::sync::Notify;

use crate::conversation::Conversation;

#[derive(Default)]
pub struct Contacts(Mutex<HashMap<String, Contact>>);

#[derive(Default)]
pub struct Contact {
    pub conversation: Option<Conversation>,
    /// Why the last conversation ended or did not begin.
    pub problem: Option<String>,
    /// Tells its line to look at the outbox, or to dial now.
    pub wake: Arc<Notify>,
    /// Each feed to that peer holds a clone.
    pub feeds: Arc<()>,
}

impl Contact {
    pub fn is_connected(&self) -> bool {
        self.conversation.is_some() || Arc::strong_count(&self.feeds) > 1
    }
}

impl Contacts {
    /// Only for a stored peer, so that strangers leave nothing behind.
    pub fn with<T>(&self, id: &str, use_it: impl FnOnce(&mut Contact) -> T) -> T {
        use_it(lock(&self.0).entry(id.to_owned()).or_default())
    }

    pub fn keep_only(&self, is_kept: impl Fn(&str) -> bool) {
        lock(&self.0).retain(|id, _| is_kept(id));
    }

    /// The peer has dialled in, so it is up, and a connection to an earlier run of it is dead.
    pub fn heard_from(&self, id: &str, run: &str) {
        self.with(id, |contact| {
            contact.conversation.iter().filter(|open| open.run != run).for_each(Conversation::hang_up);
            contact.wake.notify_one();
        });
    }
}
