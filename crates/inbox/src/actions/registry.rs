use sayso_model::{ActionInfo, Caller, Policy, Preview, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use ts_rs::TS;

use crate::{Action, ActionSpec, Call, NoInput};

pub(super) fn actions() -> Vec<Action> {
    vec![
        ActionSpec::reads("action.list", "List the actions")
            .about("Settings", "Every action with its aliases, input and policy on each surface.")
            .for_agents(Policy::Allow)
            .internal()
            .run(list),
        ActionSpec::reads("action.preview", "Preview an action")
            .about("Settings", "What a call would change, without making it.")
            .only_at_the_desk()
            .internal()
            .run(preview),
        ActionSpec::reads("action.check", "Check an action")
            .about("Settings", "Fails as a call to the action would if it is off for this caller.")
            .for_agents(Policy::Allow)
            .internal()
            .run(check),
        ActionSpec::reads("caller.get", "Identify the caller")
            .about("Settings", "The surface and session that the caller is taken for.")
            .for_agents(Policy::Allow)
            .internal()
            .run(|call, _: NoInput| std::future::ready(Ok::<Caller, _>(call.caller))),
    ]
}

async fn list(call: Call, _: NoInput) -> Result<Vec<ActionInfo>> {
    Ok(call.inbox.0.registry.describe(&call.inbox.rules()))
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Proposed {
    action: String,
    args: Value,
}

async fn preview(call: Call, input: Proposed) -> Result<Preview> {
    let action = call.inbox.ensure_enabled(&call.caller, &input.action).await?;
    call.inbox.preview(call.clone(), action, &input.args).await
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Named {
    action: String,
}

async fn check(call: Call, input: Named) -> Result<()> {
    call.inbox.ensure_enabled(&call.caller, &input.action).await.map(drop)
}
