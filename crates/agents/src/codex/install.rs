//! Connects Codex: hooks in `hooks.json`, and the MCP server in `config.toml`.

use std::path::PathBuf;

use sayso_model::{AgentInfo, Connection, Result, Shell};
use serde_json::json;

use super::{SUPPORTED, home::CodexHome, mcp_entry, trust};
use crate::{
    ConfigPlan, HookCommand, Installer,
    config::{ConfigFile, JsonDocument, Step::Key, TomlDocument},
    hook_entries::{Entry, HookEntries, REPORT_SECONDS, WAIT_FOR_PERSON_SECONDS},
    hook_line,
    installer::{is_on_path, status_of},
};

const HOOKS: HookEntries = HookEntries {
    agent: SUPPORTED.id,
    events: &[
        "SessionStart",
        "UserPromptSubmit",
        "PreToolUse",
        "PermissionRequest",
        "PostToolUse",
        "Stop",
        "Interrupt",
        "SubagentStop",
        "SessionEnd",
    ],
    is_ours: |hook| hook["command"].as_str().is_some_and(|line| hook_line::is_ours(line, SUPPORTED.id)),
};
/// The most that Codex gives a hook while it stops.
const PARTING_SECONDS: u32 = 3;

pub struct CodexInstaller {
    home: Result<CodexHome>,
    program_found: bool,
}

impl CodexInstaller {
    pub fn from_environment() -> Self {
        Self { home: CodexHome::from_environment(), program_found: is_on_path("codex") }
    }

    /// `folder` stands for `CODEX_HOME`.
    pub fn new(folder: PathBuf) -> Self {
        Self { home: Ok(CodexHome(folder)), program_found: false }
    }

    fn connection(&self, command: &HookCommand) -> Result<(Connection, Vec<String>)> {
        let home = self.home.clone()?;
        let hooks = JsonDocument::read(&home.hooks())?;
        let installed = HOOKS.installed(&hooks)?;
        let mut problems = warnings(&home, &hooks)?;
        let connection = if installed.is_empty() {
            Connection::NotConnected
        } else if self.plan_connect(command, false)?.is_empty() {
            let config = TomlDocument::read(&home.config());
            problems.extend(config.ok().and_then(|config| trust::problem(&home, &installed, &config)));
            Connection::Connected
        } else {
            Connection::Stale
        };
        Ok((connection, problems))
    }

    fn is_mcp_registered(&self) -> bool {
        let config = self.home.clone().and_then(|home| TomlDocument::read(&home.config()));
        config.is_ok_and(|config| mcp_entry::is_registered(&config))
    }
}

impl Installer for CodexInstaller {
    fn status(&self, command: &HookCommand) -> AgentInfo {
        let hooks = self.home.as_ref().ok().map(CodexHome::hooks);
        AgentInfo {
            mcp_registered: self.is_mcp_registered(),
            ..status_of(&SUPPORTED, self.program_found, hooks.as_deref(), self.connection(command))
        }
    }

    fn plan_connect(&self, command: &HookCommand, mcp: bool) -> Result<ConfigPlan> {
        let home = self.home.clone()?;
        let hooks = JsonDocument::read(&home.hooks())?;
        let warnings = warnings(&home, &hooks)?;
        let hooks = HOOKS.edit(hooks, &wanted(command)?)?;
        let server = match mcp || self.is_mcp_registered() {
            true => mcp_entry::register(TomlDocument::read(&home.config())?, command)?,
            false => None,
        };
        Ok(ConfigPlan::new([hooks, server], warnings))
    }

    fn plan_disconnect(&self) -> Result<ConfigPlan> {
        let home = self.home.clone()?;
        let hooks = JsonDocument::read(&home.hooks())?;
        let warning = trust::shift_warning(&HOOKS.installed(&hooks)?, &hooks.get(&[Key("hooks")])?);
        let may_name_server = ConfigFile::may_hold(&home.config(), mcp_entry::NAME);
        let server = if may_name_server { mcp_entry::unregister(TomlDocument::read(&home.config())?)? } else { None };
        Ok(ConfigPlan::new([HOOKS.edit(hooks, &[])?, server], Vec::from_iter(warning)))
    }
}

/// The daemon needs no hooks. They are how the person says that Sayso may join it.
pub(super) fn is_connected(home: &CodexHome) -> Result<bool> {
    Ok(!HOOKS.installed(&JsonDocument::read(&home.hooks())?)?.is_empty())
}

/// Codex trusts an entry by its hash, so any change here has every user review the hooks again.
fn wanted(command: &HookCommand) -> Result<Vec<Entry>> {
    let line = hook_line::write(command, SUPPORTED.id, if cfg!(windows) { Shell::Powershell } else { Shell::Posix })?;
    let entry = |event: &&str| {
        let timeout = match *event {
            // A question waits in `PreToolUse`.
            "PermissionRequest" | "PreToolUse" => WAIT_FOR_PERSON_SECONDS,
            "Interrupt" | "SessionEnd" => PARTING_SECONDS,
            _ => REPORT_SECONDS,
        };
        let mut hook = json!({ "type": "command", "command": line, "timeout": timeout });
        if *event == "PermissionRequest" {
            hook["statusMessage"] = "Asking in Sayso".into();
        }
        Entry { event: (*event).to_owned(), hook }
    };
    Ok(HOOKS.events.iter().map(entry).collect())
}

/// What would keep the hooks from working as meant, and is the user's to change.
fn warnings(home: &CodexHome, hooks: &JsonDocument) -> Result<Vec<String>> {
    let path = hooks.path().display();
    let ignored = |cause: &str| format!("{path} {cause}. Codex runs none of its hooks until you remove it.");
    let loose = hooks.first_loose_line().map(|line| format!("has a comment or a trailing comma on line {line}"));
    let has_mark = ConfigFile::read(hooks.path())?.text.is_some_and(|text| text.starts_with('\u{FEFF}'));
    let marked = has_mark.then(|| "starts with a byte order mark".to_owned());
    let config = match TomlDocument::read(&home.config()) {
        Ok(config) => (config.get(&["features", "hooks"]).and_then(|item| item.as_bool()) == Some(false)).then(|| {
            format!("“features.hooks” is off in {}, so Sayso sees only Codex's daemon.", home.config().display())
        }),
        Err(error) => Some(error.message),
    };
    let unread = loose.into_iter().chain(marked).map(|cause| ignored(&cause));
    Ok(unread.chain(config).chain(HOOKS.hand_written_warning(hooks)?).collect())
}
