//! A task for each target, so that one slow or failing service holds up no other.
//!
//! Invariant: a retry starts from the inbox as it is then, so nothing that was settled meanwhile is pushed.

use std::{collections::HashMap, time::Duration};

use sayso_attention::{Reading, Readings, sleep_until};
use sayso_http::Url;
use sayso_model::{Caller, Error, ErrorCode, Request, RequestRow, Result, Settings, State, Timestamp};
use sayso_store::Durability;
use serde_json::json;
use tokio_util::task::AbortOnDropHandle;

use super::{
    Message, Route, Target,
    failure::{Failure, Outlook},
    schedule::{self, Step},
};
use crate::{service::Context, stored::pushes};

const FIRST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(15 * 60);

#[derive(Default)]
pub struct Couriers {
    running: Vec<(Target, AbortOnDropHandle<()>)>,
    /// The inbox is followed only while there is someone to tell.
    readings: Option<Readings>,
}

impl Couriers {
    pub async fn follow(&mut self, context: &Context, settings: &Settings, site: &Url) -> Result<()> {
        let targets = Target::all(&context.store, settings, site).await?;
        let ended: Vec<_> = self.running.extract_if(.., |(target, _)| !targets.contains(target)).collect();
        if ended.into_iter().any(|(target, _)| target.device_id().is_none()) {
            // Another topic has been told nothing, and less detail must not leave Allow buttons that work.
            let mut transaction = context.store.begin(Durability::Process).await?;
            pushes::forget_all(&mut transaction, None).await?;
            transaction.commit().await?;
        }
        self.readings.take_if(|_| targets.is_empty());
        for target in targets {
            if self.running.iter().all(|(known, _)| *known != target) {
                context.phone.post.forget_problem(target.device_id());
                let readings = self.readings.get_or_insert_with(|| Reading::follow(context.inbox.clone())).clone();
                let courier =
                    Courier { context: context.clone(), target: target.clone(), summarised_at: None, pushed: None };
                self.running.push((target, AbortOnDropHandle::new(tokio::spawn(courier.run(readings)))));
            }
        }
        Ok(())
    }
}

struct Courier {
    context: Context,
    target: Target,
    summarised_at: Option<Timestamp>,
    /// Ahead of the database, so that a full disk does not make a phone ring twice.
    pushed: Option<HashMap<String, bool>>,
}

enum Next {
    AtOnce,
    OnChangeOr(Option<Timestamp>),
}

impl Courier {
    async fn run(mut self, mut readings: Readings) {
        let phone = self.context.phone.clone();
        // Now, while the person is likely here to unlock the keyring. A failure shows at the first push.
        match &self.target.route {
            Route::Web { .. } => drop(phone.post.vapid.load().await),
            Route::Ntfy { topic, .. } => drop(phone.post.ntfy_token.load(topic).await),
        }
        let mut pause = FIRST_PAUSE;
        loop {
            let reading = readings.borrow_and_update().clone();
            let problem = phone.post.problem(self.target.device_id());
            let mended = phone.post.mended.notified();
            let next = match reading {
                Some(reading) => self.step(&reading).await,
                None => Ok(Next::OnChangeOr(None)),
            };
            match &next {
                Ok(_) => pause = FIRST_PAUSE,
                Err(failure) => phone.post.note_problem(self.target.device_id(), &failure.error),
            }
            if phone.post.problem(self.target.device_id()) != problem {
                self.context.publish();
            }
            match next.map_err(|failure| failure.outlook) {
                Ok(Next::AtOnce) => {}
                Ok(Next::OnChangeOr(due)) => tokio::select! {
                    changed = readings.changed() => if changed.is_err() { return },
                    () = sleep_until(due) => {}
                },
                Err(outlook) => {
                    match outlook {
                        Outlook::TryAgain(Some(hint)) => tokio::time::sleep(pause.max(hint)).await,
                        _ => drop(tokio::time::timeout(pause, mended).await),
                    }
                    pause = (pause * 2).min(LONGEST_PAUSE);
                }
            }
        }
    }

    async fn step(&mut self, reading: &Reading) -> Result<Next, Failure> {
        let pushed = match &self.pushed {
            Some(pushed) => pushed.clone(),
            None => {
                let stored = pushes::of(self.context.store.reader(), self.target.device_id()).await;
                self.pushed.insert(stored.map_err(Error::from)?).clone()
            }
        };
        match schedule::next(reading, &pushed, self.summarised_at, chrono::Local::now().fixed_offset()) {
            Step::Wait(due) => return Ok(Next::OnChangeOr(due)),
            Step::Ask(row) => {
                let request = self.request(&row.id).await?;
                if request.row.state != State::Open {
                    return Ok(Next::OnChangeOr(None));
                }
                let message = Message::asking(&self.target, request)?;
                self.keep_tokens(&row.id, &message).await?;
                self.send(&message).await?;
                self.record(&[&row.id], Some(false)).await?;
            }
            Step::Summarise(rows) => {
                self.send(&Message::summary(&self.target, &rows)).await?;
                self.summarised_at = Some(sayso_model::now());
                self.record(&rows.iter().map(|row| row.id.as_str()).collect::<Vec<_>>(), Some(true)).await?;
            }
            Step::Withdraw(id) => {
                match self.request(id).await {
                    // History has let go of it during a long outage.
                    Err(error) if error.code == ErrorCode::NotFound => {}
                    request => self.tell_the_end(&request?.row).await?,
                }
                self.record(&[id], None).await?;
            }
            Step::Unfold(ids, were_the_last) => {
                if were_the_last {
                    self.send(&Message::end_of_summary(&self.target)).await?;
                }
                self.record(&ids, None).await?;
            }
        }
        Ok(Next::AtOnce)
    }

    async fn request(&self, id: &str) -> Result<Request> {
        self.context.inbox.call(&Caller::app(), "request.get", json!({ "id": id })).await
    }

    async fn tell_the_end(&self, row: &RequestRow) -> Result<(), Failure> {
        // The app has taken the notification down itself on the device that answered.
        let answerer = row.decided_by.as_ref().and_then(|actor| actor.detail.as_deref());
        if self.target.device_id().is_some() && answerer == Some(self.target.name()) {
            return Ok(());
        }
        self.send(&Message::settled(&self.target, row)).await
    }

    /// A message that will never be taken counts as sent.
    async fn send(&self, message: &Message) -> Result<(), Failure> {
        let sent = self.context.phone.post.send(&self.context.store, &self.target, message).await;
        sent.or_else(|failure| if failure.outlook == Outlook::Rejected { Ok(()) } else { Err(failure) })
    }

    async fn keep_tokens(&self, request_id: &str, message: &Message) -> Result<()> {
        let mut transaction = self.context.store.begin(Durability::Process).await?;
        for (hash, response) in &message.tokens {
            pushes::add_token(&mut transaction, hash, request_id, self.target.device_id(), response).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// `folded` is `None` once the target has been told the end.
    async fn record(&mut self, request_ids: &[&str], folded: Option<bool>) -> Result<()> {
        let pushed = self.pushed.get_or_insert_default();
        for id in request_ids {
            match folded {
                Some(folded) => pushed.insert((*id).to_owned(), folded),
                None => pushed.remove(*id),
            };
        }
        let mut transaction = self.context.store.begin(Durability::Process).await?;
        for id in request_ids {
            pushes::forget(&mut transaction, id, self.target.device_id()).await?;
            match folded {
                Some(folded) => pushes::note(&mut transaction, id, self.target.device_id(), folded).await?,
                None => pushes::forget_tokens(&mut transaction, id, self.target.device_id()).await?,
            }
        }
        Ok(transaction.commit().await?)
    }
}
