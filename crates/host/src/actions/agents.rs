use std::{future::ready, sync::Arc};

use sayso_agents::{ConfigPlan, HookCommand, SUPPORTED, Supported};
use sayso_inbox::{Action, ActionSpec, Call, NoInput};
use sayso_model::{AgentInfo, Check, Connection, Result, Surface, Topic};
use sayso_store::sessions;
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use crate::checks;

pub(super) fn actions(command: HookCommand) -> Vec<Action> {
    let command = Arc::new(command);
    let (listed, checked) = (command.clone(), command.clone());
    vec![
        changing(
            ActionSpec::writes("agent.connect", "Connect an agent")
                .about("Agents", "Adds Sayso's hooks to an agent's configuration, after backing it up.")
                .summary(|input: &Change| format!("Connect {}", input.agent)),
            command.clone(),
            |agent, command, input| (agent.installer)().plan_connect(command, input.mcp == Some(true)),
        ),
        changing(
            ActionSpec::writes("agent.disconnect", "Disconnect an agent")
                .about("Agents", "Removes Sayso's hooks and MCP server from an agent's configuration.")
                .summary(|input: &Change| format!("Disconnect {}", input.agent)),
            command,
            |agent, _, _| (agent.installer)().plan_disconnect(),
        ),
        ActionSpec::reads("agent.list", "List agents")
            .about("Agents", "The agents that Sayso supports, and whether each is installed and connected.")
            .run(move |call, _: NoInput| list(call, listed.clone())),
        ActionSpec::reads("agent.check", "Check an agent's connection")
            .about("Agents", "Checks an agent's configuration, and sends a test event the way that its events take.")
            .only_on(&[Surface::App, Surface::Cli])
            .run(move |call, input| check(call, input, checked.clone())),
    ]
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Change {
    agent: String,
    /// When connecting: also registers Sayso's MCP server.
    mcp: Option<bool>,
    /// The fingerprint of the preview that was shown. Nothing is written if the files have changed since.
    fingerprint: Option<String>,
}

type Planner = fn(&Supported, &HookCommand, &Change) -> Result<ConfigPlan>;

fn changing(spec: ActionSpec<Change>, command: Arc<HookCommand>, planner: Planner) -> Action {
    let previewed = command.clone();
    spec.only_on(&[Surface::App, Surface::Cli])
        .reserved_for_people()
        .preview(move |_, input| {
            let plan = sayso_agents::find(&input.agent).and_then(|agent| planner(agent, &previewed, &input));
            ready(plan.map(|plan| plan.preview()))
        })
        .run(move |call, input| apply(call, input, command.clone(), planner))
}

async fn apply(call: Call, input: Change, command: Arc<HookCommand>, planner: Planner) -> Result<AgentInfo> {
    let agent = sayso_agents::find(&input.agent)?;
    let plan = planner(agent, &command, &input)?;
    call.ensure_as_previewed(&plan.preview(), input.fingerprint.as_deref())?;
    plan.apply()?;
    call.publish(Topic::Agents);
    describe(&call, agent, &command).await
}

async fn list(call: Call, command: Arc<HookCommand>) -> Result<Vec<AgentInfo>> {
    let mut agents = Vec::new();
    for agent in SUPPORTED {
        agents.push(describe(&call, agent, &command).await?);
    }
    Ok(agents)
}

async fn describe(call: &Call, agent: &Supported, command: &HookCommand) -> Result<AgentInfo> {
    let last_heard_at = sessions::last_heard(call.store().reader(), agent.id).await?;
    Ok(AgentInfo { last_heard_at, enabled: call.settings().has_on(agent.id), ..(agent.installer)().status(command) })
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Named {
    agent: String,
}

async fn check(call: Call, input: Named, command: Arc<HookCommand>) -> Result<Vec<Check>> {
    let agent = sayso_agents::find(&input.agent)?;
    let info = describe(&call, agent, &command).await?;
    let mut found = vec![checks::check_configuration(&info)];
    if info.connection != Connection::Connected {
        return Ok(found);
    }
    if agent.has_hooks {
        found.push(checks::check_hook(agent, &command).await);
    }
    if let Some(outcome) = call.agent(agent.id)?.check().await {
        let name = format!("{}: connection", agent.name);
        found.push(Check { name, ok: outcome.is_ok(), detail: outcome.unwrap_or_else(|error| error.message) });
    }
    Ok(found)
}
