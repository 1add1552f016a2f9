mod asking;
mod entering;
mod overview;
mod reading;
mod relays;
mod writing;

use std::sync::Arc;

use sayso_inbox::{Action, ActionSpec, Call};
use sayso_model::{Caller, Error, Policy, Result, RoomRole, Session, SessionStatus, Surface};
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::json;
use ts_rs::TS;

use crate::{
    Core, Rooms,
    record::{Room, key_of},
    stored,
};

const AREA: &str = "Rooms";

pub fn actions(rooms: &Arc<Rooms>) -> Vec<Action> {
    [entering::actions, writing::actions, reading::actions, overview::actions, asking::actions, relays::actions]
        .iter()
        .flat_map(|of| of(rooms))
        .collect()
}

fn for_agents<I: DeserializeOwned + JsonSchema + TS + Send + 'static>(
    spec: ActionSpec<I>,
    policy: Policy,
) -> ActionSpec<I> {
    spec.only_at_the_desk().for_agents(policy)
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Side {
    room_id: String,
    role: RoomRole,
}

/// The room, if this side of it is the caller's. An agent takes up a side that no other agent holds.
async fn enter(rooms: &Rooms, call: &Call, room_id: &str, role: RoomRole) -> Result<(Arc<Core>, Room)> {
    let (core, key) = (rooms.core().await?, key_of(room_id.trim(), role));
    let room = core.current(&key).await?;
    if !call.caller.surface.is_agent() || room.holder.identity() == call.caller.identity() {
        return Ok((core, room));
    }
    if holds(&core, &call.caller, &key_of(&room.room_id, role.other())).await? || is_held(&core, &room).await {
        return Err(stored::unknown(&key));
    }
    let folder = folder_of(&core, &call.caller).await;
    let room = core.note(&key, |room| (room.holder, room.folder) = (call.caller.clone(), folder)).await?;
    Ok((core, room))
}

async fn holds(core: &Core, caller: &Caller, key: &str) -> Result<bool> {
    Ok(stored::get(core.store.reader(), key).await?.is_some_and(|room| room.holder.identity() == caller.identity()))
}

async fn session_of(core: &Core, caller: &Caller) -> Option<Session> {
    core.inbox.call(&Caller::app(), "session.get", json!({ "session_id": caller.session_key.as_ref()? })).await.ok()
}

async fn is_held(core: &Core, room: &Room) -> bool {
    room.holder.surface == Surface::Mcp
        || session_of(core, &room.holder).await.is_some_and(|session| session.status != SessionStatus::Ended)
}

async fn folder_of(core: &Core, caller: &Caller) -> Option<String> {
    session_of(core, caller).await?.cwd
}

/// The call's, or else the one in the settings. There is no default.
fn chosen_relay(call: &Call, named: Option<&str>) -> Result<String> {
    let set = call.settings().room_relay;
    let none = || Error::invalid("No relay is named. Give --relay, or run `sayso config set rooms.relay URL`");
    crate::invite::origin_of(named.or(Some(set.as_str()).filter(|set| !set.is_empty())).ok_or_else(none)?)
}
