//! How a requester follows what it has put in the inbox.

use std::time::Duration;

use sayso_model::{CancelReason, Error, Policy, Progress, Request, Result, ShareLevel, State, Subject, Surface};
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::requests::Named;
use crate::{
    Action, ActionSpec, Call, Target,
    gate::Terms,
    requests::{is_own, lifecycle::Decision, unknown},
};

pub(super) fn actions() -> Vec<Action> {
    vec![
        ActionSpec::reads("approval.get", "Check on an approval")
            .about("Approvals", "The state of a call that you queued, with its result, error or the person's note.")
            .for_agents(Policy::Allow)
            .never_asks()
            .forwarded_for(Target::Request)
            .shared_from(ShareLevel::Message)
            .run(get),
        ActionSpec::reads("approval.wait", "Wait for an approval")
            .about("Approvals", "Waits until a call that you queued has run, failed, or been rejected or canceled.")
            .for_agents(Policy::Allow)
            .never_asks()
            .forwarded_for(Target::Request)
            .shared_from(ShareLevel::Message)
            .run(wait),
        ActionSpec::writes("approval.cancel", "Withdraw an approval")
            .about("Approvals", "Withdraws a call that you queued and that is still open.")
            .for_agents(Policy::Allow)
            .never_asks()
            .unrecorded()
            .forwarded_for(Target::Request)
            .shared_from(ShareLevel::Message)
            .run(cancel),
        ActionSpec::writes("approval.renew", "Propose again")
            .about("Approvals", "Proposes a failed approval afresh, with a preview of its target as it is now.")
            .only_on(&[Surface::App])
            .never_asks()
            .unrecorded()
            .run(renew),
    ]
}

/// A friend follows only their own, since a wait could outlast their share.
async fn find(call: &Call, id: &str) -> Result<Request> {
    let request = call.inbox.find_request(&call.caller, id).await?;
    let is_anothers = call.caller.shares().is_some() && !is_own(&call.caller, &request);
    if is_anothers { Err(unknown(id)) } else { Ok(request) }
}

async fn get(call: Call, input: Named) -> Result<Progress> {
    Ok(find(&call, &input.id).await?.into())
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Wait {
    id: String,
    /// Returns with the state still `open` after this long. Without it, waits for as long as it takes.
    timeout_secs: Option<u32>,
}

async fn wait(call: Call, input: Wait) -> Result<Progress> {
    let id = find(&call, &input.id).await?.row.id;
    let mut listener = call.inbox.listen(&id);
    let finished = listener.until(|row| match row.state {
        State::Open => false,
        State::Approved => row.action.is_none(),
        _ => true,
    });
    let timeout = input.timeout_secs.map_or(Duration::MAX, |seconds| Duration::from_secs(seconds.into()));
    match call.hung_up.run_until_cancelled(tokio::time::timeout(timeout, finished)).await {
        Some(Ok(finished)) => Ok(finished?.into()),
        _ => Ok(call.inbox.request(&id).await?.into()),
    }
}

async fn cancel(call: Call, input: Named) -> Result<Progress> {
    let request = find(&call, &input.id).await?;
    if !is_own(&call.caller, &request) {
        return Err(Error::refused("Only whoever proposed a request can withdraw it"));
    }
    let decision = Decision::cancel(CancelReason::Withdrawn, (&call.caller).into(), "The requester withdrew it.");
    if !call.inbox.settle(&request, &decision).await? {
        return Err(call.inbox.already_decided(&request.row.id).await);
    }
    Ok(call.inbox.request(&request.row.id).await?.into())
}

async fn renew(call: Call, input: Named) -> Result<Request> {
    let Call { inbox, caller, .. } = call;
    let failed = inbox.find_request(&caller, &input.id).await?;
    let (State::Failed, Subject::Action { why_it_asks, .. }) = (failed.row.state, &failed.body.subject) else {
        return Err(Error::invalid("Only an approval that failed can be proposed again"));
    };
    let (proposal, action) = inbox.as_proposed(&failed)?;
    let terms = Terms { approval_reason: failed.body.requester_words.clone(), approval_deadline_secs: None };
    let id = inbox.propose(proposal, action, failed.body.input.clone(), why_it_asks.clone(), terms).await?;
    inbox.request(&id).await
}
