//! Waiting for a request's fate, without polling.

use std::{collections::HashMap, sync::Mutex};

use sayso_model::{Actor, ActorKind, CancelReason, Error, HookOutput, Request, RequestRow, Response, Result, State};
use tokio::sync::{oneshot, watch};

use super::{lifecycle::Decision, secrets};
use crate::{Inbox, lock, sessions::steering::Message};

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
    inbox: Inbox,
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

    async fn reply(&self, request: &Request) -> Result<Option<HookOutput>> {
        let (Some(agent), Some(response)) = (&request.row.agent, &request.response) else { return Ok(None) };
        // It was given up on while the hook was away, and the person has been told so.
        if request.row.state == State::Failed {
            return Ok(None);
        }
        let agent = self.inbox.agent(agent)?;
        if let Some(mode) = agent.promised_mode(response) {
            self.inbox.expect_mode(&request.row, mode).await;
        }
        match self.unmasked(response) {
            Ok(response) => Ok(agent.reply(request, &response)),
            Err(error) => self.inbox.record_undelivered(&request.row, error).await.map(|()| None),
        }
    }

    /// The requester has gone without its answer.
    pub async fn abandon(self) -> Result<()> {
        let (inbox, id) = (self.inbox.clone(), self.id.clone());
        drop(self);
        inbox.until_stored(|| inbox.give_up_on(&id)).await
    }
}

/// A hook that is waiting. Dropping it decides nothing, as when the core stops and the hook will come back.
pub struct Wait(Awaited);

enum Awaited {
    Decision { listener: Listener, settled: Option<Box<Request>> },
    Message { arrival: oneshot::Receiver<Message>, delivered: Option<oneshot::Sender<Result<()>>> },
}

impl Wait {
    pub(crate) fn for_decision(listener: Listener, settled: Option<Request>) -> Self {
        Self(Awaited::Decision { listener, settled: settled.map(Box::new) })
    }

    pub(crate) fn for_message(arrival: oneshot::Receiver<Message>) -> Self {
        Self(Awaited::Message { arrival, delivered: None })
    }

    /// Whether [`Self::output`] is there already.
    pub fn is_settled(&self) -> bool {
        matches!(self.0, Awaited::Decision { settled: Some(_), .. })
    }

    /// What the hook should print. `None` releases it without a word.
    pub async fn output(&mut self) -> Result<Option<HookOutput>> {
        match &mut self.0 {
            Awaited::Decision { listener, settled } => {
                let request = match settled {
                    Some(request) => request,
                    None => settled.insert(Box::new(listener.until_settled().await?)),
                };
                listener.reply(request).await
            }
            Awaited::Message { arrival, delivered } => Ok(arrival.await.ok().map(|message| {
                *delivered = Some(message.delivered);
                message.output
            })),
        }
    }

    /// The hook has printed the output.
    pub async fn delivered(self) -> Result<()> {
        match self.0 {
            Awaited::Decision { listener, settled: Some(request) } => {
                listener.inbox.record_delivery(&request.row).await
            }
            Awaited::Message { delivered: Some(delivered), .. } => {
                let _ = delivered.send(Ok(()));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// The agent would not take the output.
    pub async fn undelivered(self, cause: Error) -> Result<()> {
        match self.0 {
            Awaited::Decision { listener, settled: Some(request) } => {
                listener.inbox.record_undelivered(&request.row, cause).await
            }
            Awaited::Message { delivered: Some(delivered), .. } => {
                let _ = delivered.send(Err(cause));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// The hook has gone before it printed anything.
    pub async fn hung_up(self) -> Result<()> {
        match self.0 {
            Awaited::Decision { listener, .. } => listener.abandon().await,
            Awaited::Message { .. } => Ok(()),
        }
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
