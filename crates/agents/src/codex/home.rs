//! Where Codex keeps its files.

use std::{env, path::PathBuf};

use sayso_model::{Error, Result};

#[derive(Clone)]
pub(super) struct CodexHome(pub PathBuf);

impl CodexHome {
    /// As Codex finds it: `CODEX_HOME`, or else `.codex` in the home folder.
    pub fn from_environment() -> Result<Self> {
        let chosen = env::var_os("CODEX_HOME").and_then(|folder| std::path::absolute(folder).ok());
        let usual = || Some(env::home_dir().filter(|home| home.is_absolute())?.join(".codex"));
        let homeless = || Error::not_found("There is no home folder to find Codex in. Set HOME or CODEX_HOME.");
        chosen.or_else(usual).map(Self).ok_or_else(homeless)
    }

    pub fn hooks(&self) -> PathBuf {
        self.0.join("hooks.json")
    }

    pub fn config(&self) -> PathBuf {
        self.0.join("config.toml")
    }

    /// A link to the daemon's socket.
    pub fn socket(&self) -> PathBuf {
        self.0.join("app-server-control").join("app-server-control.sock")
    }
}
