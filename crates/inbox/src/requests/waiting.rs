//! Waiting for a request's fate, without polling.

use std::{collections::HashMap, sync::Mutex};

use sayso_model::{Actor, ActorKind, CancelReason, Error, Request, RequestRow, Response, Result, State, lock};
use tokio::sync::watch;

use super::{lifecycle::Decision, secrets};
use crate::Inbox;

#[derive(Default)]
pub(crate) struct Waiters(Mutex<HashMap<String, Waiting>>);

#[derive(Default)]
struct Waiting {
    changed: watch::Sender<()>,
    listeners: usize,
    requesters: usize,
    unmasked: Option<Response>,
    is_turned_away: bool,
}

impl Waiters {
    pub fn wake(&self, id: &str) {
        if let Some(waiting) = lock(&self.0).get(id) {
            waiting.changed.send_replace(());
        }
    }

    pub(super) fn turn_away(&self, id: &str) {
        if let Some(waiting) = lock(&self.0).get_mut(id) {
            waiting.is_turned_away = true;
            waiting.changed.send_replace(());
        }
    }

    /// It is forgotten with the last listener.
    pub fn hold_unmasked(&self, id: &str, response: Option<Response>) {
        if let Some(waiting) = lock(&self.0).get_mut(id) {
            waiting.unmasked = response;
        }
    }

    pub fn has_requester(&self, id: &str) -> bool {
        lock(&self.0).get(id).is_some_and(|waiting| waiting.requesters > 0)
    }
}

/// Hears of each change to one request.
pub(crate) struct Listener {
    pub(super) inbox: Inbox,
    id: String,
    changed: watch::Receiver<()>,
    /// The answer is to be delivered through this listener.
    is_requester: bool,
}

impl Drop for Listener {
    fn drop(&mut self) {
        let mut waiters = lock(&self.inbox.0.waiters.0);
        if let Some(waiting) = waiters.get_mut(&self.id) {
            waiting.listeners -= 1;
            waiting.requesters -= usize::from(self.is_requester);
            if waiting.listeners == 0 {
                waiters.remove(&self.id);
            }
        }
    }
}

impl Listener {
    pub async fn until(&mut self, is_done: impl Fn(&RequestRow) -> bool) -> Result<Request> {
        loop {
            let request = self.inbox.request(&self.id).await?;
            if is_done(&request.row) {
                return Ok(request);
            }
            if lock(&self.inbox.0.waiters.0).get(&self.id).is_some_and(|waiting| waiting.is_turned_away) {
                return Err(Error::unavailable("Its time ran out"));
            }
            if self.inbox.0.closing.run_until_cancelled(self.changed.changed()).await.is_none() {
                return Err(Error::unavailable("The inbox is closing"));
            }
        }
    }

    pub async fn until_settled(&mut self) -> Result<Request> {
        self.until(|row| row.state != State::Open).await
    }

    /// The response as the person gave it.
    pub fn unmasked(&self, stored: &Response) -> Result<Response> {
        if !secrets::is_masked(stored) {
            return Ok(stored.clone());
        }
        let held = lock(&self.inbox.0.waiters.0).get(&self.id).and_then(|waiting| waiting.unmasked.clone());
        held.ok_or_else(|| Error::unavailable("It held a secret, which Sayso does not keep through a restart"))
    }

    /// The requester has gone without its answer.
    pub async fn abandon(self) -> Result<()> {
        let (inbox, id) = (self.inbox.clone(), self.id.clone());
        drop(self);
        inbox.until_stored(|| inbox.give_up_on(&id)).await
    }
}

impl Inbox {
    pub(crate) fn listen(&self, id: &str) -> Listener {
        self.add_listener(id, false)
    }

    pub(crate) fn listen_as_requester(&self, id: &str) -> Listener {
        self.add_listener(id, true)
    }

    fn add_listener(&self, id: &str, is_requester: bool) -> Listener {
        let mut waiters = lock(&self.0.waiters.0);
        let waiting = waiters.entry(id.to_owned()).or_default();
        waiting.listeners += 1;
        waiting.requesters += usize::from(is_requester);
        Listener { inbox: self.clone(), id: id.to_owned(), changed: waiting.changed.subscribe(), is_requester }
    }

    /// Unless a requester waits for it, an open request is withdrawn, and an answer has failed to arrive.
    pub(super) async fn give_up_on(&self, id: &str) -> Result<()> {
        if self.0.waiters.has_requester(id) {
            return Ok(());
        }
        let gone = Decision::cancel(CancelReason::Withdrawn, Actor::SYSTEM, "Whoever asked stopped waiting.");
        if self.settle(&self.request(id).await?, &gone).await? {
            return Ok(());
        }
        let Request { row, delivered_at, .. } = self.request(id).await?;
        let undelivered = Error::unavailable("The answer could not be delivered: whoever asked had stopped waiting");
        if delivered_at.is_none()
            && self.conclude(&row, Err(undelivered), &Actor::SYSTEM).await?
            && row.decided_by.as_ref().is_some_and(|actor| actor.kind == ActorKind::Person)
        {
            let explanation = format!("{} had stopped waiting. Look at its terminal: {}", row.asker, row.summary);
            self.warn_about(&row, "Your answer did not arrive", &explanation).await?;
        }
        Ok(())
    }
}
