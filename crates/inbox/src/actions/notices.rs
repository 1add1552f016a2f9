use sayso_model::{Notice, Result, Topic};
use sayso_store::{Durability, notices};
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use crate::{Action, ActionSpec, Call, NoInput};

pub(super) fn actions() -> Vec<Action> {
    vec![
        ActionSpec::writes("notice.dismiss", "Clear notices")
            .about("Inbox", "Clears one notice, or all of them.")
            .never_asks()
            .unrecorded()
            .run(dismiss),
        ActionSpec::reads("notice.list", "List notices")
            .about("Inbox", "The notices that have not been cleared, newest first.")
            .run(list),
    ]
}

async fn list(call: Call, _: NoInput) -> Result<Vec<Notice>> {
    call.inbox.showing_notices().await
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
        Some(prefix) => {
            let showing = call.inbox.showing_notices().await?;
            Some(super::by_prefix(showing, prefix, "notice", |notice| &notice.id)?.id)
        }
        None => None,
    };
    let mut transaction = call.store().begin(Durability::Process).await?;
    notices::dismiss(&mut transaction, id.as_deref()).await?;
    transaction.commit().await?;
    call.publish(Topic::Notices);
    Ok(())
}
