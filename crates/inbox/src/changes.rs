//! Tells subscribers what to read again. Publish only after the commit: stored before told.

use sayso_model::{Caller, Change, Surface, Topic};
use tokio::sync::broadcast;

use crate::Inbox;

/// A subscriber that falls further behind than this is told to read everything.
const BACKLOG: usize = 1024;
/// Beyond this many in a batch, only their topics are told.
const MOST_IN_DETAIL: usize = 8;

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

    /// The next change and all that have piled up behind it, each once.
    pub async fn next_batch(&mut self) -> Vec<Change> {
        let mut batch = vec![self.next().await];
        for _ in 0..self.receiver.len() {
            match self.receiver.try_recv() {
                Ok(change) => batch.extend(self.is_in_scope(&change).then_some(change)),
                Err(broadcast::error::TryRecvError::Lagged(_)) => batch.push(Change::of(Topic::All)),
                Err(_) => break,
            }
        }
        condense(batch)
    }

    /// Returns once any of these has to be read again, and drops all that has piled up by then.
    pub async fn until_any_of(&mut self, topics: &[Topic]) {
        let matters = |change: &Change| change.topic == Topic::All || topics.contains(&change.topic);
        while !self.next_batch().await.iter().any(matters) {}
    }

    fn is_in_scope(&self, change: &Change) -> bool {
        match change.topic {
            Topic::Policies | Topic::Prompts => true,
            Topic::Voice => self.caller.surface == Surface::App,
            _ => self.caller.sees_session(change.session_key.as_deref()),
        }
    }
}

impl Inbox {
    pub fn subscribe(&self, caller: &Caller) -> Changes {
        Changes { receiver: self.0.changes.0.subscribe(), caller: caller.clone() }
    }

    /// For a feature's own background work. An action uses [`crate::Call::publish`].
    pub fn publish(&self, change: Change) {
        let _ = self.0.changes.0.send(change);
    }
}

fn condense(batch: Vec<Change>) -> Vec<Change> {
    let is_large = batch.len() > MOST_IN_DETAIL;
    let mut distinct = Vec::new();
    for change in batch {
        let change = if is_large { Change::of(change.topic) } else { change };
        if !distinct.contains(&change) {
            distinct.push(change);
        }
    }
    distinct
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_changes_keep_their_ids_and_a_flood_keeps_its_topics() {
        let request = |id: usize| Change { id: Some(id.to_string()), ..Change::of(Topic::Requests) };
        assert_eq!(condense([1, 2, 1].map(request).into()), [1, 2].map(request));

        let flood = (0..500).map(request).chain([Change::of(Topic::History)]).collect();
        assert_eq!(condense(flood), [Topic::Requests, Topic::History].map(Change::of));
    }
}
