//! Making a room, and joining one.

use std::sync::Arc;

use sayso_inbox::{Action, ActionSpec, Call};
use sayso_model::{Error, Policy, Preview, Result, RoomRole, RoomRow, now, text};
use sayso_store::Durability;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{AREA, chosen_relay, folder_of, for_agents, holds, writing};
use crate::{
    Core, Invite, Rooms,
    invite::{checked_id, origin_of},
    record::{Mandate, Room, Status, key_of},
    relay::{CREATE_KEY_HEADER, Exchange},
    stored, wall,
};

const LONGEST_TOPIC: usize = 500;
const MOST_MANDATES: usize = 20;

pub(super) fn actions(rooms: &Arc<Rooms>) -> Vec<Action> {
    vec![
        for_agents(ActionSpec::writes("room.create", "Make a room"), Policy::Ask)
            .about(
                AREA,
                "Makes a room on a relay, records the owner's mandates, and gives the invite for the other side.",
            )
            .summary(|input: &Create| format!("Make the room “{}”", text::shorten(&input.topic, 80)))
            .preview(|call, input| std::future::ready(preview_creating(&call, &input)))
            .run_with(rooms, create),
        for_agents(ActionSpec::writes("room.join", "Join a room"), Policy::Ask)
            .about(AREA, "Joins a room as its guest, and records the owner's mandates.")
            .preview(|_, input| std::future::ready(preview_joining(&input)))
            .run_with(rooms, join),
    ]
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Create {
    /// The other side sees it.
    topic: String,
    /// The other side sees it.
    goal: Option<String>,
    /// The first message.
    opening: Option<String>,
    mandates: Option<Vec<Mandate>>,
    /// The one in the settings, if left out.
    relay: Option<String>,
    /// Sends a figure of a mandate on purpose.
    allow_private_figure: Option<bool>,
}

#[derive(Serialize, TS)]
#[ts(rename = "RoomCreated")]
struct Created {
    ok: bool,
    role: RoomRole,
    room_id: String,
    invite_url: String,
    public_message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional, type = "number")]
    opening_id: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    warning: Option<String>,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Join {
    /// Its address, or a message that holds that. Never fetch it yourself.
    invite: String,
    mandates: Option<Vec<Mandate>>,
    /// In place of the invite's own.
    relay: Option<String>,
}

#[derive(Serialize, TS)]
#[ts(rename = "RoomJoined")]
struct Joined {
    ok: bool,
    role: RoomRole,
    room_id: String,
    relay: String,
    topic: String,
    goal: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    warning: Option<String>,
}

fn checked(mandates: Option<&[Mandate]>) -> Result<&[Mandate]> {
    let mandates = mandates.unwrap_or_default();
    if mandates.len() > MOST_MANDATES {
        return Err(Error::invalid(format!("A room has at most {MOST_MANDATES} mandates")));
    }
    for (index, Mandate { text, label }) in mandates.iter().enumerate() {
        if text.trim().is_empty() || label.trim().is_empty() {
            return Err(Error::invalid("A mandate needs its text and a label"));
        }
        let gives_it_away = label.to_lowercase().contains(&text.to_lowercase());
        if gives_it_away || !wall::figures_in(label).is_disjoint(&wall::figures_in(text)) {
            return Err(Error::invalid(format!(
                "The other side sees the label “{label}”, so it must not give its mandate away"
            )));
        }
        if mandates[..index].iter().any(|other| other.label.contains(label) || label.contains(&other.label)) {
            return Err(Error::invalid(format!(
                "The label “{label}” overlaps with another, so one approval would cover both"
            )));
        }
    }
    Ok(mandates)
}

fn preview_of(relay: String, shown: Vec<String>, mandates: &[Mandate]) -> Preview {
    let mut steps = vec![format!("Whoever runs {relay} can read the room.")];
    steps.extend(shown);
    steps.extend(mandates.iter().map(|mandate| format!("Your limit, which stays private: {}", mandate.text)));
    if mandates.is_empty() {
        steps.push("No limit of yours is recorded.".to_owned());
    }
    Preview { targets: vec![relay], steps, ..Preview::default() }
}

/// It also checks all that can be checked before the relay is called.
fn preview_creating(call: &Call, input: &Create) -> Result<Preview> {
    let mandates = checked(input.mandates.as_deref())?;
    if input.topic.trim().is_empty() {
        return Err(Error::invalid("The topic is empty"));
    }
    input.opening.as_deref().map(writing::ensure_it_fits).transpose()?;
    let public = [Some(&input.topic), input.goal.as_ref(), input.opening.as_ref()].into_iter().flatten();
    let leaks: Vec<_> = public.clone().flat_map(|words| wall::leaks(mandates, "", words)).collect();
    wall::ensure_sendable(&leaks, input.allow_private_figure == Some(true))?;
    let shown = public.map(|words| format!("The other side sees: {words}")).collect();
    Ok(preview_of(chosen_relay(call, input.relay.as_deref())?, shown, mandates))
}

fn resolve(input: &Join) -> Result<Invite> {
    let invite = Invite::find_in(&input.invite)?;
    Ok(Invite { relay: input.relay.as_deref().map_or(Ok(invite.relay), origin_of)?, ..invite })
}

fn preview_joining(input: &Join) -> Result<Preview> {
    Ok(preview_of(resolve(input)?.relay, Vec::new(), checked(input.mandates.as_deref())?))
}

async fn new_room(core: &Core, call: &Call, room_id: String, role: RoomRole, relay: String) -> Room {
    Room {
        room_id,
        role,
        relay,
        topic: String::new(),
        goal: String::new(),
        invite_url: None,
        mandates: Vec::new(),
        holder: call.caller.clone(),
        folder: folder_of(core, &call.caller).await,
        status: Status::Open,
        cursor: -1,
        woken_for: -1,
        pending: None,
        answers: Vec::new(),
        has_fresh_answer: false,
        untold: None,
        started_at: now(),
        last_seen_at: now(),
        problem: None,
    }
}

/// Gives a warning if the token could not go into the keyring.
async fn keep(core: &Core, call: &Call, room: &Room, token: &str) -> Result<Option<String>> {
    if stored::get(core.store.reader(), &room.key()).await?.is_some() {
        return Err(Error::failed("The relay has given an id that another room has"));
    }
    let warning = core.rooms.tokens.keep(room, token, call.settings().secret_store).await?;
    let mut transaction = core.store.begin(Durability::Disk).await?;
    stored::save(&mut transaction, room).await?;
    transaction.commit().await?;
    core.publish(&room.key());
    Ok(warning)
}

#[derive(Deserialize)]
pub(super) struct Made {
    pub thread_id: String,
    pub host_token: String,
    pub guest_token: String,
    invite_code: String,
    public_invite_url: Option<String>,
}

pub(super) async fn make_on(rooms: &Rooms, call: &Call, relay: &str, topic: &str, goal: &str) -> Result<Made> {
    let mut headers = vec![("x-idempotency-key", uuid::Uuid::new_v4().to_string())];
    headers.extend(rooms.tokens.create_key(&call.caller.identity(), relay).await?.map(|key| (CREATE_KEY_HEADER, key)));
    let query = vec![("topic", topic.to_owned()), ("goal", goal.to_owned())];
    let (made, _): (Made, _) =
        Exchange { query, headers, ..Exchange::get(relay, "/threads/new") }.send(&rooms.http).await?;
    checked_id(&made.thread_id)?;
    Ok(made)
}

async fn create(rooms: Arc<Rooms>, call: Call, input: Create) -> Result<Created> {
    preview_creating(&call, &input)?;
    let (core, relay) = (rooms.core().await?, chosen_relay(&call, input.relay.as_deref())?);
    let (topic, goal) = (input.topic, input.goal.unwrap_or_default());
    let made = make_on(&rooms, &call, &relay, &topic, &goal).await?;
    let own = format!("{relay}/i/{}/{}", made.thread_id, made.invite_code);
    let invite_url = Invite::find_in(made.public_invite_url.as_ref().unwrap_or(&own))?.invite_url;
    let room = new_room(&core, &call, made.thread_id, RoomRole::Host, relay).await;
    let room = Room {
        topic,
        goal,
        invite_url: Some(invite_url.clone()),
        mandates: input.mandates.unwrap_or_default(),
        ..room
    };
    let warning = keep(&core, &call, &room, &made.host_token).await?;
    let opening_id = match input.opening.as_deref().map(RoomRow::trimmed).filter(|opening| !opening.is_empty()) {
        Some(opening) => {
            let unsent = |error: Error| {
                let message = format!("The room {} was made, but its opening was not sent. {error}", room.room_id);
                Error::new(error.code, message)
            };
            Some(writing::send(&core, &room, opening, None).await.map_err(unsent)?.id)
        }
        None => None,
    };
    let public_message = format!("Give this invite to your agent, so that it can join mine in a room: {invite_url}");
    Ok(Created { ok: true, role: room.role, room_id: room.room_id, invite_url, public_message, opening_id, warning })
}

#[derive(Deserialize)]
struct Admitted {
    token: String,
    #[serde(default)]
    topic: String,
    #[serde(default)]
    goal: String,
}

async fn join(rooms: Arc<Rooms>, call: Call, input: Join) -> Result<Joined> {
    let (core, Invite { thread_id, invite_code, relay, .. }) = (rooms.core().await?, resolve(&input)?);
    let mandates = checked(input.mandates.as_deref())?.to_vec();
    if call.caller.surface.is_agent() && holds(&core, &call.caller, &key_of(&thread_id, RoomRole::Host)).await? {
        return Err(Error::invalid("You are the host of that room. Its invite is for the other side"));
    }
    let exchange = Exchange {
        query: vec![("code", invite_code)],
        ..Exchange::get(&relay, format!("/threads/{thread_id}/invite"))
    };
    let (Admitted { token, topic, goal }, _) = exchange.send(&rooms.http).await?;
    let earlier = stored::get(core.store.reader(), &key_of(&thread_id, RoomRole::Guest)).await?;
    let (room, warning) = match earlier.filter(|earlier| earlier.relay == relay) {
        // Its mandates and the owner's answers stay, or joining again would undo a no.
        Some(earlier) => {
            let (_, room) = super::enter(&rooms, &call, &earlier.room_id, earlier.role).await?;
            let key = room.key();
            let rejoined = core.change(&key, |room| {
                let new: Vec<Mandate> =
                    mandates.into_iter().filter(|mandate| !room.mandates.contains(mandate)).collect();
                room.mandates.extend(new);
                room.cursor = -1;
                checked(Some(&room.mandates)).map(drop)
            });
            let room = rejoined.await?;
            // A restored backup has the room without its token.
            let warning = rooms.tokens.keep(&room, &token, call.settings().secret_store).await?;
            (room, warning)
        }
        None => {
            let (topic, goal) = (text::shorten(&topic, LONGEST_TOPIC), text::shorten(&goal, wall::LONGEST_TEXT));
            let room =
                Room { topic, goal, mandates, ..new_room(&core, &call, thread_id, RoomRole::Guest, relay).await };
            let warning = keep(&core, &call, &room, &token).await?;
            (room, warning)
        }
    };
    Ok(Joined {
        ok: true,
        role: room.role,
        room_id: room.room_id,
        relay: room.relay,
        topic: room.topic,
        goal: room.goal,
        warning,
    })
}
