//! Sayso's entry among the MCP servers in an agent's JSON configuration.

use sayso_model::Result;
use serde_json::{Value, json};

use crate::{
    HookCommand,
    config::{FileEdit, JsonDocument, Step::Key},
    installer::names_sayso,
};

const NAME: &str = "sayso";
/// A file without this text has no entry of ours.
pub const QUOTED_NAME: &str = "\"sayso\"";
pub const HOME: &str = "SAYSO_HOME";

/// How one agent spells the entry.
pub struct McpEntry {
    /// The key of the object that holds all servers.
    pub servers: &'static str,
    /// The key of a server's variables.
    pub environment: &'static str,
    pub kind: &'static str,
    /// An entry's program and its first argument.
    pub command_of: fn(entry: &Value) -> (&Value, &Value),
    pub wanted: fn(&HookCommand) -> Result<Value>,
}

/// As Claude Code and Gemini CLI have it.
pub const MCP_SERVERS: McpEntry = McpEntry {
    servers: "mcpServers",
    environment: "env",
    kind: "stdio",
    command_of: |entry| (&entry["command"], &entry["args"][0]),
    wanted: |command| {
        let environment = command.home_text()?.map_or(json!({}), |home| json!({ HOME: home }));
        Ok(json!({ "type": "stdio", "command": command.program_text()?, "args": ["mcp"], "env": environment }))
    },
};

impl McpEntry {
    /// The parts of our entry that we wrote, if it is there. What the user added is left out.
    pub fn installed(&self, config: &JsonDocument) -> Result<Option<Value>> {
        let entry = config.get(&[Key(self.servers), Key(NAME)])?;
        let (program, argument) = (self.command_of)(&entry);
        let is_ours = program.as_str().is_some_and(names_sayso) && argument == "mcp";
        Ok(is_ours.then(|| json!([self.kind, program, "mcp", entry[self.environment][HOME]])))
    }

    /// Adds or repairs the entry, and returns it as it is wanted.
    pub fn register(&self, config: &mut JsonDocument, command: &HookCommand) -> Result<Value> {
        let wanted = (self.wanted)(command)?;
        let home = [Key(self.servers), Key(NAME), Key(self.environment), Key(HOME)];
        let (servers, entry, environment) = (&home[..1], &home[..2], &home[..3]);
        if !config.expect_object(servers)? {
            config.set(&[], self.servers, &json!({ NAME: wanted }))?;
        } else if !config.expect_object(entry)? {
            config.set(servers, NAME, &wanted)?;
        } else if self.installed(config)?.is_none() {
            return Err(config.problem_at(entry, "the MCP server named “sayso” starts another program"));
        } else {
            config.set(entry, "command", &wanted["command"])?;
            match (wanted[self.environment].get(HOME), config.expect_object(environment)?) {
                (Some(folder), true) => config.set(environment, HOME, folder)?,
                (Some(_), false) => config.set(entry, self.environment, &wanted[self.environment])?,
                (None, _) => config.remove(&home)?,
            }
        }
        Ok(wanted)
    }

    pub fn unregister(&self, config: &mut JsonDocument) -> Result<()> {
        config.remove(&[Key(self.servers), Key(NAME)])?;
        config.prune(&[Key(self.servers)])
    }

    /// [`Self::register`] as the edit of a file in which nothing else changes.
    pub fn registration(&self, mut config: JsonDocument, command: &HookCommand) -> Result<Option<FileEdit>> {
        let installed = self.installed(&config)?;
        let wanted = self.register(&mut config, command)?;
        let verb = if installed.is_some() { "Repair" } else { "Register" };
        let step = format!("{verb} Sayso's MCP server in {}.", config.path().display());
        config.into_edit(step, installed.is_none(), &[wanted, installed.unwrap_or_default()])
    }

    /// Likewise for [`Self::unregister`].
    pub fn removal(&self, mut config: JsonDocument) -> Result<Option<FileEdit>> {
        let Some(installed) = self.installed(&config)? else { return Ok(None) };
        self.unregister(&mut config)?;
        let step = format!("Remove Sayso's MCP server from {}.", config.path().display());
        config.into_edit(step, false, &[installed])
    }
}
