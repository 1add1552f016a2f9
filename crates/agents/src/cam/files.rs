//! Where CAM keeps things, and what it has written down about its agents.

use std::path::PathBuf;

use sayso_model::{Error, Result, text};
use serde_json::Value;

use crate::regular_file;

const LARGEST_LIST: u64 = 16 << 20;

pub(super) fn home() -> Result<PathBuf> {
    let home = std::env::home_dir().filter(|home| home.is_absolute());
    home.ok_or_else(|| Error::not_found("There is no home folder to find CAM in. Set HOME."))
}

/// The same on every system, whatever `XDG_CONFIG_HOME` says.
pub(super) fn folder() -> Result<PathBuf> {
    Ok(home()?.join(".config").join("code-agent-monitor"))
}

/// An agent's entry in `agents.json`.
#[derive(Default)]
pub(super) struct Record {
    pub tmux_session: Option<String>,
    pub project_path: Option<String>,
    pub agent_type: Option<String>,
}

impl Record {
    /// Empty for an agent that is not listed, which CAM's own are once they have exited.
    pub fn of(agent_id: &str) -> Self {
        let list = Self::list().unwrap_or_default();
        let mut entries = list["agents"].as_array().into_iter().flatten();
        let Some(entry) = entries.rfind(|entry| entry["agent_id"] == agent_id) else { return Self::default() };
        let field = |name: &str| entry[name].as_str().filter(|value| !value.is_empty()).map(str::to_owned);
        Self {
            tmux_session: field("tmux_session"),
            project_path: field("project_path"),
            agent_type: field("agent_type"),
        }
    }

    fn list() -> Option<Value> {
        let bytes = regular_file::read(&folder().ok()?.join("agents.json"), LARGEST_LIST).ok()??;
        serde_json::from_str(&text::decode_file(bytes).ok()?).ok()
    }
}
