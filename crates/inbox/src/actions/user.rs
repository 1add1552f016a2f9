//! How a script or an agent reaches the person.

use sayso_model::{
    Choice, ChoiceInput, Error, NoticeKind, Policy, Progress, Question, QuestionOption, Request, ResponseKind, Result,
    Subject,
};
use sayso_store::requests;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Action, ActionSpec, Call, new_id, notices,
    requests::{draft, is_own},
};

pub(super) fn actions() -> Vec<Action> {
    vec![
        ActionSpec::writes("user.ask", "Ask the person a question")
            .about("Inbox", "Puts a question in the person's inbox, waits, and returns their answer.")
            .alias("ask")
            .for_agents(Policy::Allow)
            .never_asks()
            .unrecorded()
            .run(ask),
        ActionSpec::writes("user.notify", "Tell the person something")
            .about("Inbox", "Puts a notice in the person's inbox. It needs no answer.")
            .for_agents(Policy::Allow)
            .summary(|input: &Notify| format!("Show the notice “{}”", input.title))
            .unrecorded()
            .run(notify),
    ]
}

#[derive(Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Ask {
    question: String,
    /// Answers to choose from. The person can always write their own.
    options: Option<Vec<String>>,
    /// Whether several options may be chosen.
    multiple: Option<bool>,
    /// The question expires after this long.
    timeout_secs: Option<u32>,
    /// A UUID for the request. Asking again with the same one takes up the wait after a restart.
    id: Option<String>,
}

async fn ask(call: Call, input: Ask) -> Result<Progress> {
    let inbox = &call.inbox;
    let id = match &input.id {
        Some(id) => uuid::Uuid::try_parse(id).map_err(|_| Error::invalid("`id` must be a UUID"))?.to_string(),
        None => new_id(),
    };
    let earlier = requests::get(call.store().reader(), &id).await?;
    let received = serde_json::to_value(&input)?;
    let is_this_question = |earlier: &Request| is_own(&call.caller, earlier) && earlier.body.input == received;
    if earlier.as_ref().is_some_and(|earlier| !is_this_question(earlier)) {
        return Err(Error::invalid("That id belongs to another request"));
    }
    let mut listener = inbox.listen_as_requester(&id);
    if earlier.is_none() {
        inbox.admit(&question(&call, id.clone(), input).await?).await?;
    }
    match call.hung_up.run_until_cancelled(listener.until_settled()).await {
        Some(settled) => {
            let settled = settled?;
            if settled.response.is_some() {
                inbox.record_delivery(&settled.row).await?;
            }
        }
        None => listener.abandon().await?,
    }
    Ok(inbox.request(&id).await?.into())
}

async fn question(call: &Call, id: String, input: Ask) -> Result<Request> {
    if input.options.iter().flatten().chain([&input.question]).any(|text| text.trim().is_empty()) {
        return Err(Error::invalid("The question or one of its options is empty"));
    }
    let received = serde_json::to_value(&input)?;
    let options = input.options.into_iter().flatten().map(|label| QuestionOption { label, ..Default::default() });
    let question = Question {
        text: input.question,
        multiple: input.multiple == Some(true),
        options: options.collect(),
        ..Default::default()
    };
    let (asker, session) = call.inbox.requester(&call.caller).await?;
    let subject = Subject::Questions { questions: vec![question] };
    let mut request = draft::from_caller(id, subject, received, &call.caller, asker, session.as_ref());
    request.row.expires_at = input.timeout_secs.map(|seconds| draft::after(&request, seconds));
    request.body.choices = vec![
        Choice::new(ResponseKind::Answer, "Send answer"),
        Choice::new(ResponseKind::Reject, "Decline"),
        Choice::new(ResponseKind::Reject, "Decline with a note").taking(ChoiceInput::Note),
    ];
    Ok(request)
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Notify {
    /// One line.
    #[serde(alias = "message", alias = "text")]
    title: String,
    body: Option<String>,
}

async fn notify(call: Call, input: Notify) -> Result<()> {
    if input.title.trim().is_empty() {
        return Err(Error::invalid("The title is empty"));
    }
    let (asker, session) = call.inbox.requester(&call.caller).await?;
    let notice = notices::notice(NoticeKind::Message, &input.title, input.body.as_deref());
    call.inbox.post(notices::from_requester(notice, asker, session.as_ref())).await
}
