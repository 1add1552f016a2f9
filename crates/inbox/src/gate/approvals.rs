//! The approval queue. It knows no particular action.
//!
//! Invariant: an approved action runs at most once. Only the winner of the decision runs it, after that decision
//! is on disk, and a start that finds one unfinished marks it failed.

use std::sync::Arc;

use sayso_model::{
    Actor, CancelReason, Choice, ChoiceInput, Effect, Error, Policy, Request, ResponseKind, Result, Risk, Subject,
};
use sayso_store::requests;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use crate::{
    Action, Call, Inbox, new_id,
    requests::{draft, lifecycle::Decision},
};

/// For each action, so that no linked inbox can use up the room for requests.
const MOST_PROPOSALS_OF_A_PEER: usize = 10;

#[derive(Default)]
pub(crate) struct Approvals {
    /// Held from looking for a twin to storing the proposal.
    proposing: Mutex<()>,
    /// Held from checking the target to changing it.
    executing: Mutex<()>,
}

/// Two arguments that every action takes, for the case that the call is queued.
#[derive(Default, Deserialize)]
pub(crate) struct Terms {
    pub approval_reason: Option<String>,
    pub approval_deadline_secs: Option<u32>,
}

impl Terms {
    pub(super) fn take_from(args: &mut Value) -> Result<Self> {
        if args.is_null() {
            *args = Value::Object(Default::default());
        }
        let args = args.as_object_mut().ok_or_else(|| Error::invalid("The arguments must be a JSON object"))?;
        let terms =
            ["approval_reason", "approval_deadline_secs"].into_iter().filter_map(|key| args.shift_remove_entry(key));
        serde_path_to_error::deserialize(Value::Object(terms.collect()))
            .map_err(|error| Error::invalid(format!("Wrong arguments: {error}")))
    }
}

impl Inbox {
    /// Puts the call in the inbox, or joins the same open proposal, and returns the request's id.
    pub(crate) async fn propose(
        &self,
        call: Call,
        action: &Action,
        args: Value,
        why_it_asks: String,
        terms: Terms,
    ) -> Result<String> {
        let caller = call.caller.clone();
        let title = (action.summary)(&args)?;
        let preview = self.preview(call, action, &args).await?;

        let _proposing = self.0.approvals.proposing.lock().await;
        let open = requests::open_proposals(self.store().reader(), &caller, action.facts.id).await?;
        if caller.peer.is_some() && open.len() >= MOST_PROPOSALS_OF_A_PEER {
            return Err(Error::unavailable(format!(
                "{MOST_PROPOSALS_OF_A_PEER} such calls are waiting for approval already"
            )));
        }
        if let Some(twin) = open.into_iter().find(|open| open.body.input == args) {
            if twin.body.preview.as_ref() == Some(&preview) {
                return Ok(twin.row.id);
            }
            let why = "Its target changed, and it was proposed afresh.";
            self.settle(&twin, &Decision::cancel(CancelReason::Withdrawn, Actor::SYSTEM, why)).await?;
        }

        let (asker, session) = self.requester(&caller).await?;
        let subject = Subject::Action { title, why_it_asks };
        let mut request = draft::from_caller(new_id(), subject, args, &caller, asker, session.as_ref());
        request.row.action = Some(action.facts.id.to_owned());
        request.row.expires_at = terms.approval_deadline_secs.map(|seconds| draft::after(&request, seconds));
        request.row.risk = Some(match action.facts.effect {
            _ if action.facts.reserved_for_people || preview.files.iter().any(|file| file.executable) => Risk::High,
            _ if action.facts.gives_access => Risk::High,
            Effect::Destroys => Risk::High,
            Effect::Writes => Risk::Medium,
            Effect::Reads => Risk::Low,
        });
        request.body.requester_words = terms.approval_reason;
        request.body.preview = Some(preview);
        request.body.choices = vec![
            Choice::new(ResponseKind::Approve, "Approve")
                .consequence("Sayso runs this once, with exactly these arguments, as soon as you approve."),
            Choice::new(ResponseKind::Reject, "Reject"),
            Choice::new(ResponseKind::Reject, "Reject with a note").taking(ChoiceInput::Note),
        ];
        self.admit(&request).await?;
        Ok(request.row.id)
    }

    /// Only for the caller that has just taken `request` from `open` to `approved`.
    pub(crate) async fn execute_approved(&self, request: &Request) -> Result<()> {
        let (inbox, approved) = (self.clone(), request.clone());
        // In a task of its own, so that a panic is recorded like any other failure.
        let running = self.0.tasks.spawn(async move { inbox.check_and_execute(&approved).await });
        let outcome =
            running.await.unwrap_or_else(|_| Err(Error::failed("The action crashed; its outcome is unknown")));
        self.conclude(&request.row, outcome.map(Some), &Actor::SYSTEM).await.map(drop)
    }

    async fn check_and_execute(&self, request: &Request) -> Result<Value> {
        let _executing = self.0.approvals.executing.lock().await;
        let (mut call, action) = self.as_proposed(request)?;
        call.approved = Some(Arc::new(request.body.preview.clone().unwrap_or_default()));
        let now = self.preview(call.clone(), action, &request.body.input).await.map_err(|error| {
            let message = format!("The target has changed since the preview, so nothing was done. {error}");
            Error::new(sayso_model::ErrorCode::Changed, message)
        })?;
        call.ensure_as_previewed(&now, None)?;
        let args = &request.body.input;
        match self.mirrored_target(&call, action, args).await? {
            Some(about) => {
                super::result_of(action.facts.id, self.forward(&call.caller, action, &about, args.clone()).await?)
            }
            None => (action.execute)(call, args).await,
        }
    }

    /// The call behind an approval request, unless its action has been switched off since.
    pub(crate) fn as_proposed(&self, request: &Request) -> Result<(Call, &Action)> {
        let (Some(name), Some(caller)) = (&request.row.action, &request.body.requester) else {
            return Err(Error::invalid("That is not an approval request"));
        };
        let action = self.0.registry.resolve(name)?;
        let ruling = self.rules().ruling_for(&action.facts, caller);
        if ruling.policy == Policy::Disabled {
            return Err(Error::refused(format!("It was switched off while it waited. {}", ruling.reason)));
        }
        let hung_up = CancellationToken::new();
        Ok((Call { inbox: self.clone(), caller: caller.clone(), hung_up, approved: None }, action))
    }
}
