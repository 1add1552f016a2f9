//! Takes Sayso out of everything that it was added to. A step that fails does not stop the others.

use std::{
    fs,
    io::{self, IsTerminal},
};

use sayso_agents::SUPPORTED;
use sayso_host::{Launcher, Wanted, autostart, cli_link};
use sayso_ipc::Home;
use sayso_model::Error;
use sayso_secrets::Secrets;
use serde_json::json;

use super::connect::{self, confirm};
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
    let data = if purge { "Its data is deleted." } else { &stays };
    context.show(&result(purge), |_| format!("No agent uses Sayso now.{keys} {data}"));
    Ok(())
}

/// `SAYSO_HOME` may name a folder that holds other things too, so only what Sayso wrote is deleted.
fn delete_data(home: &Home) -> io::Result<()> {
    let is_ours = |name: &str| {
        name.starts_with("sayso.db")
            || (name.starts_with("sayso-2") && (name.contains(".db") || name.ends_with(".rules.toml")))
            || name.starts_with(sayso_secrets::FILE_NAME)
            || (name.starts_with("sayso.") && name.ends_with(".log"))
            || matches!(name, "sayso.sock" | "core.lock" | "app.lock" | "rules.toml" | "pipe-name" | "window.json")
    };
    let launcher_removed = Launcher::of(home).remove();
    let data = home.folder();
    let webview = data.join("desktop/webview");
    if webview.is_dir() {
        fs::remove_dir_all(webview)?;
    }
    let folders = [home.logs(), data.join("backups"), data.join("desktop"), data.join(Wanted::FOLDER), data.to_owned()];
    for folder in folders.iter().filter(|folder| folder.is_dir()) {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if entry.file_name().to_str().is_some_and(is_ours) {
                fs::remove_file(entry.path())?;
            }
        }
        let _holds_other_files = fs::remove_dir(folder);
    }
    launcher_removed
}
