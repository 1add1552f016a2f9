use sayso_model::{InboxView, Kind, Policy, Request, RequestDetail, Response, Result, ShareLevel, State};
use sayso_store::{history, requests, sessions};
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::merge;
use crate::{
    Action, ActionSpec, Call, NoInput, Target,
    requests::{is_in_scope, is_visible},
};

pub(super) fn actions() -> Vec<Action> {
    vec![
        ActionSpec::writes("request.answer", "Answer a request")
            .about("Requests", "Allows, denies or answers a request in the inbox.")
            .alias("reply")
            .reserved_for_people()
            .never_asks()
            .always_in_app()
            .unrecorded()
            .forwarded_for(Target::Request)
            .shared_from(ShareLevel::Answer)
            .run(answer),
        ActionSpec::reads("inbox.get", "Read the inbox")
            .about("Requests", "All that needs the person: open requests, finished turns and notices.")
            .shared_from(ShareLevel::View)
            .run(inbox),
        ActionSpec::reads("request.list", "List requests")
            .about("Requests", "Lists requests, oldest first. An agent sees only its own.")
            .for_agents(Policy::Allow)
            .forwarded_for(Target::Session)
            .shared_from(ShareLevel::View)
            .run(list),
        ActionSpec::reads("request.get", "Read a request")
            .about("Requests", "One request with its history. An agent sees only its own.")
            .for_agents(Policy::Allow)
            .forwarded_for(Target::Request)
            .shared_from(ShareLevel::View)
            .run(get),
    ]
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Answer {
    id: String,
    response: Response,
    /// One of several answered together, which never allows high risk.
    in_batch: Option<bool>,
}

async fn answer(call: Call, input: Answer) -> Result<Request> {
    call.inbox.answer(&call.caller, &input.id, input.response, input.in_batch == Some(true)).await
}

async fn inbox(call: Call, _: NoInput) -> Result<InboxView> {
    let reader = call.store().reader();
    let mut requests = requests::open_rows(reader).await?;
    if call.caller.shares().is_some() {
        requests.retain(|row| is_in_scope(&call.caller, row));
        return Ok(InboxView { requests, your_turn: Vec::new(), notices: Vec::new() });
    }
    merge(&mut requests, call.mirrored(|mirrors| mirrors.rows()), |row| row.created_at);
    let mut your_turn = sessions::awaiting_a_prompt(reader).await?;
    let mut mirrored = call.mirrored(|mirrors| mirrors.sessions());
    mirrored.retain(|session| session.turn_ended_at.is_some());
    merge(&mut your_turn, mirrored, |session| session.turn_ended_at);
    Ok(InboxView { requests, your_turn, notices: super::notices::list(call.clone(), NoInput {}).await? })
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct List {
    /// A state, or "all". The default is "open".
    state: Option<String>,
    kind: Option<Kind>,
    session_id: Option<String>,
    /// Keeps the newest.
    limit: Option<u32>,
}

async fn list(call: Call, input: List) -> Result<Vec<Request>> {
    let session = match &input.session_id {
        Some(name) => Some(call.inbox.find_session(&call.caller, Some(name)).await?),
        None => None,
    };
    let state = input.state.as_deref().unwrap_or("open");
    let filter = requests::Filter {
        state: (!state.eq_ignore_ascii_case("all")).then(|| state.parse()).transpose()?,
        kind: input.kind,
        session_key: session.as_ref().map(|session| session.key.as_str()),
        belonging_to: call.caller.surface.is_agent().then_some(&call.caller),
        limit: input.limit,
    };
    let reader = call.store().reader();
    let mut requests = Vec::new();
    match call.caller.shares().filter(|_| session.is_none()) {
        Some(shares) => {
            for key in shares.keys() {
                let shared = requests::list(reader, &requests::Filter { session_key: Some(key), ..filter }).await?;
                merge(&mut requests, shared, |request| request.row.created_at);
            }
        }
        None => requests = requests::list(reader, &filter).await?,
    }
    if session.is_none() && filter.state.is_none_or(|state| state == State::Open) {
        let mut mirrored = call.mirrored(|mirrors| mirrors.requests());
        mirrored.retain(|request| input.kind.is_none_or(|kind| kind == request.row.kind));
        merge(&mut requests, mirrored, |request| request.row.created_at);
    }
    requests.retain(|request| is_visible(&call.caller, request));
    requests.drain(..requests.len().saturating_sub(input.limit.map_or(usize::MAX, |limit| limit as usize)));
    Ok(requests.into_iter().map(|request| as_shown_to(&call, request)).collect())
}

/// A preview holds files and texts that Sayso read for the person, and that an agent may have no right to.
fn as_shown_to(call: &Call, mut request: Request) -> Request {
    request.body.preview.take_if(|_| call.caller.surface.is_agent());
    request
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
pub(super) struct Named {
    /// The request's id, or a unique prefix of it.
    pub id: String,
}

async fn get(call: Call, input: Named) -> Result<RequestDetail> {
    let request = call.inbox.find_request(&call.caller, &input.id).await?;
    let history = history::of_request(call.store().reader(), &request.row.id).await?;
    Ok(RequestDetail { request: as_shown_to(&call, request), history })
}
