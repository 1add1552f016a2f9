//! `sayso reply`: which requests are meant.

use sayso_model::{GrantForecast, Kind, Remember, Request, RequestDetail, Response, State, text};
use serde_json::{Value, json};
use wildmatch::WildMatch;

use super::reply_words::{self, Word};
use crate::{
    arguments::{Batch, Reply},
    context::{Context, Done, Exit, Stop, tell},
    render,
};

/// A request this young cannot be the one that the person had in mind when they started typing.
const TOO_NEW: chrono::Duration = chrono::Duration::seconds(1);

pub async fn run(context: &Context, reply: &Reply) -> Done {
    // First, so that an agent is refused and reported whether or not there is anything to answer.
    context.call::<()>("action.check", json!({ "action": "request.answer" })).await?;
    if reply.batch.all || reply.batch.agent.is_some() || reply.batch.risk.is_some() {
        return batch(context, reply).await;
    }
    let id = if reply.answers.is_some() || reply.hand_back { &reply.text } else { &reply.id };
    let request = match id {
        Some(id) => context.call::<RequestDetail>("request.get", json!({ "id": id })).await?.request,
        None => the_only_one(context).await?,
    };
    let response = reply_words::response(reply, &request)?;
    if let Response::Approve { remember: Some(remember), .. } = &response {
        forecast(context, &request, remember).await?;
    }
    let answered = answer(context, &request, response, false).await?;
    if let Some(error) = answered.error().filter(|_| answered.row.kind == Kind::Approval) {
        return Err(Stop::new(Exit::Error, format!("Approved, but it failed: {error}")).with_json(&answered));
    }
    context.show(&answered, outcome_line);
    Ok(())
}

async fn answer(context: &Context, request: &Request, response: Response, in_batch: bool) -> Done<Request> {
    context.call("request.answer", json!({ "id": request.row.id, "response": response, "in_batch": in_batch })).await
}

async fn forecast(context: &Context, request: &Request, remember: &Remember) -> Done {
    let args = json!({ "id": request.row.id, "remember": remember });
    let forecast: GrantForecast = context.call("grant.forecast", args).await?;
    tell(&format!("This grant would have approved {} of the project's past requests.", forecast.covered));
    for denied in &forecast.denied {
        let (when, summary) = (render::time(denied.created_at), text::visible_line(&denied.summary));
        tell(&format!("Warning: you denied one of them, on {when}: {summary}"));
    }
    Ok(())
}

fn outcome_line(Request { row, response, .. }: &Request) -> String {
    let fate = if row.state == State::Failed { "allowed" } else { row.fate() };
    let summary = response.as_ref().and_then(Response::edited_command).unwrap_or(&row.summary);
    format!("{} {fate}: {}", text::short_id(&row.id), text::visible_line(summary))
}

async fn the_only_one(context: &Context) -> Done<Request> {
    let mut open: Vec<Request> = context.call("request.list", json!({})).await?;
    open.retain(|request| request.row.machine.is_none() || !request.body.choices.is_empty());
    let problem = match open.as_slice() {
        [] => return Err(Stop::new(Exit::Error, "No request is open")),
        [only] if sayso_model::now() - only.row.created_at >= TOO_NEW => return Ok(open.remove(0)),
        [_] => "The only open request has just arrived. Read it, then give its id",
        _ => "Several requests are open. Give the id of one",
    };
    Err(Stop::new(Exit::Error, format!("{problem}:\n{}", render::requests(&open, "").trim_end())))
}

async fn batch(context: &Context, reply: &Reply) -> Done {
    if reply.text.as_deref().and_then(Word::of).is_none() || reply.remember.is_some() {
        return Err(Stop::new(Exit::Usage, "A batch takes y or n, and remembers nothing"));
    }
    let mut open: Vec<Request> = context.call("request.list", json!({ "kind": Kind::Permission })).await?;
    open.retain(|request| is_selected(&reply.batch, request));
    let (mut answered, mut skipped, mut lines) = (Vec::new(), Vec::<Value>::new(), Vec::new());
    for request in &open {
        match answer(context, request, reply_words::response(reply, request)?, true).await {
            Ok(request) => {
                lines.push(outcome_line(&request));
                answered.push(request);
            }
            Err(Stop { message, .. }) => {
                let (id, summary) = (&request.row.id, text::visible_line(&request.row.summary));
                lines.push(format!("{} skipped: {summary}\n         {message}", text::short_id(id)));
                skipped.push(json!({ "id": id, "summary": request.row.summary, "reason": message }));
            }
        }
    }
    let for_people = if lines.is_empty() { "No open permission request matches.".to_owned() } else { lines.join("\n") };
    context.show(&json!({ "answered": answered, "skipped": skipped }), |_| for_people);
    Ok(())
}

fn is_selected(batch: &Batch, Request { row, .. }: &Request) -> bool {
    let mut names = row.agent.iter().chain(&row.session_id).chain([&row.asker]);
    // A friend's share must not widen what a script has always answered.
    row.machine.as_ref().is_none_or(|machine| machine.share.is_none())
        && batch.risk.is_none_or(|risk| row.risk == Some(risk))
        && batch
            .agent
            .as_deref()
            .map(WildMatch::new_case_insensitive)
            .is_none_or(|glob| names.any(|name| glob.matches(name)))
}
