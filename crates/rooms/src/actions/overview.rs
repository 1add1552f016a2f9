//! The list of rooms and one whole room, as the window shows them.

use std::sync::Arc;

use sayso_inbox::{Action, ActionSpec, Call, NoInput};
use sayso_model::{Policy, Result, RoomRole, RoomRow, Timestamp};
use serde::Serialize;
use ts_rs::TS;

use super::{AREA, Side, enter};
use crate::{
    Rooms,
    outcome::Close,
    record::{Answer, Mandate, Room, Status},
    stored,
};

pub(super) fn actions(rooms: &Arc<Rooms>) -> Vec<Action> {
    vec![
        ActionSpec::reads("room.list", "List rooms")
            .about(AREA, "Open rooms first. An agent sees only its own.")
            .for_agents(Policy::Allow)
            .run_with(rooms, list),
        ActionSpec::reads("room.get", "Read a room")
            .about(AREA, "A room with its conversation, mandates, answers and outcome.")
            .run_with(rooms, get),
    ]
}

#[derive(Serialize, TS)]
struct RoomSummary {
    key: String,
    room_id: String,
    role: RoomRole,
    topic: String,
    status: Status,
    /// Null while either side may write, and once it has ended.
    turn: Option<RoomRole>,
    /// A question to the owner is unanswered.
    asks_owner: bool,
    /// That of this side's close.
    outcome: Option<String>,
    started_at: Timestamp,
    last_seen_at: Timestamp,
}

fn summarise(room: &Room, rows: &[RoomRow]) -> RoomSummary {
    let (is_open, last) = (
        room.status == Status::Open,
        rows.iter().rfind(|row| [RoomRow::MESSAGE, RoomRow::CLOSE].contains(&&*row.kind)),
    );
    RoomSummary {
        key: room.key(),
        room_id: room.room_id.clone(),
        role: room.role,
        topic: room.topic.clone(),
        status: room.status,
        turn: last.filter(|_| is_open).map(|last| last.from.other()),
        asks_owner: is_open && room.pending.is_some(),
        outcome: Close::of(rows, room.role).and_then(|close| close.outcome),
        started_at: room.started_at,
        last_seen_at: room.last_seen_at,
    }
}

async fn list(rooms: Arc<Rooms>, call: Call, _: NoInput) -> Result<Vec<RoomSummary>> {
    let (core, caller, mut listed) = (rooms.core().await?, &call.caller, Vec::new());
    for room in stored::list(core.store.reader()).await? {
        if !caller.surface.is_agent() || room.holder.identity() == caller.identity() {
            listed.push(summarise(&room, &core.rows(&room.key()).await?));
        }
    }
    Ok(listed)
}

#[derive(Serialize, TS)]
struct RoomQuestion {
    question_id: String,
    text: String,
    /// Null once its time has run out.
    request_id: Option<String>,
}

#[derive(Serialize, TS)]
struct RoomDetail {
    #[serde(flatten)]
    summary: RoomSummary,
    goal: String,
    relay: String,
    invite_url: Option<String>,
    session_key: Option<String>,
    mandates: Vec<Mandate>,
    rows: Vec<RoomRow>,
    question: Option<RoomQuestion>,
    answers: Vec<Answer>,
    ours: Option<Close>,
    theirs: Option<Close>,
    differences: Vec<String>,
    problem: Option<String>,
}

async fn get(rooms: Arc<Rooms>, call: Call, Side { room_id, role }: Side) -> Result<RoomDetail> {
    let (core, room) = enter(&rooms, &call, &room_id, role).await?;
    let (key, rows) = (room.key(), core.rows(&room.key()).await?);
    let (summary, ours, theirs) = (summarise(&room, &rows), Close::of(&rows, role), Close::of(&rows, role.other()));
    let question = room.pending.filter(|_| summary.asks_owner).map(|pending| RoomQuestion {
        request_id: (!pending.has_lapsed).then(|| pending.request_id(&key)),
        question_id: pending.question_id,
        text: pending.question_text,
    });
    Ok(RoomDetail {
        differences: ours
            .as_ref()
            .zip(theirs.as_ref())
            .map(|(ours, theirs)| ours.differences(theirs))
            .unwrap_or_default(),
        goal: room.goal,
        relay: room.relay,
        invite_url: room.invite_url,
        session_key: room.holder.session_key,
        mandates: room.mandates,
        answers: room.answers,
        problem: room.problem,
        summary,
        rows,
        question,
        ours,
        theirs,
    })
}
