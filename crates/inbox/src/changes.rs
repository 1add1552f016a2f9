//! Tells subscribers what to read again. Publish only after the commit: stored before told.

use sayso_model::{Caller, Change, Topic};
use tokio::sync::broadcast;

use crate::Inbox;

/// A subscriber that falls further behind than this is told to read everything.
const BACKLOG: usize = 1024;

pub(crate) struct Publisher(broadcast::Sender<Change>);

impl Default for Publisher {
    fn default() -> Self {
        Self(broadcast::Sender::new(BACKLOG))
    }
}

pub struct Changes {
    receiver: broadcast::Receiver<Change>,
    caller: Caller,
}

impl Changes {
    /// The next change within the caller's scope.
    pub async fn next(&mut self) -> Change {
        loop {
            match self.receiver.recv().await {
                Ok(change) if self.is_in_scope(&change) => return change,
                Ok(_) => {}
                Err(broadcast::error::RecvError::Lagged(_)) => return Change::of(Topic::All),
                Err(broadcast::error::RecvError::Closed) => std::future::pending().await,
            }
        }
    }

    fn is_in_scope(&self, change: &Change) -> bool {
        matches!(change.topic, Topic::Policies | Topic::Prompts)
            || self.caller.sees_session(change.session_key.as_deref())
    }
}

impl Inbox {
    pub fn subscribe(&self, caller: &Caller) -> Changes {
        Changes { receiver: self.0.changes.0.subscribe(), caller: caller.clone() }
    }

    pub(crate) fn publish(&self, change: Change) {
        let _ = self.0.changes.0.send(change);
    }
}
