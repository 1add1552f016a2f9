//! One module for each coding agent, and what they share.

pub mod claude_code;
pub mod config;
mod escapes;
mod file_watch;
mod installer;
pub mod regular_file;
pub mod reverse_lines;
pub mod surrogates;
mod tmux;

use std::sync::Arc;

pub use config::ConfigPlan;
pub use installer::{HookCommand, Installer};
use sayso_inbox::agent::Agent;
use sayso_model::{Error, Result};

/// An agent that Sayso supports. Nothing is built until it is needed, since the hook looks here too.
pub struct Supported {
    pub id: &'static str,
    /// The only variables that its hook forwards. The rest of an agent's environment holds its keys.
    pub environment: &'static [&'static str],
    pub adapter: fn() -> Arc<dyn Agent>,
    pub installer: fn() -> Box<dyn Installer>,
}

pub const SUPPORTED: &[Supported] = &[claude_code::SUPPORTED];

pub fn find(id: &str) -> Result<&'static Supported> {
    SUPPORTED.iter().find(|agent| agent.id.eq_ignore_ascii_case(id)).ok_or_else(|| {
        let known: Vec<&str> = SUPPORTED.iter().map(|agent| agent.id).collect();
        Error::not_found(format!("Sayso does not know the agent “{id}”. It knows: {}", known.join(", ")))
    })
}
