//! Sayso's entry under `mcp` in OpenCode's configuration.

use sayso_model::Result;
use serde_json::{Value, json};

use crate::{
    HookCommand,
    config::{
        FileEdit, JsonDocument,
        Step::{self, Key},
    },
    installer::names_sayso,
};

const SERVERS: Step = Key("mcp");
const NAME: &str = "sayso";
const ENTRY: [Step; 2] = [SERVERS, Key(NAME)];
const ENVIRONMENT: [Step; 3] = [SERVERS, Key(NAME), Key("environment")];
const HOME: &str = "SAYSO_HOME";

/// The parts of our entry that we wrote, if it is there. What the user added is left out.
pub(super) fn installed(config: &JsonDocument) -> Result<Option<Value>> {
    let entry = config.get(&ENTRY)?;
    let is_ours = entry["command"][0].as_str().is_some_and(names_sayso) && entry["command"][1] == "mcp";
    Ok(is_ours.then(|| json!(["local", entry["command"][0], "mcp", entry["environment"][HOME]])))
}

pub(super) fn register(mut config: JsonDocument, command: &HookCommand) -> Result<Option<FileEdit>> {
    let mut wanted = json!({ "type": "local", "command": [command.program_text()?, "mcp"] });
    if let Some(home) = command.home_text()? {
        wanted["environment"] = json!({ HOME: home });
    }
    let installed = installed(&config)?;
    if !config.expect_object(&[SERVERS])? {
        config.set(&[], "mcp", &json!({ NAME: wanted }))?;
    } else if !config.expect_object(&ENTRY)? {
        config.set(&[SERVERS], NAME, &wanted)?;
    } else if installed.is_some() {
        repair(&mut config, &wanted)?;
    } else {
        return Err(config.problem_at(&ENTRY, "the MCP server named “sayso” starts another program"));
    }
    let verb = if installed.is_some() { "Repair" } else { "Register" };
    let step = format!("{verb} Sayso's MCP server in {}.", config.path().display());
    config.into_edit(step, installed.is_none(), &[wanted, installed.unwrap_or_default()])
}

fn repair(config: &mut JsonDocument, wanted: &Value) -> Result<()> {
    config.set(&ENTRY, "command", &wanted["command"])?;
    match (wanted["environment"].get(HOME), config.expect_object(&ENVIRONMENT)?) {
        (Some(home), true) => config.set(&ENVIRONMENT, HOME, home),
        (Some(_), false) => config.set(&ENTRY, "environment", &wanted["environment"]),
        (None, _) => config.remove(&[&ENVIRONMENT[..], &[Key(HOME)]].concat()),
    }
}

pub(super) fn unregister(mut config: JsonDocument) -> Result<Option<FileEdit>> {
    let Some(installed) = installed(&config)? else { return Ok(None) };
    config.remove(&ENTRY)?;
    config.prune(&[SERVERS])?;
    let step = format!("Remove Sayso's MCP server from {}.", config.path().display());
    config.into_edit(step, false, &[installed])
}
