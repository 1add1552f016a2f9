//! Sayso's entry under `mcpServers` in an agent's JSON configuration.

use sayso_model::Result;
use serde_json::{Value, json};

use crate::{
    HookCommand,
    config::{
        JsonDocument,
        Step::{self, Key},
    },
    installer::names_sayso,
};

const SERVERS: Step = Key("mcpServers");
const NAME: &str = "sayso";
const ENTRY: [Step; 2] = [SERVERS, Key(NAME)];
const ENVIRONMENT: [Step; 3] = [SERVERS, Key(NAME), Key("env")];
const HOME: &str = "SAYSO_HOME";

pub fn wanted(command: &HookCommand) -> Result<Value> {
    let environment = command.home_text()?.map_or(json!({}), |home| json!({ HOME: home }));
    Ok(json!({ "type": "stdio", "command": command.program_text()?, "args": ["mcp"], "env": environment }))
}

/// The parts of our entry that we wrote, if it is there. Variables that the user added are left out.
pub fn installed(state: &JsonDocument) -> Result<Option<Value>> {
    let entry = state.get(&ENTRY)?;
    let is_ours = entry["command"].as_str().is_some_and(names_sayso) && entry["args"][0] == "mcp";
    Ok(is_ours.then(|| json!(["stdio", entry["command"], "mcp", entry["env"][HOME]])))
}

pub fn register(state: &mut JsonDocument, wanted: &Value) -> Result<()> {
    if !state.expect_object(&[SERVERS])? {
        return state.set(&[], "mcpServers", &json!({ NAME: wanted }));
    }
    if !state.expect_object(&ENTRY)? {
        return state.set(&[SERVERS], NAME, wanted);
    }
    if installed(state)?.is_none() {
        return Err(state.problem_at(&ENTRY, "the MCP server named “sayso” starts another program"));
    }
    state.set(&ENTRY, "command", &wanted["command"])?;
    match (wanted["env"].get(HOME), state.expect_object(&ENVIRONMENT)?) {
        (Some(home), true) => state.set(&ENVIRONMENT, HOME, home),
        (Some(_), false) => state.set(&ENTRY, "env", &wanted["env"]),
        (None, _) => state.remove(&[&ENVIRONMENT[..], &[Key(HOME)]].concat()),
    }
}

pub fn unregister(state: &mut JsonDocument) -> Result<()> {
    state.remove(&ENTRY)?;
    state.prune(&[SERVERS])
}
