//! One module for each coding agent, and what they share.

pub mod cam;
pub mod claude_code;
pub mod codex;
pub mod config;
mod edited_files;
mod escapes;
mod file_preview;
mod file_watch;
pub mod gemini_cli;
mod hook_entries;
mod hook_line;
mod installer;
mod mcp_entry;
pub mod opencode;
pub mod regular_file;
mod reported;
pub mod reverse_lines;
pub mod surrogates;
mod tmux;
mod tool_input;
mod transcript_pages;
mod typing;
mod unified_diff;
mod wrapped;

use std::sync::Arc;

pub use config::ConfigPlan;
pub use file_watch::FileWatch;
pub use installer::{HookCommand, Installer};
use sayso_inbox::agent::Agent;
use sayso_model::{Ability, AbilityKind, AgentInfo, Connection, Error, Result, Support, TERMINAL_VARIABLES};

/// An agent that Sayso supports. Nothing is built until it is needed, since the hook looks here too.
pub struct Supported {
    pub id: &'static str,
    pub name: &'static str,
    /// What its hook forwards beside the terminal's variables. The rest of an agent's environment holds its keys.
    pub environment: &'static [&'static str],
    /// It reports through `sayso hook`, or through the same socket.
    pub has_hooks: bool,
    pub offers_mcp: bool,
    /// What the person has to do, or to know, once it is connected.
    pub next_step: &'static str,
    /// One for each kind, with a note or "".
    pub abilities: &'static [(AbilityKind, Support, &'static str)],
    pub adapter: fn() -> Arc<dyn Agent>,
    pub installer: fn() -> Box<dyn Installer>,
}

impl Supported {
    pub fn forwarded_variables(&self) -> impl Iterator<Item = &'static str> {
        self.environment.iter().chain(TERMINAL_VARIABLES).copied()
    }

    /// The agent as it is on a machine that does not have it.
    pub fn info(&self) -> AgentInfo {
        let ability = |&(kind, support, note): &(_, _, &str)| Ability {
            kind,
            support,
            note: (!note.is_empty()).then(|| note.to_owned()),
        };
        AgentInfo {
            id: self.id.to_owned(),
            name: self.name.to_owned(),
            installed: false,
            connection: Connection::NotConnected,
            mcp_registered: false,
            config_path: String::new(),
            problem: None,
            last_heard_at: None,
            enabled: true,
            offers_mcp: self.offers_mcp,
            next_step: self.next_step.to_owned(),
            abilities: self.abilities.iter().map(ability).collect(),
        }
    }
}

pub const SUPPORTED: &[Supported] =
    &[claude_code::SUPPORTED, codex::SUPPORTED, opencode::SUPPORTED, gemini_cli::SUPPORTED, cam::SUPPORTED];

pub fn find(id: &str) -> Result<&'static Supported> {
    SUPPORTED.iter().find(|agent| agent.id.eq_ignore_ascii_case(id)).ok_or_else(|| {
        let known: Vec<&str> = SUPPORTED.iter().map(|agent| agent.id).collect();
        Error::not_found(format!("Sayso does not know the agent “{id}”. It knows: {}", known.join(", ")))
    })
}
