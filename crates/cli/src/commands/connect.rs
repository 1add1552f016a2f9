//! Changes to agents' configuration. Each is shown before it is made.

use std::{
    fs,
    io::{self, IsTerminal},
    path::Path,
};

use sayso_agents::{ConfigPlan, SUPPORTED};
use sayso_model::Error;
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

pub fn connect(context: &Context, target: &AgentTarget, mcp: bool) -> Done {
    let agent = sayso_agents::find(&target.agent)?;
    let plan = (agent.installer)().plan_connect(&context.host_options()?.hook_command(), mcp)?;
    let done =
        if plan.is_empty() { "Already connected.".to_owned() } else { format!("Connected. {}", agent.next_step) };
    context.show(&apply(context, &plan, target.yes)?, |_| done);
    Ok(())
}

pub fn disconnect(context: &Context, target: &AgentTarget) -> Done {
    let plan = (sayso_agents::find(&target.agent)?.installer)().plan_disconnect()?;
    let done = if plan.is_empty() { "It was not connected." } else { "Disconnected." };
    context.show(&apply(context, &plan, target.yes)?, |_| done.to_owned());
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
        agents.insert(agent.id.to_owned(), apply(context, &(agent.installer)().plan_disconnect()?, yes)?);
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
    if !(plan.is_empty() && preview.steps.is_empty()) {
        show(&render::preview(&preview));
    }
    confirm("Make this change?", yes || plan.is_empty())?;
    let backups = plan.apply()?;
    backups.iter().for_each(|backup| show(&format!("Backed up to {}", backup.display())));
    Ok(json!({ "changed": !plan.is_empty(), "preview": preview, "backups": backups }))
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
