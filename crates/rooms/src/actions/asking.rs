//! Asking the owner, and the owner's answer from outside the inbox.

use std::sync::Arc;

use chrono::TimeDelta;
use sayso_inbox::{Action, ActionSpec, Call};
use sayso_model::{Error, ErrorCode, Policy, Request, Response, Result, RoomRole, Surface, Timestamp, now};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use ts_rs::TS;

use super::{AREA, enter, for_agents, writing::ensure_open};
use crate::{
    Rooms,
    asking::MOST_OPTIONS,
    record::{Decision, Pending, SOURCES},
};

const USUAL_SECS: u32 = 30 * 60;

pub(super) fn actions(rooms: &Arc<Rooms>) -> Vec<Action> {
    vec![
        for_agents(ActionSpec::writes("room.ask_owner", "Ask a room's owner"), Policy::Allow)
            .about(AREA, "Puts a question in the owner's inbox, and returns at once. You are woken when it is answered or has timed out.")
            .never_asks()
            .unrecorded()
            .run_with(rooms, ask),
        ActionSpec::writes("room.owner_reply", "Answer as a room's owner")
            .about(AREA, "Answers a room's question, as the inbox does. After its deadline it can only be rejected.")
            .only_on(&[Surface::App, Surface::Cli, Surface::Remote])
            .reserved_for_people()
            .never_asks()
            .run_with(rooms, reply),
    ]
}

#[derive(Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct OwnerOption {
    label: String,
    /// Choosing it approves going beyond the mandates.
    approves: bool,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Ask {
    room_id: String,
    role: RoomRole,
    /// Of your choice, and never used before in this room.
    question_id: String,
    /// In plain words, such that Approve and Reject both make sense.
    question_text: String,
    background: Option<String>,
    /// Two or three.
    options: Option<Vec<OwnerOption>>,
    recommendation: Option<String>,
    /// The labels of the mandates that an approval lifts.
    mandates: Option<Vec<String>>,
    /// Half an hour unless given.
    timeout_seconds: Option<u32>,
    /// Kept with the question.
    #[ts(as = "Option<Value>")]
    context: Option<Map<String, Value>>,
}

#[derive(Serialize, TS)]
struct PendingOwnerAsk {
    question_id: String,
    timeout_at: Timestamp,
}

#[derive(Serialize, TS)]
#[ts(rename = "OwnerAsked")]
struct Asked {
    ok: bool,
    pending_owner_ask: PendingOwnerAsk,
    note: &'static str,
}

async fn ask(rooms: Arc<Rooms>, call: Call, input: Ask) -> Result<Asked> {
    let (core, room) = enter(&rooms, &call, &input.room_id, input.role).await?;
    ensure_open(&room)?;
    if input.question_id.trim().is_empty() || input.question_text.trim().is_empty() {
        return Err(Error::invalid("The question or its id is empty"));
    }
    if input.options.as_ref().is_some_and(|options| !(2..=MOST_OPTIONS).contains(&options.len())) {
        return Err(Error::invalid("Give two or three options, or none"));
    }
    if let Some(label) =
        input.mandates.iter().flatten().find(|label| room.mandates.iter().all(|mandate| mandate.label != **label))
    {
        return Err(Error::invalid(format!("No mandate of this room has the label “{label}”")));
    }
    let mut context = input.context.unwrap_or_default();
    if !room.mandates.is_empty() && !context.contains_key("mandates") {
        let labels = room.mandates.iter().map(|mandate| &mandate.label);
        let named: Vec<_> = labels.filter(|label| input.question_text.contains(*label)).collect();
        context.insert("mandates".to_owned(), json!(named));
    }
    let given = [
        ("background", json!(input.background)),
        ("options", json!(input.options)),
        ("recommendation", json!(input.recommendation)),
        ("mandates", json!(input.mandates)),
    ];
    context
        .extend(given.into_iter().filter(|(_, value)| !value.is_null()).map(|(name, value)| (name.to_owned(), value)));
    let (question_id, timeout_at) =
        (input.question_id, now() + TimeDelta::seconds(input.timeout_seconds.unwrap_or(USUAL_SECS).into()));
    let pending = Pending {
        question_id: question_id.clone(),
        question_text: input.question_text,
        asked_at: now(),
        timeout_at,
        context_snapshot: context.into(),
        has_lapsed: false,
        dictated: Map::new(),
    };
    core.change(&room.key(), |room| {
        if let Some(earlier) = &room.pending {
            return Err(Error::invalid(format!(
                "The owner has not answered question {}, and there is one at a time",
                earlier.question_id
            )));
        }
        if room.answers.iter().any(|answer| answer.question_id == question_id) {
            return Err(Error::invalid(format!("Question {question_id} has its answer. Give a new question a new id")));
        }
        (room.pending, room.untold) = (Some(pending), None);
        Ok(())
    })
    .await?;
    core.current(&room.key()).await?;
    let note = "It is in your owner's inbox. End your turn: Sayso wakes you when there is an answer.";
    Ok(Asked { ok: true, pending_owner_ask: PendingOwnerAsk { question_id, timeout_at }, note })
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Reply {
    room_id: String,
    role: RoomRole,
    question_id: String,
    decision: Decision,
    /// A draft must repeat it, so the other side sees it.
    evidence: Option<String>,
    source: Option<String>,
}

#[derive(Serialize, TS)]
struct RecordedAnswer {
    question_id: String,
    decision: Decision,
    source: String,
}

#[derive(Serialize, TS)]
#[ts(rename = "OwnerReplied")]
struct Replied {
    ok: bool,
    recorded: RecordedAnswer,
    owner_approvals_count: usize,
    note: &'static str,
}

async fn reply(rooms: Arc<Rooms>, call: Call, input: Reply) -> Result<Replied> {
    call.ensure_enabled("request.answer").await?;
    let (core, room) = enter(&rooms, &call, &input.room_id, input.role).await?;
    let Reply { question_id, decision, evidence, source, .. } = input;
    if evidence.as_ref().is_some_and(|evidence| evidence.trim().is_empty()) {
        return Err(Error::invalid("The evidence is empty"));
    }
    if source.as_ref().is_some_and(|source| !SOURCES.contains(&source.as_str())) {
        return Err(Error::invalid(format!("The source is one of: {}", SOURCES.join(", "))));
    }
    let (key, mut request_id) = (room.key(), None);
    core.change(&key, |room| {
        let pending = room.pending.as_mut().filter(|pending| pending.question_id == question_id);
        let pending =
            pending.ok_or_else(|| Error::not_found(format!("No question {question_id} is waiting in this room")))?;
        pending.dictated = [("decision", json!(decision)), ("evidence", json!(evidence)), ("source", json!(source))]
            .into_iter()
            .map(|(name, value)| (name.to_owned(), value))
            .collect();
        match (pending.has_lapsed, decision) {
            (false, _) => request_id = Some(pending.request_id(&key)),
            (true, Decision::Approve) => {
                return Err(Error::new(ErrorCode::TimedOut, "Its time has run out, so it can only be rejected"));
            }
            (true, Decision::Reject) => {
                let answer = pending.answered(decision);
                room.record(answer);
            }
        }
        Ok(())
    })
    .await?;
    if let Some(id) = request_id {
        let response = if decision == Decision::Approve { Response::approve() } else { Response::reject(None) };
        if let Err(error) = call.forward::<Request>("request.answer", json!({ "id": id, "response": response })).await {
            // Or a refused caller would have worded the owner's later answer.
            core.note(&key, |room| room.pending.iter_mut().for_each(|pending| pending.dictated.clear())).await?;
            return Err(error);
        }
    }
    let answers = core.current(&key).await?.answers;
    let source = answers.last().map(|answer| answer.source.clone()).unwrap_or_default();
    let recorded = RecordedAnswer { question_id, decision, source };
    Ok(Replied {
        ok: true,
        recorded,
        owner_approvals_count: answers.len(),
        note: "It is on record, and the agent can go on.",
    })
}
