//! The transitions of a request.
//!
//! Invariant: a request leaves `open` once and never returns. Clicks, grants, deadlines and disconnects all race
//! through one conditional statement, which commits together with its line of history before anyone is told.

use sayso_model::{
    Actor, ActorKind, CancelReason, Change, Error, Event, Kind, NoticeKind, Request, RequestRow, Response, Result,
    State, Topic, limits,
};
use sayso_store::{Durability, Transaction, history, requests};
use serde_json::{Value, json};

use crate::{Inbox, notices};

pub(crate) struct Decision {
    state: State,
    cancel_reason: Option<CancelReason>,
    pub response: Option<Response>,
    /// What the agent gets, where `response` is masked.
    pub unmasked: Option<Response>,
    pub actor: Actor,
    why: Option<String>,
}

impl Decision {
    pub fn respond(response: Response, actor: Actor, why: Option<String>) -> Self {
        let (state, cancel_reason) = match response {
            Response::Approve { .. } | Response::Answer { .. } => (State::Approved, None),
            Response::Reject { .. } | Response::RequestChanges { .. } => (State::Rejected, None),
            Response::HandBack => (State::Canceled, Some(CancelReason::HandedBack)),
        };
        Self { state, cancel_reason, response: Some(response), unmasked: None, actor, why }
    }

    pub fn cancel(reason: CancelReason, actor: Actor, why: &str) -> Self {
        Self {
            state: State::Canceled,
            cancel_reason: Some(reason),
            response: None,
            unmasked: None,
            actor,
            why: Some(why.to_owned()),
        }
    }

    fn durability(&self) -> Durability {
        if self.actor.kind == ActorKind::Person { Durability::Disk } else { Durability::Process }
    }
}

impl Inbox {
    /// Stores a request as open, and then announces it.
    pub(crate) async fn admit(&self, request: &Request) -> Result<()> {
        let row = &request.row;
        let mut transaction = self.store().begin(Durability::Process).await?;
        let (in_all, in_session) = requests::count_open(&mut *transaction, row.session_key.as_deref()).await?;
        if in_all >= limits::OPEN_REQUESTS {
            return Err(Error::failed(format!("The inbox is at its limit of {} open requests", limits::OPEN_REQUESTS)));
        }
        if in_session >= limits::OPEN_REQUESTS_PER_SESSION {
            let limit = limits::OPEN_REQUESTS_PER_SESSION;
            return Err(Error::failed(format!("The session is at its limit of {limit} open requests")));
        }
        write_arrival(&mut transaction, request).await?;
        transaction.commit().await?;
        tracing::info!(id = row.id, kind = %row.kind, about = %row.subject_kind, "request opened");
        self.announce(row);
        self.enforce_deadline(row);
        Ok(())
    }

    /// True for the one decision that wins.
    pub(crate) async fn settle(&self, request: &Request, decision: &Decision) -> Result<bool> {
        let transaction = self.begin_decision(decision).await?;
        self.settle_in(transaction, request, decision).await
    }

    pub(crate) async fn begin_decision(&self, decision: &Decision) -> Result<Transaction> {
        Ok(self.store().begin(decision.durability()).await?)
    }

    /// As [`Self::settle`]. What the transaction already holds is committed only if the decision wins.
    pub(crate) async fn settle_in(
        &self,
        mut transaction: Transaction,
        request: &Request,
        decision: &Decision,
    ) -> Result<bool> {
        if !write_decision(&mut transaction, request, decision).await? {
            return Ok(false);
        }
        self.0.waiters.hold_unmasked(&request.row.id, decision.unmasked.clone());
        transaction.commit().await?;
        tracing::info!(id = request.row.id, state = %decision.state, by = %decision.actor.kind, "request settled");
        self.announce(&request.row);
        self.publish(Change::of(Topic::History));
        Ok(true)
    }

    /// Takes an approved request to `executed` or `failed`. False if it is not approved, or no longer.
    pub(crate) async fn conclude(
        &self,
        row: &RequestRow,
        outcome: Result<Option<Value>>,
        actor: &Actor,
    ) -> Result<bool> {
        self.conclude_from(State::Approved, row, outcome, actor).await
    }

    pub(super) async fn conclude_from(
        &self,
        decided: State,
        row: &RequestRow,
        outcome: Result<Option<Value>>,
        actor: &Actor,
    ) -> Result<bool> {
        let (state, event, result, note) = match outcome {
            Ok(result) => (State::Executed, Event::Executed, result, None),
            Err(error) => (State::Failed, Event::Failed, Some(json!({ "error": error })), Some(error.message)),
        };
        let durability = if row.kind == Kind::Approval { Durability::Disk } else { Durability::Process };
        let mut transaction = self.store().begin(durability).await?;
        if !requests::conclude(&mut transaction, &row.id, decided, state, result.as_ref()).await? {
            return Ok(false);
        }
        history::append(&mut transaction, &entry(row, event, actor, note.as_deref())).await?;
        transaction.commit().await?;
        self.announce(row);
        self.publish(Change::of(Topic::History));
        Ok(true)
    }

    /// Records that the response reached whoever asked, which is all that a question or a plan needs.
    pub(crate) async fn record_delivery(&self, row: &RequestRow) -> Result<()> {
        let mut transaction = self.store().begin(Durability::Process).await?;
        if !requests::mark_delivered(&mut transaction, &row.id, sayso_model::now()).await? {
            return Ok(());
        }
        history::append(&mut transaction, &entry(row, Event::Delivered, &Actor::SYSTEM, None)).await?;
        if row.kind == Kind::UserAction
            && requests::conclude(&mut transaction, &row.id, State::Approved, State::Executed, None).await?
        {
            history::append(&mut transaction, &entry(row, Event::Executed, &Actor::SYSTEM, None)).await?;
        }
        transaction.commit().await?;
        self.announce(row);
        Ok(())
    }

    /// Adds to the record something that did not go as decided, and tells the person.
    pub(crate) async fn warn_about(&self, row: &RequestRow, title: &str, explanation: &str) -> Result<()> {
        let note = format!("{title}. {explanation}");
        let mut transaction = self.store().begin(Durability::Process).await?;
        history::append(&mut transaction, &entry(row, Event::Remarked, &Actor::SYSTEM, Some(&note))).await?;
        transaction.commit().await?;
        self.announce(row);
        let notice = notices::notice(NoticeKind::Warning, title, Some(explanation));
        self.post(notices::about_request(notice, row)).await
    }

    /// What the loser of a race is told.
    pub(crate) async fn already_decided(&self, id: &str) -> Error {
        self.request(id).await.map_or_else(|error| error, |request| request.row.too_late())
    }

    pub(crate) fn announce(&self, row: &RequestRow) {
        self.0.waiters.wake(&row.id);
        self.publish(Change { topic: Topic::Requests, id: Some(row.id.clone()), session_key: row.session_key.clone() });
        if let Some(key) = &row.session_key {
            self.publish_session(key);
        }
    }
}

pub(crate) async fn write_arrival(transaction: &mut Transaction, request: &Request) -> Result<()> {
    let requester = request.body.requester.as_ref().map_or(Actor::AGENT, Actor::from);
    requests::insert(transaction, request).await?;
    Ok(history::append(transaction, &entry(&request.row, Event::Opened, &requester, None)).await?)
}

async fn write_decision(transaction: &mut Transaction, request: &Request, decision: &Decision) -> Result<bool> {
    let row = &request.row;
    let event = match decision.state {
        State::Approved => Event::Approved,
        State::Rejected => Event::Rejected,
        _ => Event::Canceled,
    };
    let entry = entry(row, event, &decision.actor, decision.why.as_deref());
    let settlement = requests::Settlement {
        state: decision.state,
        cancel_reason: decision.cancel_reason,
        response: decision.response.as_ref(),
        actor: &decision.actor,
        at: entry.at,
    };
    if !requests::settle(transaction, &row.id, &settlement).await? {
        return Ok(false);
    }
    let description = request.body.subject.describe(None);
    let context = [&row.project, &row.branch, &row.session_title, &request.body.tool];
    let searchable: Vec<&str> =
        [&description, &row.asker].into_iter().chain(context.into_iter().flatten()).map(String::as_str).collect();
    let edited = decision.response.as_ref().and_then(Response::edited_command);
    let summary = edited.map_or_else(|| row.summary.clone(), super::draft::summarise);
    history::append_listed(transaction, &entry, &summary, &searchable).await?;
    Ok(true)
}

fn entry<'a>(row: &'a RequestRow, event: Event, actor: &'a Actor, note: Option<&'a str>) -> history::NewEntry<'a> {
    let (request_id, action) = (Some(row.id.as_str()), row.action.as_deref());
    history::NewEntry { at: sayso_model::now(), event, actor, note, request_id, action }
}
