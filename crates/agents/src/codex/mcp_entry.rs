//! Sayso's entry under `mcp_servers` in Codex's `config.toml`.

use sayso_model::Result;
use toml_edit::{Array, InlineTable, Item, Value};

use crate::{
    HookCommand,
    config::{FileEdit, TomlDocument},
    installer::names_sayso,
};

pub(super) const NAME: &str = "sayso";
const SERVERS: &str = "mcp_servers";
const ENTRY: [&str; 2] = [SERVERS, NAME];
const ENVIRONMENT: [&str; 3] = [SERVERS, NAME, "env"];
const HOME: &str = "SAYSO_HOME";

pub(super) fn is_registered(config: &TomlDocument) -> bool {
    let field = |key| config.get(&[SERVERS, NAME, key]);
    field("command").and_then(Item::as_str).is_some_and(names_sayso)
        && field("args").and_then(|arguments| arguments.get(0)?.as_str()) == Some("mcp")
}

pub(super) fn register(mut config: TomlDocument, command: &HookCommand) -> Result<Option<FileEdit>> {
    let (program, home) = (command.program_text()?, command.home_text()?);
    let is_new = config.get(&ENTRY).is_none();
    let mut ours = own_lines(&config);
    if is_new {
        config.add_table(SERVERS, NAME, entry(program, home))?;
    } else if !is_registered(&config) {
        return Err(config.problem_at(&ENTRY, "the MCP server named “sayso” starts another program"));
    } else {
        config.set(&ENTRY, "command", program.into())?;
        match (home, config.get(&ENVIRONMENT).is_some()) {
            (Some(home), true) => config.set(&ENVIRONMENT, HOME, home.into())?,
            (Some(home), false) => config.set(&ENTRY, "env", environment(home))?,
            (None, _) => config.remove(&[SERVERS, NAME, "env", HOME])?,
        }
    }
    ours.extend(own_lines(&config));
    let verb = if is_new { "Register" } else { "Repair" };
    let step = format!("{verb} Sayso's MCP server in {}.", config.path().display());
    Ok(config.into_edit(step, is_new, &ours))
}

pub(super) fn unregister(mut config: TomlDocument) -> Result<Option<FileEdit>> {
    if !is_registered(&config) {
        return Ok(None);
    }
    let ours = own_lines(&config);
    config.remove(&ENTRY)?;
    let step = format!("Remove Sayso's MCP server from {}.", config.path().display());
    Ok(config.into_edit(step, false, &ours))
}

fn entry(program: &str, home: Option<&str>) -> InlineTable {
    let mut entry = InlineTable::new();
    entry.insert("command", program.into());
    entry.insert("args", Array::from_iter(["mcp"]).into());
    // Codex starts a server with few variables, and this one moves Sayso's usual folder.
    entry.insert("env_vars", Array::from_iter(["XDG_DATA_HOME"]).into());
    entry.extend(home.map(|home| ("env", environment(home))));
    entry
}

fn environment(home: &str) -> Value {
    InlineTable::from_iter([(HOME, home)]).into()
}

/// The lines that Sayso would have written for the entry as it is, which a preview may show.
fn own_lines(config: &TomlDocument) -> Vec<String> {
    let text = |path: &[&str]| config.get(path).and_then(Item::as_str);
    let Some(program) = text(&[SERVERS, NAME, "command"]) else { return Vec::new() };
    TomlDocument::table_lines(SERVERS, NAME, &entry(program, text(&[SERVERS, NAME, "env", HOME])))
}
