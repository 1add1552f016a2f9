use std::cmp::Reverse;

use sayso_model::{
    Error, Logs, Policy, Preview, Result, Session, SessionStatus, ShareLevel, Surface, TranscriptPage, text,
};
use sayso_store::sessions;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Action, ActionSpec, Call, Target, fingerprint};

const LISTED_SESSIONS: u32 = 500;
const TRANSCRIPT_PAGE: u32 = 100;
const LONGEST_TRANSCRIPT_PAGE: u32 = 1_000;
const LONGEST_TITLE: usize = 200;

pub(super) fn actions() -> Vec<Action> {
    vec![
        ActionSpec::writes("session.title.set", "Rename a session")
            .about("Sessions", "Gives a session the title under which the inbox shows it.")
            .alias("set-title")
            .for_agents(Policy::Allow)
            .on(&[Surface::Voice, Surface::Remote], Policy::Allow)
            .summary(|input: &SetTitle| format!("Rename a session to “{}”", text::shorten(&input.title, LONGEST_TITLE)))
            .asks_when(|call, input| is_anothers(call, input.session_id))
            .preview(preview_title)
            .forwarded_for(Target::Session)
            .run(set_title),
        ActionSpec::writes("session.turn.dismiss", "Clear a finished turn")
            .about("Sessions", "Takes a session off “Your turn” until it finishes its next one.")
            .never_asks()
            .unrecorded()
            .forwarded_for(Target::Session)
            .run(dismiss_turn),
        ActionSpec::reads("session.list", "List sessions")
            .about("Sessions", "Lists sessions, live ones first. An agent sees only its own.")
            .for_agents(Policy::Allow)
            .shared_from(ShareLevel::View)
            .run(list),
        ActionSpec::reads("session.get", "Read a session")
            .about("Sessions", "One session.")
            .shared_from(ShareLevel::View)
            .run(get),
        ActionSpec::reads("session.transcript", "Read a transcript")
            .about("Sessions", "A page of a session's conversation, from the end backwards.")
            .forwarded_for(Target::Session)
            .shared_from(ShareLevel::View)
            .run(transcript),
        ActionSpec::reads("session.logs", "Read a session's last output")
            .about("Sessions", "The last of what a session printed or said, as plain text.")
            .forwarded_for(Target::Session)
            .run(logs),
    ]
}

/// A policy that trusts an agent with its own session does not trust it with the others.
pub(super) async fn is_anothers(call: Call, name: Option<String>) -> Result<Option<String>> {
    let session = call.inbox.find_session(&call.caller, name.as_deref()).await?;
    let is_anothers = call.caller.surface == Surface::SessionAgent && call.caller.session_key != Some(session.key);
    Ok(is_anothers.then(|| "An agent always asks before it acts on another session.".to_owned()))
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct SetTitle {
    /// A session's agent may leave it out, for its own.
    session_id: Option<String>,
    title: String,
}

#[derive(Serialize, TS)]
struct Titled {
    session_id: String,
    title: String,
}

fn checked_title(title: &str) -> Result<&str> {
    match title.trim() {
        "" => Err(Error::invalid("The title is empty")),
        long if long.chars().count() > LONGEST_TITLE => {
            Err(Error::invalid(format!("The title is over the limit of {LONGEST_TITLE} characters")))
        }
        title => Ok(title),
    }
}

async fn preview_title(call: Call, input: SetTitle) -> Result<Preview> {
    let title = checked_title(&input.title)?;
    let session = call.inbox.find_session(&call.caller, input.session_id.as_deref()).await?;
    Ok(Preview {
        targets: vec![session.label()],
        steps: vec![format!("Sets the title to “{title}”.")],
        fingerprint: Some(fingerprint([session.key, session.title.unwrap_or_default()])),
        ..Preview::default()
    })
}

async fn set_title(call: Call, input: SetTitle) -> Result<Titled> {
    let title = checked_title(&input.title)?.to_owned();
    let session = call.inbox.find_session(&call.caller, input.session_id.as_deref()).await?;
    call.inbox.edit_session(&session.key, |session| session.title = Some(title.clone())).await?;
    // Its open requests show the title too.
    call.publish(sayso_model::Topic::Requests);
    Ok(Titled { session_id: session.session_id, title })
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Named {
    session_id: String,
}

async fn get(call: Call, input: Named) -> Result<Session> {
    call.session(&input.session_id).await
}

async fn dismiss_turn(call: Call, input: Named) -> Result<()> {
    let session = get(call.clone(), input).await?;
    call.inbox.edit_session(&session.key, |session| session.turn_ended_at = None).await
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct List {
    limit: Option<u32>,
}

async fn list(call: Call, input: List) -> Result<Vec<Session>> {
    let reader = call.store().reader();
    let mut listed = Vec::new();
    if call.caller.surface.is_agent() || call.caller.shares().is_some() {
        let shared = call.caller.shares().into_iter().flat_map(|shares| shares.keys());
        for key in call.caller.session_key.iter().chain(shared) {
            listed.extend(sessions::named(reader, key).await?);
        }
        return Ok(listed);
    }
    let limit = input.limit.unwrap_or(LISTED_SESSIONS);
    listed = sessions::list(reader, limit).await?;
    let order = |session: &Session| (session.status == SessionStatus::Ended, Reverse(session.last_seen_at));
    super::merge(&mut listed, call.mirrored(|mirrors| mirrors.sessions()), order);
    listed.truncate(limit as usize);
    Ok(listed)
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Page {
    session_id: String,
    /// The `earlier` of the page read before.
    #[ts(as = "Option<u32>")]
    before: Option<u64>,
    limit: Option<u32>,
}

async fn transcript(call: Call, input: Page) -> Result<TranscriptPage> {
    let session = call.session(&input.session_id).await?;
    let limit = input.limit.unwrap_or(TRANSCRIPT_PAGE).min(LONGEST_TRANSCRIPT_PAGE) as usize;
    call.inbox.transcript(&session, input.before, limit).await
}

async fn logs(call: Call, input: Named) -> Result<Logs> {
    call.inbox.logs(&call.session(&input.session_id).await?).await
}
