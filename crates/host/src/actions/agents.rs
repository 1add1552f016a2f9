use std::sync::Arc;

use sayso_agents::{ConfigPlan, HookCommand, SUPPORTED, Supported};
use sayso_inbox::{Action, ActionSpec, Call, NoInput};
use sayso_model::{AgentInfo, Check, Connection, Preview, Result, Topic};
use sayso_store::sessions;
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use crate::{Options, Wanted, checks};

pub(super) fn actions(options: &Options) -> Vec<Action> {
    let command = Arc::new(options.hook_command());
    let (listed, checked) = (command.clone(), command);
    vec![
        changing(
            ActionSpec::writes("agent.connect", "Connect an agent")
                .about("Agents", "Adds Sayso's hooks to an agent's configuration, after backing it up.")
                .summary(|input: &Change| format!("Connect {}", input.agent)),
            options.clone(),
            Direction::Connect,
        ),
        changing(
            ActionSpec::writes("agent.disconnect", "Disconnect an agent")
                .about("Agents", "Removes Sayso's hooks and MCP server from an agent's configuration.")
                .summary(|input: &Change| format!("Disconnect {}", input.agent)),
            options.clone(),
            Direction::Disconnect,
        ),
        ActionSpec::reads("agent.list", "List agents")
            .about("Agents", "The agents that Sayso supports, and whether each is installed and connected.")
            .run(move |call, _: NoInput| list(call, listed.clone())),
        ActionSpec::reads("agent.check", "Check an agent's connection")
            .about("Agents", "Checks an agent's configuration, and sends a test event the way that its events take.")
            .only_at_the_desk()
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

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Connect,
    Disconnect,
}

fn changing(spec: ActionSpec<Change>, options: Options, direction: Direction) -> Action {
    let previewed = Arc::new(options.hook_command());
    spec.only_at_the_desk()
        .reserved_for_people()
        .preview(move |call, input| preview(call, input, previewed.clone(), direction))
        .run(move |call, input| apply(call, input, options.clone(), direction))
}

fn plan(agent: &Supported, command: &HookCommand, input: &Change, direction: Direction) -> Result<ConfigPlan> {
    match direction {
        Direction::Connect => (agent.installer)().plan_connect(command, input.mcp == Some(true)),
        Direction::Disconnect => (agent.installer)().plan_disconnect(),
    }
}

async fn preview(call: Call, input: Change, command: Arc<HookCommand>, direction: Direction) -> Result<Preview> {
    let agent = sayso_agents::find(&input.agent)?;
    match call.agent(agent.id)?.gateway() {
        Some(gateway) if direction == Direction::Connect => gateway.preview().await,
        _ => Ok(plan(agent, &command, &input, direction)?.preview()),
    }
}

async fn apply(call: Call, input: Change, options: Options, direction: Direction) -> Result<AgentInfo> {
    let command = options.hook_command();
    let agent = sayso_agents::find(&input.agent)?;
    match call.agent(agent.id)?.gateway() {
        Some(gateway) if direction == Direction::Connect => {
            call.ensure_as_previewed(&gateway.preview().await?, input.fingerprint.as_deref())?;
            gateway.open().await?;
        }
        gateway => {
            let plan = plan(agent, &command, &input, direction)?;
            call.ensure_as_previewed(&plan.preview(), input.fingerprint.as_deref())?;
            if direction == Direction::Connect {
                options.refresh_launcher()?;
            }
            plan.apply()?;
            if let Some(gateway) = gateway {
                gateway.close().await?;
            }
        }
    }
    Wanted::of(&options.home).note(agent.id, direction == Direction::Connect);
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
    let mut info = (agent.installer)().status(command);
    if let Some(gateway) = call.agent(agent.id)?.gateway()
        && let Some(problem) = gateway.problem().await
    {
        (info.connection, info.problem) = (Connection::Stale, Some(problem));
    }
    Ok(AgentInfo { last_heard_at, enabled: call.settings().has_on(agent.id), ..info })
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
