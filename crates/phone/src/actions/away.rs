//! "While you were away".

use sayso_inbox::{Action, ActionSpec, Call};
use sayso_model::{ActorKind, CancelReason, Error, InboxView, RequestRow, Result, Timestamp};
use sayso_store::requests;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

const MOST_SETTLED: u32 = 500;

pub(super) fn action() -> Action {
    ActionSpec::reads("history.away", "Read what happened while you were away")
        .about("Requests", "What was decided outside the app since then, what expired, and what still waits.")
        .run(read)
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Since {
    /// A time in RFC 3339.
    since: String,
}

/// The first two lists are newest first.
#[derive(Serialize, TS)]
struct Away {
    decided: Vec<RequestRow>,
    expired: Vec<RequestRow>,
    waiting: Vec<RequestRow>,
}

async fn read(call: Call, Since { since }: Since) -> Result<Away> {
    let since: Timestamp =
        since.parse().map_err(|_| Error::invalid(format!("“{since}” is not a time such as 2026-01-31T09:00:00Z")))?;
    let settled = requests::settled_elsewhere(call.store().reader(), since, MOST_SETTLED).await?;
    let (expired, decided) = settled.into_iter().partition(ran_out_of_time);
    let inbox: InboxView = call.forward("inbox.get", json!({})).await?;
    Ok(Away { decided, expired, waiting: inbox.requests })
}

fn ran_out_of_time(row: &RequestRow) -> bool {
    let by_a_person = row.decided_by.as_ref().is_some_and(|actor| actor.kind == ActorKind::Person);
    matches!(row.cancel_reason, Some(CancelReason::Expired | CancelReason::HandedBack)) && !by_a_person
}
