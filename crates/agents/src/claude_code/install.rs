//! Connects Claude Code: hooks in `settings.json`, and the MCP server in `.claude.json`.

use std::{
    env,
    path::{Path, PathBuf},
};

use sayso_model::{AgentInfo, Connection, Error, Result};

use super::hook_entries::{self, HOOKS};
use crate::{
    ConfigPlan, HookCommand, Installer,
    config::{ConfigFile, JsonDocument, Step::Key},
    installer::{is_on_path, status_of},
    mcp_entry::{MCP_SERVERS, QUOTED_NAME},
};

pub struct ClaudeCodeInstaller {
    /// `None` on a system that names no home folder.
    files: Option<Files>,
    program_found: bool,
}

struct Files {
    settings: PathBuf,
    state: PathBuf,
}

impl ClaudeCodeInstaller {
    /// Finds the files as Claude Code does: under `CLAUDE_CONFIG_DIR`, or else the home folder.
    pub fn from_environment() -> Self {
        let config_dir = env::var_os("CLAUDE_CONFIG_DIR").and_then(|folder| std::path::absolute(folder).ok());
        let home = env::home_dir().filter(|home| home.is_absolute()).or(config_dir.clone());
        Self {
            files: home.and_then(|home| Self::new(&home, config_dir.as_deref()).files),
            program_found: is_on_path("claude"),
        }
    }

    /// `config_dir` stands for `CLAUDE_CONFIG_DIR`.
    pub fn new(home: &Path, config_dir: Option<&Path>) -> Self {
        let settings = config_dir.map_or(home.join(".claude"), Path::to_owned).join("settings.json");
        let state = config_dir.unwrap_or(home).join(".claude.json");
        Self { files: Some(Files { settings, state }), program_found: false }
    }

    fn files(&self) -> Result<&Files> {
        let homeless =
            || Error::not_found("There is no home folder to find Claude Code in. Set HOME or CLAUDE_CONFIG_DIR.");
        self.files.as_ref().ok_or_else(homeless)
    }

    fn connection(&self, command: &HookCommand) -> Result<(Connection, Vec<String>)> {
        let settings = JsonDocument::read(&self.files()?.settings)?;
        let connection = HOOKS.connection(&settings, || self.plan_connect(command, false))?;
        Ok((connection, settings_warnings(&settings)?))
    }

    fn is_mcp_registered(&self) -> Result<bool> {
        Ok(MCP_SERVERS.installed(&JsonDocument::read(&self.files()?.state)?)?.is_some())
    }
}

impl Installer for ClaudeCodeInstaller {
    fn status(&self, command: &HookCommand) -> AgentInfo {
        let settings = self.files.as_ref().map(|files| files.settings.as_path());
        AgentInfo {
            mcp_registered: self.is_mcp_registered().unwrap_or(false),
            ..status_of(&super::SUPPORTED, self.program_found, settings, self.connection(command))
        }
    }

    fn plan_connect(&self, command: &HookCommand, mcp: bool) -> Result<ConfigPlan> {
        let files = self.files()?;
        let settings = JsonDocument::read(&files.settings)?;
        let mut warnings = settings_warnings(&settings)?;
        let hooks = HOOKS.edit(settings, &hook_entries::wanted(command)?)?;

        let mut server = None;
        if mcp || self.is_mcp_registered().unwrap_or(false) {
            let state = JsonDocument::read(&files.state)?;
            warnings.extend(loose_json_warning(&state));
            server = MCP_SERVERS.registration(state, command)?;
        }
        Ok(ConfigPlan::new([hooks, server], warnings))
    }

    fn plan_disconnect(&self) -> Result<ConfigPlan> {
        let files = self.files()?;
        let hooks = HOOKS.edit(JsonDocument::read(&files.settings)?, &[])?;
        let may_name_server = ConfigFile::may_hold(&files.state, QUOTED_NAME);
        let server = if may_name_server { MCP_SERVERS.removal(JsonDocument::read(&files.state)?)? } else { None };
        Ok(ConfigPlan::new([hooks, server], Vec::new()))
    }
}

/// What would keep the hooks from working as meant, and is the user's to change.
fn settings_warnings(settings: &JsonDocument) -> Result<Vec<String>> {
    let path = settings.path().display();
    let mut warnings = Vec::from_iter(loose_json_warning(settings));
    if settings.get(&[Key("disableAllHooks")])? == true {
        warnings.push(format!("“disableAllHooks” is set in {path}. Sayso hears nothing until you remove it."));
    }
    warnings.extend(HOOKS.hand_written_warning(settings)?);
    Ok(warnings)
}

/// Claude Code reads a byte order mark, but drops a whole file for one comment or trailing comma.
fn loose_json_warning(document: &JsonDocument) -> Option<String> {
    let (path, line) = (document.path().display(), document.first_loose_line()?);
    Some(format!(
        "{path} has a comment or a trailing comma on line {line}. Claude Code ignores the whole file until you remove it."
    ))
}
