use sayso_model::{Error, Policy, Preview, Result, Session, ShareLevel, Steered, Surface, text};
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::sessions::is_anothers;
use crate::{Action, ActionSpec, Call, Target, sessions::steering::ensure_running};

const LONGEST_MESSAGE: usize = 10_000;

pub(super) fn actions() -> Vec<Action> {
    vec![
        ActionSpec::writes("session.stop", "Stop a running agent")
            .about("Sessions", "Ends a session's current turn. The session stays open for its next prompt.")
            .for_agents(Policy::Ask)
            .on(&[Surface::Remote], Policy::Allow)
            .forwarded_for(Target::Session)
            .summary(|_: &Stop| "Stop a session's turn".to_owned())
            .asks_when(|call, input| is_anothers(call, input.session_id))
            .preview(|call, input| preview(call, input.session_id, "Ends its current turn.".to_owned()))
            .run(stop),
        ActionSpec::writes("session.message.send", "Send a message to an agent")
            .about("Sessions", "Sends a follow-up to a session, and says by which route it went.")
            .for_agents(Policy::Ask)
            .on(&[Surface::Remote], Policy::Allow)
            .forwarded_for(Target::Session)
            .summary(|input: &Send| format!("Send a session the message “{}”", input.text))
            .shared_from(ShareLevel::Message)
            .asks_when(why_sending_asks)
            .preview(|call, input| async move {
                let step = format!("Sends it this message: {}", message(&call, &input).await?.1);
                preview(call, input.session_id, step).await
            })
            .run(send),
    ]
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Stop {
    /// A session's agent may leave it out, for its own.
    session_id: Option<String>,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Send {
    /// A session's agent may leave it out, for its own.
    session_id: Option<String>,
    #[serde(alias = "message")]
    text: String,
}

async fn preview(call: Call, name: Option<String>, step: String) -> Result<Preview> {
    let session = call.inbox.find_session(&call.caller, name.as_deref()).await?;
    ensure_running(&session)?;
    Ok(Preview { targets: vec![session.label()], steps: vec![step], fingerprint: Some(session.key), files: Vec::new() })
}

async fn stop(call: Call, input: Stop) -> Result<Steered> {
    let session = call.inbox.find_session(&call.caller, input.session_id.as_deref()).await?;
    call.inbox.stop_session(&call.caller, &session).await
}

async fn send(call: Call, input: Send) -> Result<Steered> {
    let (session, text) = message(&call, &input).await?;
    call.inbox.send_message(&session, &text).await
}

async fn why_sending_asks(call: Call, input: Send) -> Result<Option<String>> {
    if call.caller.shares().is_none() {
        return is_anothers(call, input.session_id).await;
    }
    let (session, _) = message(&call, &input).await?;
    let is_guarded = call.agent(&session.agent)?.is_guarded(&session);
    Ok((!is_guarded)
        .then(|| "This session may run its tools without asking, so a friend's message asks first.".to_owned()))
}

async fn message(call: &Call, input: &Send) -> Result<(Session, String)> {
    let session = call.inbox.find_session(&call.caller, input.session_id.as_deref()).await?;
    let text = checked(&input.text)?;
    match (call.caller.shares(), &call.caller.name) {
        (None, _) => Ok((session, text)),
        // A message that began with `!` or `/` would be a command to the agent's own prompt.
        (Some(shares), Some(friend)) if shares.get(&session.key) >= Some(&ShareLevel::Message) => {
            Ok((session, format!("From {friend}: {text}")))
        }
        _ => Err(Error::refused("This session is not shared for messages")),
    }
}

/// The text may end up as keystrokes, where a control character would act instead of being read.
fn checked(message: &str) -> Result<String> {
    match message.trim() {
        "" => Err(Error::invalid("The message is empty")),
        long if long.chars().count() > LONGEST_MESSAGE => {
            Err(Error::invalid(format!("The message is over the limit of {LONGEST_MESSAGE} characters")))
        }
        message => Ok(text::visible(&message.replace("\r\n", "\n"))),
    }
}
