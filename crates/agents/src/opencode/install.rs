//! Connects OpenCode: a file in its `plugins` folder, and the MCP server in `opencode.json` or `opencode.jsonc`.

use std::{
    env,
    path::{Path, PathBuf},
};

use sayso_model::{AgentInfo, Connection, Error, Result};
use serde_json::json;

use super::plugin_file;
use crate::{
    ConfigPlan, HookCommand, Installer,
    config::{ConfigFile, JsonDocument},
    installer::is_on_path,
    mcp_entry::{HOME, McpEntry, QUOTED_NAME},
};

const PLUGIN: &str = "plugins/sayso.js";
/// Where both exist, the first wins.
const CONFIGS: [&str; 2] = ["opencode.jsonc", "opencode.json"];

const SERVER: McpEntry = McpEntry {
    servers: "mcp",
    environment: "environment",
    kind: "local",
    command_of: |entry| (&entry["command"][0], &entry["command"][1]),
    wanted: |command| {
        let mut wanted = json!({ "type": "local", "command": [command.program_text()?, "mcp"] });
        if let Some(home) = command.home_text()? {
            wanted["environment"] = json!({ HOME: home });
        }
        Ok(wanted)
    },
};

pub struct OpenCodeInstaller {
    /// OpenCode reads them all. What is not installed yet goes into the first.
    folders: Vec<PathBuf>,
    program_found: bool,
}

impl OpenCodeInstaller {
    /// Finds the folders as OpenCode does, which is the same on every system.
    pub fn from_environment() -> Self {
        let named = |variable| env::var_os(variable).and_then(|folder| std::path::absolute(folder).ok());
        let in_home = || env::home_dir().filter(|home| home.is_absolute()).map(|home| home.join(".config"));
        let config_home = named("XDG_CONFIG_HOME").or_else(in_home);
        Self {
            program_found: is_on_path("opencode"),
            ..Self::new(config_home.as_deref(), named("OPENCODE_CONFIG_DIR").as_deref())
        }
    }

    /// These stand for `XDG_CONFIG_HOME` and `OPENCODE_CONFIG_DIR`.
    pub fn new(config_home: Option<&Path>, config_dir: Option<&Path>) -> Self {
        let folders = [config_dir.map(Path::to_owned), config_home.map(|home| home.join("opencode"))];
        let mut folders: Vec<PathBuf> = folders.into_iter().flatten().collect();
        folders.dedup_by_key(|folder| folder.canonicalize().unwrap_or_else(|_| folder.clone()));
        Self { folders, program_found: false }
    }

    fn first_folder(&self) -> Result<&PathBuf> {
        let homeless =
            || Error::not_found("There is no home folder to find OpenCode in. Set HOME or OPENCODE_CONFIG_DIR.");
        self.folders.first().ok_or_else(homeless)
    }

    /// One that is installed stays where it is, since a second would report everything twice.
    fn plugin_path(&self) -> Result<PathBuf> {
        let is_ours = |path: &PathBuf| ConfigFile::read(path).is_ok_and(|file| plugin_file::installed(&file).is_some());
        Ok(self
            .folders
            .iter()
            .map(|folder| folder.join(PLUGIN))
            .find(is_ours)
            .unwrap_or(self.first_folder()?.join(PLUGIN)))
    }

    /// The files that may hold an entry of ours.
    fn configs_naming_sayso(&self) -> impl Iterator<Item = Result<JsonDocument>> {
        let paths = self.folders.iter().flat_map(|folder| CONFIGS.map(|name| folder.join(name)));
        paths.filter(|path| ConfigFile::may_hold(path, QUOTED_NAME)).map(|path| JsonDocument::read(&path))
    }

    fn config_with_server(&self) -> Result<Option<JsonDocument>> {
        for config in self.configs_naming_sayso() {
            let config = config?;
            if SERVER.installed(&config)?.is_some() {
                return Ok(Some(config));
            }
        }
        Ok(None)
    }

    fn config_for_new_server(&self) -> Result<JsonDocument> {
        let folder = self.first_folder()?;
        let [commented, plain] = CONFIGS.map(|name| folder.join(name));
        JsonDocument::read(if commented.exists() { &commented } else { &plain })
    }

    fn connection(&self, command: &HookCommand) -> Result<Connection> {
        Ok(if plugin_file::installed(&ConfigFile::read(&self.plugin_path()?)?).is_none() {
            Connection::NotConnected
        } else if self.plan_connect(command, false)?.is_empty() {
            Connection::Connected
        } else {
            Connection::Stale
        })
    }
}

impl Installer for OpenCodeInstaller {
    fn status(&self, command: &HookCommand) -> AgentInfo {
        let connection = self.connection(command);
        AgentInfo {
            installed: self.program_found || self.folders.iter().any(|folder| folder.is_dir()),
            connection: connection.as_ref().copied().unwrap_or(Connection::Unreadable),
            mcp_registered: self.config_with_server().is_ok_and(|config| config.is_some()),
            config_path: self.plugin_path().map(|path| path.display().to_string()).unwrap_or_default(),
            problem: connection.err().map(|error| error.message),
            ..super::SUPPORTED.info()
        }
    }

    fn plan_connect(&self, command: &HookCommand, mcp: bool) -> Result<ConfigPlan> {
        let plugin = plugin_file::install(&self.plugin_path()?, plugin_file::wanted(command)?)?;
        let config = match self.config_with_server() {
            Ok(None) if mcp => Some(self.config_for_new_server()?),
            found if mcp => found?,
            found => found.unwrap_or_default(),
        };
        let server = config.map(|config| SERVER.registration(config, command)).transpose()?.flatten();
        Ok(ConfigPlan::new([plugin, server], Vec::new()))
    }

    fn plan_disconnect(&self) -> Result<ConfigPlan> {
        self.first_folder()?;
        let plugins = self.folders.iter().map(|folder| plugin_file::remove(&folder.join(PLUGIN)));
        let servers = self.configs_naming_sayso().map(|config| SERVER.removal(config?));
        Ok(ConfigPlan::new(plugins.chain(servers).collect::<Result<Vec<_>>>()?, Vec::new()))
    }
}
