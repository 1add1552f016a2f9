use std::cmp::Reverse;

use sayso_model::{Notice, Result, Topic};
use sayso_store::{Durability, notices};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use ts_rs::TS;

use crate::{Action, ActionSpec, Call, NoInput, Target};

pub(super) fn actions() -> Vec<Action> {
    vec![
        ActionSpec::writes("notice.dismiss", "Clear notices")
            .about("Inbox", "Clears one notice, or all of them.")
            .never_asks()
            .unrecorded()
            .forwarded_for(Target::Notice)
            .run(dismiss),
        ActionSpec::reads("notice.list", "List notices")
            .about("Inbox", "The notices that have not been cleared, newest first.")
            .run(list),
    ]
}

pub(super) async fn list(call: Call, _: NoInput) -> Result<Vec<Notice>> {
    let mut notices = call.inbox.showing_notices().await?;
    super::merge(&mut notices, call.mirrored(|mirrors| mirrors.notices()), |notice| Reverse(notice.created_at));
    Ok(notices)
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Dismiss {
    /// Without it, all are cleared.
    id: Option<String>,
}

async fn dismiss(call: Call, input: Dismiss) -> Result<()> {
    let id = match &input.id {
        Some(prefix) => Some(call.inbox.find_notice(prefix).await?.id),
        None => None,
    };
    let mut transaction = call.store().begin(Durability::Process).await?;
    notices::dismiss(&mut transaction, id.as_deref()).await?;
    transaction.commit().await?;
    call.publish(Topic::Notices);
    let mirrored = if id.is_none() { call.mirrored(|mirrors| mirrors.notices()) } else { Vec::new() };
    for notice in mirrored {
        // One that cannot be cleared stays in view, with its machine marked as unreachable.
        let _ = call.forward::<()>("notice.dismiss", json!({ "id": notice.id })).await;
    }
    Ok(())
}
