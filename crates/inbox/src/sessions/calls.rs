//! Matches an agent's reports about tool calls to requests, which arrive without the call's id.
//!
//! Where identical calls run side by side there is no telling which one a request is about, and nothing is guessed.

use sayso_model::{Actor, CancelReason, Error, Kind, Request, Response, Result, State, text};
use sayso_store::{Durability, requests};

use crate::{Inbox, agent::ToolCall, fingerprint, requests::lifecycle::Decision};

const MOST_REMEMBERED: usize = 2_000;
const LONGEST_ERROR: usize = 2_000;
const ANSWERED_THERE: &str = "The agent went on, so it was answered in the terminal.";

/// Calls that have started and that no request has claimed.
#[derive(Default)]
pub(super) struct StartedCalls(Vec<Started>);

struct Started {
    id: String,
    signature: String,
}

fn signature(call: &ToolCall, subagent: Option<&str>) -> String {
    let mut input = call.input.clone();
    input.sort_all_objects();
    fingerprint([subagent.unwrap_or_default(), &call.tool, &input.to_string()])
}

impl StartedCalls {
    pub fn start(&mut self, call: &ToolCall, subagent: Option<&str>) {
        let Some(id) = call.id.clone() else { return };
        self.0.retain(|started| started.id != id);
        if self.0.len() >= MOST_REMEMBERED {
            self.0.remove(0);
        }
        self.0.push(Started { id, signature: signature(call, subagent) });
    }

    /// The id of the one started call that this ask is about.
    pub fn claim(&mut self, call: &ToolCall, subagent: Option<&str>) -> Option<String> {
        if self.0.is_empty() {
            return None;
        }
        let wanted = signature(call, subagent);
        let twins: Vec<usize> = (0..self.0.len()).filter(|index| self.0[*index].signature == wanted).collect();
        let [only] = twins[..] else { return None };
        Some(self.0.remove(only).id)
    }

    /// Forgets the call. True if no request had claimed it: it never asked, or there is no telling which request is its.
    pub fn end(&mut self, call: &ToolCall) -> bool {
        let position = self.0.iter().position(|started| Some(&started.id) == call.id.as_ref());
        position.map(|position| self.0.remove(position)).is_some()
    }

    /// An interrupted call reports no end, and would be taken for the twin of its retry.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// The input of a question or a plan changes once it is answered, so for those the tool has to do.
fn looks_like(request: &Request, call: &ToolCall, subagent: Option<&str>) -> bool {
    request.body.tool.as_ref() == Some(&call.tool)
        && request.body.subagent_id.as_deref() == subagent
        && (request.row.kind == Kind::UserAction || request.body.input == call.input || ran_as_edited(request, call))
}

fn ran_as_edited(request: &Request, call: &ToolCall) -> bool {
    let Some(edited) = request.response.as_ref().and_then(Response::edited_command) else { return false };
    call.input.as_object().is_some_and(|input| input.values().any(|value| value.as_str() == Some(edited)))
}

impl Inbox {
    pub(super) async fn call_ended(
        &self,
        key: &str,
        call: &ToolCall,
        subagent: Option<&str>,
        error: Option<String>,
    ) -> Result<()> {
        let Some(mut request) = self.request_behind(key, call, subagent).await? else { return Ok(()) };
        if request.row.state == State::Open {
            let elsewhere = Decision::cancel(CancelReason::AnsweredElsewhere, Actor::AGENT, ANSWERED_THERE);
            if self.settle(&request, &elsewhere).await? {
                return Ok(());
            }
            request = self.request(&request.row.id).await?;
        }
        let row = &request.row;
        if matches!(request.response, Some(Response::Reject { .. } | Response::RequestChanges { .. })) {
            let explanation = format!("You denied it here, but {} had already gone ahead: {}", row.asker, row.summary);
            return self.warn_about(row, "The terminal answered first", &explanation).await;
        }
        let outcome = error.map_or(Ok(None), |error| Err(Error::failed(text::shorten(&error, LONGEST_ERROR))));
        self.conclude(row, outcome, &Actor::AGENT).await.map(drop)
    }

    pub(super) async fn calls_over(&self, key: &str, calls: &[ToolCall], subagent: Option<&str>) -> Result<()> {
        let is_among_them = |request: &Request| {
            calls.iter().any(|call| match &request.call_id {
                Some(id) => call.id.as_ref() == Some(id),
                None => looks_like(request, call, subagent),
            })
        };
        self.retire_cards(key, CancelReason::AnsweredElsewhere, ANSWERED_THERE, is_among_them).await?;
        // So that a later, identical call is not taken for one that was denied in this batch.
        for request in requests::without_call(self.store().reader(), key).await? {
            let call = calls.iter().find(|call| looks_like(&request, call, subagent));
            if let Some(call_id) = call.and_then(|call| call.id.as_deref()).filter(|_| request.row.state != State::Open)
            {
                self.tie(&request, call_id).await?;
            }
        }
        Ok(())
    }

    async fn request_behind(&self, key: &str, call: &ToolCall, subagent: Option<&str>) -> Result<Option<Request>> {
        if let Some(id) = &call.id
            && let Some(request) = requests::by_call(self.store().reader(), key, id).await?
        {
            return Ok(Some(request));
        }
        // The call's start was missed, as when Sayso was closed.
        let mut alike = requests::without_call(self.store().reader(), key).await?;
        alike.retain(|request| looks_like(request, call, subagent));
        let awaits_outcome = |request: &Request| matches!(request.row.state, State::Open | State::Approved);
        if alike.iter().any(awaits_outcome) {
            alike.retain(awaits_outcome);
        }
        let Ok([request]) = <[Request; 1]>::try_from(alike) else { return Ok(None) };
        if let Some(id) = &call.id {
            self.tie(&request, id).await?;
        }
        Ok(Some(request))
    }

    async fn tie(&self, request: &Request, call_id: &str) -> Result<()> {
        let mut transaction = self.store().begin(Durability::Process).await?;
        requests::set_call_id(&mut transaction, &request.row.id, call_id).await?;
        Ok(transaction.commit().await?)
    }
}
