//! Takes Sayso out of everything that it was added to. A step that fails does not stop the others.

use std::io::{self, IsTerminal};

use sayso_agents::SUPPORTED;
use sayso_host::{autostart, cli_link, delete_data};
use sayso_model::Error;
use sayso_secrets::Secrets;
use serde_json::json;

use super::{connect, prompt::confirm, relay};
use crate::context::{Context, Done, Exit, Stop};

pub async fn run(context: &Context, purge: bool, yes: bool) -> Done {
    let folder = context.home.folder();
    if purge && sayso_host::core_is_running(&context.home) {
        return Err(Stop::new(Exit::Error, "Sayso is running. Quit the app or `sayso serve`, then purge"));
    }
    // Asked once and first, since a no to one step would not keep the others from running.
    let question = match purge {
        true => format!(
            "Remove Sayso from every agent, and delete the history, settings, keys and logs in {}?",
            folder.display()
        ),
        false => "Remove Sayso from every agent, and its keys from the keyring?".to_owned(),
    };
    confirm(&question, yes || !io::stdin().is_terminal())?;
    let mut problems = Vec::new();

    let mut agents = serde_json::Map::new();
    for agent in SUPPORTED {
        let outcome = connect::remove(context, agent, true).await.unwrap_or_else(|stop| {
            problems.push(format!("{} may still use Sayso. {}", agent.name, stop.message));
            json!({ "changed": false, "error": stop.message })
        });
        agents.insert(agent.id.to_owned(), outcome);
    }
    let keyring_items = Secrets::of(folder).empty_keyring().await.unwrap_or_else(|error| {
        problems.push(format!("Sayso's keyring items are still there. {error}"));
        0
    });
    let from_the_desktop = [autostart::switch_off(), cli_link::remove(&context.host_options()?.cli)];
    problems.extend(from_the_desktop.into_iter().filter_map(Result::err).map(|error| error.message));

    let stays = format!("Your data stays in {}.", folder.display());
    let result =
        |purged| json!({ "agents": agents, "keyring_items": keyring_items, "purged": purged, "problems": problems });
    // A second try needs the data folder: it lists the keyring's items, and the hooks that are left start from it.
    if !problems.is_empty() {
        let problems = problems.join("\n- ");
        let message = format!("Not all of Sayso was removed:\n- {problems}\nThe rest is done. {stays}");
        return Err(Stop::new(Exit::Error, message).with_json(&result(false)));
    }
    if purge {
        delete_data(&context.home)
            .map_err(|error| Error::failed(format!("Cannot delete all of {}: {error}", folder.display())))?;
    }
    let keys = if keyring_items > 0 { " Its keys are out of the keyring." } else { "" };
    // A relay holds other people's rooms, and may be running.
    let rooms = folder.join(relay::DATABASE);
    let data = match (purge, rooms.exists()) {
        (false, _) => stays,
        (true, false) => "Its data is deleted.".to_owned(),
        (true, true) => format!(
            "Its data is deleted, except for the rooms of `sayso relay`. To delete those, stop the relay and \
             remove {} with any -wal and -shm file beside it.",
            rooms.display()
        ),
    };
    context.show(&result(purge), |_| format!("No agent uses Sayso now.{keys} {data}"));
    Ok(())
}
