//! Follows the shared sessions for what waits, what was answered, and when a share ends.

use std::{collections::HashMap, time::Duration};

use sayso_inbox::fingerprint;
use sayso_model::{
    Actor, Caller, ErrorCode, Kind, Request, RequestRow, Result, Session, SessionStatus, State, Timestamp, Topic, now,
    redaction::redact,
};
use sayso_store::{Durability, requests};
use serde_json::json;

use super::{answered, end, letter, tell_owner};
use crate::{
    service::Context,
    stored::{
        outbox, peers,
        shares::{self, Share},
    },
    wire::{Activity, Answerer},
};

const GATHER: Duration = Duration::from_millis(100);

pub async fn follow(context: Context) {
    let (mut changes, mut ties) = (context.inbox.subscribe(&Caller::app()), context.link.ties.subscribe());
    let mut observer = Observer { context, waiting: HashMap::new() };
    loop {
        let first_end = observer.review().await.unwrap_or_else(|error| {
            tracing::warn!(%error, "could not follow the shared sessions");
            Some(now() + chrono::TimeDelta::minutes(1))
        });
        tokio::time::sleep(GATHER).await;
        tokio::select! {
            () = changes.until_any_of(&[Topic::Requests, Topic::Sessions]), if first_end.is_some() => {}
            _ = ties.changed() => {}
            () = sayso_attention::sleep_until(first_end) => {}
        }
    }
}

struct Observer {
    context: Context,
    /// The ids of the open requests that have been told of, by session and friend.
    waiting: HashMap<(String, String), Vec<String>>,
}

impl Observer {
    /// Gives the time at which the first share expires.
    async fn review(&mut self) -> Result<Option<Timestamp>> {
        let all = shares::all(self.context.store.reader()).await?;
        let key = |share: &Share| (share.session_key.clone(), share.friend_id.clone());
        self.waiting.retain(|known, _| all.iter().any(|share| key(share) == *known));
        for share in &all {
            let answered =
                requests::answered_after(self.context.store.reader(), &share.session_key, share.told_until).await?;
            for row in answered.iter().filter(|row| row.decided_at < Some(share.expires_at)) {
                let (summary, was_rejected) = (redact(&row.summary).value, row.state == State::Rejected);
                self.tell(share, row, Activity::Answered { summary, by: answerer(row, share), was_rejected }).await?;
            }
            if share.expires_at <= now() || self.has_ended(&share.session_key).await? {
                self.end(share).await?;
            } else {
                let open =
                    self.tell_what_waits(share, self.waiting.get(&key(share)).map_or(&[], Vec::as_slice)).await?;
                self.waiting.insert(key(share), open);
            }
        }
        Ok(all.iter().map(|share| share.expires_at).min())
    }

    async fn read<T: serde::de::DeserializeOwned>(&self, action: &str, args: serde_json::Value) -> Result<T> {
        self.context.inbox.call(&Caller::app(), action, args).await
    }

    async fn has_ended(&self, key: &str) -> Result<bool> {
        match self.read::<Session>("session.get", json!({ "session_id": key })).await {
            Err(error) if error.code == ErrorCode::NotFound => Ok(true),
            session => Ok(session?.status == SessionStatus::Ended),
        }
    }

    async fn end(&self, share: &Share) -> Result<()> {
        let mut transaction = self.context.store.begin(Durability::Disk).await?;
        end(&mut transaction, share).await?;
        let friend = peers::get(&mut *transaction, &share.friend_id).await?;
        self.context.commit(transaction).await?;
        match friend {
            Some(friend) => self.context.inbox.withdraw_proposals_of(&friend.as_requester(), "The share ended.").await,
            None => Ok(()),
        }
    }

    /// Gives the ids that are open now.
    async fn tell_what_waits(&self, share: &Share, before: &[String]) -> Result<Vec<String>> {
        let mut open: Vec<Request> = self.read("request.list", json!({ "session_id": share.session_key })).await?;
        open.retain(|request| request.row.kind != Kind::Approval && !request.row.judging);
        // One that the friend can answer is in their inbox itself.
        for request in open.iter().filter(|request| request.kept_from_friend(share.level).is_some()) {
            if !before.contains(&request.row.id) {
                self.tell(share, &request.row, Activity::Waiting { summary: redact(&request.row.summary).value })
                    .await?;
            }
        }
        Ok(open.into_iter().map(|request| request.row.id).collect())
    }

    /// The letter's id follows from what it tells, so that telling it again after a restart doubles nothing.
    async fn tell(&self, share: &Share, row: &RequestRow, activity: Activity) -> Result<()> {
        let mut transaction = self.context.store.begin(Durability::Process).await?;
        if !shares::all(&mut *transaction).await?.iter().any(|one| one.is_for(&share.session_key, &share.friend_id)) {
            return Ok(());
        }
        if let Activity::Answered { by: Answerer::You, was_rejected, .. } = activity {
            let title = answered(Some(&share.friend_name), was_rejected, &row.summary);
            tell_owner(&mut transaction, share, &title, Some(&row.id)).await?;
        }
        if let Some(decided_at) = row.decided_at {
            shares::note_told(&mut transaction, share, decided_at).await?;
        }
        let id = fingerprint([row.id.as_str(), if row.state == State::Open { "open" } else { "settled" }]);
        outbox::add(&mut transaction, &share.friend_id, &id, &letter(share, activity)).await?;
        self.context.commit(transaction).await
    }
}

fn answerer(row: &RequestRow, share: &Share) -> Answerer {
    match &row.decided_by {
        Some(Actor { peer: Some(peer), .. }) if peer.id == share.friend_id => Answerer::You,
        Some(Actor { peer: Some(peer), detail: Some(name), .. }) if peer.is_friend => Answerer::Friend(name.clone()),
        _ => Answerer::Owner,
    }
}
