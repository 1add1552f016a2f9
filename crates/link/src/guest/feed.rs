//! Keeps a peer's mirror of this inbox current. All that it sends is read through the gate, as that peer.

use std::{collections::BTreeMap, convert::Infallible, time::Duration};

use iroh::endpoint::SendStream;
use sayso_inbox::{Target, fingerprint};
use sayso_model::{Caller, Error, InboxView, Outcome, Result, Session, State, Surface, Topic};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::Guest;
use crate::wire::{self, News, Thing};

/// Every tool call of every agent is a change. Those within this time share one reading.
const GATHER: Duration = Duration::from_millis(100);
const MOST_SESSIONS: u32 = 100;
const MIRRORED: &[Topic] = &[Topic::Requests, Topic::Sessions, Topic::Notices, Topic::Policies];

/// A digest of each thing, as the peer has it.
type Stock = BTreeMap<(Target, String), String>;

pub(super) async fn send(guest: &Guest, sender: &mut SendStream) -> Result<Infallible> {
    let context = &guest.context;
    let (mut changes, mut ties) = (context.inbox.subscribe(&Caller::app()), context.link.ties.subscribe());
    guest.caller(Surface::Remote).await?;
    let _present = context.link.contacts.with(&guest.id, |contact| contact.feeds.clone());
    context.publish(&[Topic::Links]);
    let mut sent = None;
    loop {
        let caller = guest.caller(Surface::Remote).await?;
        let mut update = Update { guest, caller: &caller, sender, before: sent.as_ref(), now: Stock::new() };
        update.send().await?;
        sent = Some(update.now);
        let has_something_to_see = caller.shares().is_none_or(|shares| !shares.is_empty());
        tokio::time::sleep(GATHER).await;
        tokio::select! {
            () = changes.until_any_of(MIRRORED), if has_something_to_see => {}
            _ = ties.changed() => {}
            _ = sender.stopped() => return Err(wire::lost(())),
        }
    }
}

struct Update<'a> {
    guest: &'a Guest,
    caller: &'a Caller,
    sender: &'a mut SendStream,
    before: Option<&'a Stock>,
    now: Stock,
}

impl Update<'_> {
    async fn send(&mut self) -> Result<()> {
        if self.caller.shares().is_none_or(|shares| !shares.is_empty()) {
            self.put_what_differs().await?;
        }
        for (target, id) in self.before.into_iter().flat_map(Stock::keys) {
            if !self.now.contains_key(&(*target, id.clone())) {
                self.write(News::Remove { target: *target, id: id.clone() }).await?;
            }
        }
        if self.before == Some(&self.now) { Ok(()) } else { self.write(News::Done).await }
    }

    async fn put_what_differs(&mut self) -> Result<()> {
        let InboxView { requests, your_turn, notices } = self.read("inbox.get", json!({})).await?;
        let sessions: Vec<Session> = self.read("session.list", json!({ "limit": MOST_SESSIONS })).await?;
        for session in sessions.into_iter().chain(your_turn) {
            let key = session.key.clone();
            if self.differs(Target::Session, &key, Some(&key), &session)? {
                self.put(Thing::Session(session.into()), Some(&key)).await?;
            }
        }
        for row in requests {
            if self.differs(Target::Request, &row.id, row.session_key.as_ref(), &row)? {
                let detail: sayso_model::RequestDetail = self.read("request.get", json!({ "id": row.id })).await?;
                if detail.request.row.state == State::Open {
                    self.put(Thing::Request(detail.into()), row.session_key.as_ref()).await?;
                }
            }
        }
        for notice in notices {
            if self.differs(Target::Notice, &notice.id, None, &notice)? {
                self.put(Thing::Notice(notice.into()), None).await?;
            }
        }
        Ok(())
    }

    fn level(&self, session_key: Option<&String>) -> Option<sayso_model::ShareLevel> {
        self.caller.shares()?.get(session_key?).copied()
    }

    /// Also takes it into the stock.
    fn differs(
        &mut self,
        target: Target,
        id: &str,
        session_key: Option<&String>,
        thing: &impl Serialize,
    ) -> Result<bool> {
        let (key, digest) =
            ((target, id.to_owned()), fingerprint([serde_json::to_vec(&(thing, self.level(session_key)))?]));
        let differs = self.before.and_then(|before| before.get(&key)) != Some(&digest);
        self.now.insert(key, digest);
        Ok(differs)
    }

    async fn read<T: DeserializeOwned>(&self, action: &str, args: Value) -> Result<T> {
        match self.guest.invoke(self.caller, action, args).await? {
            Outcome::Executed { result } => Ok(serde_json::from_value(result)?),
            _ => Err(Error::refused(format!("Its policy for Remote does not allow {action}"))),
        }
    }

    /// One thing that is too large must not keep the others from the peer.
    async fn put(&mut self, thing: Thing, session_key: Option<&String>) -> Result<()> {
        match self.write(News::Put { thing, share: self.level(session_key) }).await {
            Err(error) if error.code == sayso_model::ErrorCode::Invalid => tracing::warn!(%error, "not mirrored"),
            other => other?,
        }
        Ok(())
    }

    async fn write(&mut self, news: News) -> Result<()> {
        wire::write(self.sender, &Ok::<_, Error>(news)).await
    }
}
