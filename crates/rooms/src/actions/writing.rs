//! Posting, closing, and checking either beforehand.

use std::sync::Arc;

use sayso_inbox::{Action, ActionSpec, Call};
use sayso_model::{CancelReason, Error, ErrorCode, Policy, Result, RoomRole, RoomRow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{AREA, enter, for_agents};
use crate::{
    Core, Rooms, digest,
    record::{Room, Status},
    wall::{self, Finding, LONGEST_TEXT},
};

const LONGEST_STATUS: usize = 300;

pub(super) fn actions(rooms: &Arc<Rooms>) -> Vec<Action> {
    vec![
        for_agents(ActionSpec::writes("room.post", "Post in a room"), Policy::Allow)
            .about(AREA, "Sends a message to the other side. The two sides take turns.")
            .unrecorded()
            .run_with(rooms, post),
        for_agents(ActionSpec::writes("room.close", "Close a room"), Policy::Allow)
            .about(AREA, "Checks a draft of the outcome against the owner's mandates and answers, and sends all of it to the other side.")
            .run_with(rooms, close),
        for_agents(ActionSpec::reads("room.lint", "Check a message or a draft"), Policy::Allow)
            .about(AREA, "Says what is wrong with a message or a draft, and sends nothing.")
            .run_with(rooms, lint),
    ]
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Post {
    room_id: String,
    role: RoomRole,
    text: String,
    /// Tells apart two posts of the same text.
    logical_post_id: Option<String>,
    /// It only says that you are waiting for your owner.
    allow_pending_owner_ask: Option<bool>,
    /// Sends a figure of a mandate on purpose.
    allow_private_figure: Option<bool>,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Close {
    room_id: String,
    role: RoomRole,
    /// An object with outcome, owner_summary, agreed_terms, peer_commitments, owner_constraints, owner_approvals,
    /// unresolved_items and next_steps.
    #[schemars(with = "serde_json::Map<String, Value>")]
    draft: Value,
    /// Sends a figure of a mandate on purpose.
    allow_private_figure: Option<bool>,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Lint {
    room_id: String,
    role: RoomRole,
    text: Option<String>,
    #[schemars(with = "Option<serde_json::Map<String, Value>>")]
    draft: Option<Value>,
}

#[derive(Serialize, TS)]
#[ts(rename = "RoomWritten")]
pub(super) struct Written {
    ok: bool,
    #[ts(type = "number")]
    pub id: i64,
    attempts: u32,
}

#[derive(Serialize, TS)]
#[ts(rename = "RoomFindings")]
struct Findings {
    findings: Vec<Finding>,
}

pub(super) fn ensure_it_fits(text: &str) -> Result<()> {
    match RoomRow::length_of(text) {
        length if length > LONGEST_TEXT => {
            Err(Error::invalid(format!("It has {length} characters, and the limit is {LONGEST_TEXT}")))
        }
        _ => Ok(()),
    }
}

/// Its token is gone, so this says what the relay would.
pub(super) fn ensure_open(room: &Room) -> Result<()> {
    match room.status {
        Status::Open => Ok(()),
        Status::Closed => Err(Error::new(ErrorCode::RelayRefused, "The room is closed (thread is closed)")),
        Status::Expired => Err(Error::new(ErrorCode::RelayRefused, "The room has expired (thread_expired)")),
    }
}

async fn post(rooms: Arc<Rooms>, call: Call, input: Post) -> Result<Written> {
    let (core, room) = enter(&rooms, &call, &input.room_id, input.role).await?;
    let text = RoomRow::trimmed(&input.text);
    if text.is_empty() {
        return Err(Error::new(ErrorCode::RelayRefused, "The text is empty (text_required)"));
    }
    ensure_it_fits(text)?;
    let is_a_status = input.allow_pending_owner_ask == Some(true) && RoomRow::length_of(text) <= LONGEST_STATUS;
    if room.pending.is_some() && !is_a_status {
        return Err(Error::new(
            ErrorCode::OwnerAskPending,
            format!(
                "Your owner has not answered, so nothing was sent. With --allow-pending-owner-ask you can say, in up to \
             {LONGEST_STATUS} characters, that you are waiting"
            ),
        ));
    }
    ensure_open(&room)?;
    let findings = wall::check_text(&room, &core.rows(&room.key()).await?, text);
    wall::ensure_sendable(&findings, input.allow_private_figure == Some(true))?;
    send(&core, &room, text, input.logical_post_id).await
}

pub(super) async fn send(core: &Core, room: &Room, text: &str, logical_id: Option<String>) -> Result<Written> {
    let suffix = logical_id.map(|id| format!("|{id}")).unwrap_or_default();
    let key = digest(&format!("{}|{}|post|message|{}|{}{suffix}", room.room_id, room.role, room.cursor, digest(text)));
    let (RoomRow { id, .. }, attempts) = core.write(room, RoomRow::MESSAGE, text, key).await?;
    core.note(&room.key(), |now| {
        now.cursor = now.cursor.max(id);
        note_acted(now, room);
    })
    .await?;
    Ok(Written { ok: true, id, attempts })
}

/// Unless an answer has come while the relay was called.
fn note_acted(now: &mut Room, then: &Room) {
    if now.answers.len() == then.answers.len() && now.pending.is_none() {
        (now.has_fresh_answer, now.untold) = (false, None);
    }
}

async fn close(rooms: Arc<Rooms>, call: Call, input: Close) -> Result<Written> {
    let (core, room) = enter(&rooms, &call, &input.room_id, input.role).await?;
    let (rows, summary) = (core.rows(&room.key()).await?, wall::canonical(&input.draft));
    wall::ensure_sendable(&wall::check_draft(&room, &rows, &input.draft), input.allow_private_figure == Some(true))?;
    ensure_it_fits(&summary)?;
    if let Some(earlier) = RoomRow::close_of(&rows, room.role).filter(|earlier| earlier.text == summary) {
        return Ok(Written { ok: true, id: earlier.id, attempts: 1 });
    }
    ensure_open(&room)?;
    // Going back to an earlier draft is a new close, which the relay must not take for a retry.
    let after = RoomRow::close_of(&rows, room.role).map(|earlier| format!("|{}", earlier.id)).unwrap_or_default();
    let key = digest(&format!("{}|{}|close|{}{after}", room.room_id, room.role, digest(&summary)));
    let (RoomRow { id, .. }, attempts) = core.write(&room, RoomRow::CLOSE, &summary, key).await?;
    if let Some(pending) = &room.pending {
        core.inbox
            .end_standing(&pending.request_id(&room.key()), CancelReason::Withdrawn, "The agent has closed the room.")
            .await?;
        core.current(&room.key()).await?;
    }
    core.note(&room.key(), |now| (now.has_fresh_answer, now.untold, now.woken_for) = (false, None, id)).await?;
    Ok(Written { ok: true, id, attempts })
}

async fn lint(rooms: Arc<Rooms>, call: Call, input: Lint) -> Result<Findings> {
    let (core, room) = enter(&rooms, &call, &input.room_id, input.role).await?;
    let rows = core.rows(&room.key()).await?;
    let findings = match (&input.text, &input.draft) {
        (Some(text), None) => wall::check_text(&room, &rows, text),
        (None, Some(draft)) => wall::check_draft(&room, &rows, draft),
        _ => return Err(Error::invalid("Give either a text or a draft")),
    };
    Ok(Findings { findings })
}
