//! Changes to agents' configuration. Each is shown before it is made.

use sayso_agents::{ConfigPlan, Supported};
use sayso_host::Wanted;
use sayso_model::{AgentInfo, Preview};
use serde_json::{Value, json};

use super::prompt::confirm;
use crate::{
    arguments::AgentTarget,
    context::{Context, Done, Exit, Stop, print, tell},
    render,
};

/// These commands need no inbox. If one is running, it has its say, and so an agent is refused and reported.
pub async fn ensure_permitted(context: &Context, action: &str) -> Done {
    match context.call::<()>("action.check", json!({ "action": action })).await {
        Err(stop) if stop.exit == Exit::Refused => Err(stop),
        _ => Ok(()),
    }
}

pub async fn connect(context: &Context, target: &AgentTarget, mcp: bool) -> Done {
    let agent = sayso_agents::find(&target.agent)?;
    let outcome = if has_gateway(agent) {
        open_gateway(context, agent, target.yes).await?
    } else {
        let options = context.host_options()?;
        let plan = (agent.installer)().plan_connect(&options.hook_command(), mcp)?;
        agree(context, &plan.preview(), !plan.is_empty(), target.yes)?;
        options.refresh_launcher()?;
        apply(context, &plan)?
    };
    Wanted::of(&context.home).note(agent.id, true);
    context.show(&outcome, |outcome| match outcome["changed"].as_bool() {
        Some(true) => format!("Connected. {}", agent.next_step),
        _ => "Already connected.".to_owned(),
    });
    Ok(())
}

fn has_gateway(agent: &Supported) -> bool {
    (agent.adapter)().gateway().is_some()
}

/// Only the inbox can open a port, so it makes the whole change.
async fn open_gateway(context: &Context, agent: &Supported, yes: bool) -> Done<Value> {
    if !sayso_host::core_is_running(&context.home) {
        let name = agent.name;
        let advice = "Start the app or `sayso serve`, then connect again";
        return Err(Stop::new(Exit::Error, format!("No inbox is running, and {name} needs one to post to. {advice}")));
    }
    let proposed = json!({ "action": "agent.connect", "args": { "agent": agent.id } });
    let preview: Preview = context.call("action.preview", proposed).await?;
    let changes = !preview.files.is_empty();
    agree(context, &preview, changes, yes)?;
    let args = json!({ "agent": agent.id, "fingerprint": preview.fingerprint });
    let info: AgentInfo = context.call("agent.connect", args).await?;
    Ok(json!({ "changed": changes, "preview": preview, "agent": info }))
}

/// An inbox that starts later finds the configuration without Sayso, and leaves the port closed.
pub async fn remove(context: &Context, agent: &Supported, yes: bool) -> Done<Value> {
    let plan = (agent.installer)().plan_disconnect()?;
    agree(context, &plan.preview(), !plan.is_empty(), yes)?;
    let outcome = apply(context, &plan)?;
    Wanted::of(&context.home).note(agent.id, false);
    if has_gateway(agent) && sayso_host::core_is_running(&context.home) {
        context.call::<AgentInfo>("agent.disconnect", json!({ "agent": agent.id })).await?;
    }
    Ok(outcome)
}

pub async fn disconnect(context: &Context, target: &AgentTarget) -> Done {
    let outcome = remove(context, sayso_agents::find(&target.agent)?, target.yes).await?;
    let done = if outcome["changed"] == true { "Disconnected." } else { "It was not connected." };
    context.show(&outcome, |_| done.to_owned());
    Ok(())
}

fn apply(context: &Context, plan: &ConfigPlan) -> Done<Value> {
    let show = if context.json { tell } else { print };
    let preview = plan.preview();
    let backups = plan.apply()?;
    backups.iter().for_each(|backup| show(&format!("Backed up to {}", backup.display())));
    Ok(json!({ "changed": !plan.is_empty(), "preview": preview, "backups": backups }))
}

/// A preview that changes nothing may still carry warnings.
fn agree(context: &Context, preview: &Preview, changes: bool, yes: bool) -> Done {
    let show = if context.json { tell } else { print };
    if changes || !preview.steps.is_empty() {
        show(&render::preview(preview));
    }
    confirm("Make this change?", yes || !changes)
}
