//! Changes to agents' configuration. Each is shown before it is made.

use std::{
    fs,
    io::{self, IsTerminal},
    path::Path,
};

use sayso_agents::{ConfigPlan, SUPPORTED, Supported};
use sayso_model::{AgentInfo, Error, Preview};
use sayso_secrets::Secrets;
use serde_json::{Value, json};

use super::reply_words::Word;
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
        apply(context, &(agent.installer)().plan_connect(&context.host_options()?.hook_command(), mcp)?, target.yes)?
    };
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
async fn remove(context: &Context, agent: &Supported, yes: bool) -> Done<Value> {
    let outcome = apply(context, &(agent.installer)().plan_disconnect()?, yes)?;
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

pub async fn uninstall(context: &Context, purge: bool, yes: bool) -> Done {
    let folder = context.home.folder();
    if purge && sayso_host::core_is_running(&context.home) {
        return Err(Stop::new(Exit::Error, "Sayso is running. Quit the app or `sayso serve`, then purge"));
    }
    let yes = yes || !io::stdin().is_terminal();
    let mut agents = serde_json::Map::new();
    for agent in SUPPORTED {
        agents.insert(agent.id.to_owned(), remove(context, agent, yes).await?);
    }
    if purge {
        confirm(&format!("Delete the history, settings, keys and logs in {}?", folder.display()), yes)?;
    }
    // Before the purge, which deletes the list of these items.
    let keyring_items = Secrets::of(folder).empty_keyring().await.map_err(|error| {
        Error::failed(format!("No agent uses Sayso now, but its keyring items and its data are still there. {error}"))
    })?;
    if purge {
        delete_data(folder)
            .map_err(|error| Error::failed(format!("Cannot delete all of {}: {error}", folder.display())))?;
    }
    let data =
        if purge { "Its data is deleted.".to_owned() } else { format!("Your data stays in {}.", folder.display()) };
    let keys = if keyring_items > 0 { " Its keys are out of the keyring." } else { "" };
    let result = json!({ "agents": agents, "keyring_items": keyring_items, "purged": purge });
    context.show(&result, |_| format!("No agent uses Sayso now.{keys} {data}"));
    Ok(())
}

fn apply(context: &Context, plan: &ConfigPlan, yes: bool) -> Done<Value> {
    let show = if context.json { tell } else { print };
    let preview = plan.preview();
    agree(context, &preview, !plan.is_empty(), yes)?;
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

pub fn confirm(question: &str, yes: bool) -> Done {
    if yes {
        return Ok(());
    }
    eprint!("{question} [y/N] ");
    match io::stdin().lines().next() {
        Some(Ok(line)) if Word::of(&line) == Some(Word::Yes) => Ok(()),
        Some(_) => Err(Stop::new(Exit::Refused, "Nothing was changed")),
        None => Err(Stop::new(Exit::Error, "Nothing was changed, since nobody answered. Pass --yes to go ahead")),
    }
}

/// `SAYSO_HOME` may name a folder that holds other things too, so only what Sayso wrote is deleted.
fn delete_data(folder: &Path) -> io::Result<()> {
    let is_ours = |name: &str| {
        name.starts_with("sayso.db")
            || (name.starts_with("sayso-2") && (name.contains(".db") || name.ends_with(".rules.toml")))
            || name.starts_with(sayso_secrets::FILE_NAME)
            || (name.starts_with("sayso.") && name.ends_with(".log"))
            || matches!(name, "sayso.sock" | "core.lock" | "app.lock" | "rules.toml" | "pipe-name")
    };
    for folder in [&folder.join("logs"), &folder.join("backups"), folder].into_iter().filter(|folder| folder.is_dir()) {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if entry.file_name().to_str().is_some_and(is_ours) {
                fs::remove_file(entry.path())?;
            }
        }
        let _ = fs::remove_dir(folder);
    }
    Ok(())
}
