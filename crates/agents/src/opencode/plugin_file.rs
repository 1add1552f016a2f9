//! The plugin as it is installed: the modules in `plugin/` joined into one file, with Sayso's address at the top.

use std::path::Path;

use sayso_ipc::{Home, RECONNECT_WINDOW};
use sayso_model::{Error, FileChange, Result, limits};
use serde_json::json;

use crate::{
    HookCommand,
    config::{ConfigFile, FileEdit},
};

/// Sayso knows its own file by this start, so it must stay the same in every version.
const MARK: &str = "// Sayso's plugin for OpenCode.";
const MODULES: [&str; 5] = [
    include_str!("plugin/link.js"),
    include_str!("plugin/outbox.js"),
    include_str!("plugin/session.js"),
    include_str!("plugin/rules.js"),
    include_str!("plugin/requests.js"),
];
/// OpenCode calls all that a plugin exports, so only this module keeps its exports.
const ENTRY: &str = include_str!("plugin/sayso.js");

pub(super) fn wanted(command: &HookCommand) -> Result<String> {
    let home = command.home_text()?.map_or_else(Home::locate, |folder| Ok(Home::at(folder)))?;
    let settings = json!({
        "home": home.folder().to_string_lossy(),
        "address": home.address().to_string_lossy(),
        "variables": super::SUPPORTED.forwarded_variables().collect::<Vec<_>>(),
        "longestMessage": limits::MESSAGE_BYTES,
        "reconnectWindowMs": RECONNECT_WINDOW.as_millis(),
    });
    let head = format!("{MARK} `sayso connect opencode` writes this file, and undoes changes to it.");
    let modules = MODULES.iter().flat_map(|module| module.lines().chain([""]));
    let lines = modules.map(|line| line.strip_prefix("export ").unwrap_or(line)).chain(ENTRY.lines());
    let code: Vec<&str> = lines.filter(|line| !names_another_module(line)).collect();
    Ok(format!("{head}\n\nconst SETTINGS = {settings:#};\n\n{}\n", code.join("\n")))
}

fn names_another_module(line: &str) -> bool {
    (line.starts_with("import ") || line.starts_with("/** @import ")) && line.contains(" from \"./")
}

/// The file's text if it is ours, without what an editor or git may have added.
pub(super) fn installed(file: &ConfigFile) -> Option<String> {
    let text = file.text.as_deref()?.trim_start_matches('\u{FEFF}');
    text.trim_start().starts_with(MARK).then(|| text.replace("\r\n", "\n"))
}

pub(super) fn install(path: &Path, wanted: String) -> Result<Option<FileEdit>> {
    let file = ConfigFile::read(path)?;
    let installed = installed(&file);
    let verb = match &installed {
        Some(installed) if installed.trim() == wanted.trim() => return Ok(None),
        Some(_) => "Update",
        None if file.text.is_none() => "Add",
        None => {
            return Err(Error::invalid(format!(
                "{} is not Sayso's plugin, so Sayso left it as it is. Rename it and try again.",
                path.display()
            )));
        }
    };
    let step = format!("{verb} Sayso's plugin, {}.", path.display());
    let shown = FileChange::between(path.display().to_string(), installed.as_deref(), Some(&wanted));
    Ok(Some(FileEdit { is_original: installed.is_none(), file, after: Some(wanted), step, shown }))
}

pub(super) fn remove(path: &Path) -> Result<Option<FileEdit>> {
    let file = ConfigFile::read(path)?;
    Ok(installed(&file).map(|installed| FileEdit {
        shown: FileChange::between(path.display().to_string(), Some(&installed), None),
        step: "Remove Sayso's plugin. An OpenCode that is running keeps it until it exits.".to_owned(),
        file,
        after: None,
        is_original: false,
    }))
}
