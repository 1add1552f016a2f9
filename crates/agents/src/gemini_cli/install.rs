//! Connects Gemini CLI: hooks and the MCP server, both in `settings.json`.
//!
//! Invariant: no policy is ever written. One that allows would still apply where the hooks do not run.

use std::{
    env,
    path::{Path, PathBuf},
};

use sayso_model::{AgentInfo, Connection, Error, Result};
use serde_json::{Value, json};

use super::{SUPPORTED, tools::SHELL};
use crate::{
    ConfigPlan, HookCommand, Installer,
    config::{JsonDocument, Step::Key},
    hook_entries::{Entry, HookEntries},
    hook_line,
    installer::{is_on_path, status_of},
    mcp_entry::MCP_SERVERS,
};

const HOOKS: HookEntries = HookEntries {
    agent: SUPPORTED.id,
    events: &["SessionStart", "BeforeAgent", "BeforeTool", "Notification", "AfterTool", "AfterAgent", "SessionEnd"],
    is_ours: |hook| hook["command"].as_str().is_some_and(|line| hook_line::is_ours(line, SUPPORTED.id)),
};
const HOOK_NAME: &str = "sayso";
const REPORT_MILLISECONDS: u32 = 10_000;

pub struct GeminiCliInstaller {
    /// `None` on a system that names no home folder.
    settings: Option<PathBuf>,
    program_found: bool,
}

impl GeminiCliInstaller {
    /// Finds the file as Gemini CLI does, for which `GEMINI_CLI_HOME` stands in for the home folder.
    pub fn from_environment() -> Self {
        let chosen = env::var_os("GEMINI_CLI_HOME").and_then(|folder| std::path::absolute(folder).ok());
        let home = chosen.or(env::home_dir().filter(|home| home.is_absolute()));
        Self { settings: home.and_then(|home| Self::new(&home).settings), program_found: is_on_path("gemini") }
    }

    pub fn new(home: &Path) -> Self {
        Self { settings: Some(home.join(".gemini").join("settings.json")), program_found: false }
    }

    fn read(&self) -> Result<JsonDocument> {
        let homeless =
            || Error::not_found("There is no home folder to find Gemini CLI in. Set HOME or GEMINI_CLI_HOME.");
        JsonDocument::read(self.settings.as_ref().ok_or_else(homeless)?)
    }

    fn connection(&self, command: &HookCommand) -> Result<(Connection, Vec<String>)> {
        let settings = self.read()?;
        let connection = HOOKS.connection(&settings, || self.plan_connect(command, false))?;
        Ok((connection, warnings(&settings)?))
    }
}

impl Installer for GeminiCliInstaller {
    fn status(&self, command: &HookCommand) -> AgentInfo {
        let server = self.read().and_then(|settings| MCP_SERVERS.installed(&settings));
        AgentInfo {
            mcp_registered: server.is_ok_and(|server| server.is_some()),
            ..status_of(&SUPPORTED, self.program_found, self.settings.as_deref(), self.connection(command))
        }
    }

    fn plan_connect(&self, command: &HookCommand, mcp: bool) -> Result<ConfigPlan> {
        let mut settings = self.read()?;
        let warnings = warnings(&settings)?;
        let server = MCP_SERVERS.installed(&settings)?;
        let has_server = mcp || server.is_some();
        let is_original = server.is_none() && HOOKS.installed(&settings)?.is_empty();

        let mut ours = HOOKS.reconcile(&mut settings, &wanted_hooks(command)?)?;
        if has_server {
            let wanted = MCP_SERVERS.register(&mut settings, command)?;
            ours.extend(server.into_iter().chain([wanted]));
        }
        let (what, path) = (parts(has_server), settings.path().display());
        let step = if is_original { format!("Add {what} to {path}.") } else { format!("Update {what} in {path}.") };
        Ok(ConfigPlan::new([settings.into_edit(step, is_original, &ours)?], warnings))
    }

    fn plan_disconnect(&self) -> Result<ConfigPlan> {
        let mut settings = self.read()?;
        let server = MCP_SERVERS.installed(&settings)?;
        // In the reverse of the order in which they were added.
        if server.is_some() {
            MCP_SERVERS.unregister(&mut settings)?;
        }
        let step = format!("Remove {} from {}.", parts(server.is_some()), settings.path().display());
        let ours: Vec<Value> = HOOKS.reconcile(&mut settings, &[])?.into_iter().chain(server).collect();
        Ok(ConfigPlan::new([settings.into_edit(step, false, &ours)?], Vec::new()))
    }
}

fn parts(has_server: bool) -> &'static str {
    if has_server { "Sayso's hooks and MCP server" } else { "Sayso's hooks" }
}

fn wanted_hooks(command: &HookCommand) -> Result<Vec<Entry>> {
    let line = hook_line::write(command, SUPPORTED.id, SHELL)?;
    let hook = json!({ "type": "command", "name": HOOK_NAME, "command": line, "timeout": REPORT_MILLISECONDS });
    Ok(HOOKS.events.iter().map(|event| Entry { event: (*event).to_owned(), hook: hook.clone() }).collect())
}

/// What would keep the hooks from working as meant, and is the user's to change.
fn warnings(settings: &JsonDocument) -> Result<Vec<String>> {
    let path = settings.path().display();
    let switches = settings.get(&[Key("hooksConfig")])?;
    let is_ours_disabled =
        switches["disabled"].as_array().is_some_and(|names| names.iter().any(|name| name == HOOK_NAME));
    let unreadable = |flaw: String| format!("{path} has {flaw}. Gemini CLI does not start until you remove it.");
    let warnings = [
        settings.has_byte_order_mark().then(|| unreadable("a byte order mark".to_owned())),
        settings.first_trailing_comma_line().map(|line| unreadable(format!("a trailing comma on line {line}"))),
        (switches["enabled"] == false)
            .then(|| format!("“hooksConfig.enabled” is false in {path}. Sayso hears nothing until you remove it.")),
        is_ours_disabled.then(|| {
            format!("“hooksConfig.disabled” in {path} names Sayso's hooks. Sayso hears nothing until you remove that.")
        }),
        HOOKS.hand_written_warning(settings)?,
    ];
    Ok(warnings.into_iter().flatten().collect())
}
