//! What passes between an agent's hook and the core.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Report {
    pub agent: String,
    /// Minted by the hook. It becomes the request's id, so a hook that reconnects finds its request again.
    pub id: String,
    /// The hook has reported this before, and lost its connection while it waited.
    pub resumed: bool,
    /// Exactly as the agent wrote it.
    pub event: Box<RawValue>,
    /// Only the variables on the agent's allowlist.
    pub environment: BTreeMap<String, String>,
    /// This hook stays behind after a turn, to carry a follow-up message.
    pub awaits_message: bool,
    /// The reporting process, as the kernel names it.
    #[serde(skip)]
    pub pid: Option<u32>,
}

/// An event that starts so is only echoed, which shows that a hook reaches the core.
pub const PROBE_PREFIX: &str = r#"{"sayso_probe":"#;

/// What a hook tells its agent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HookOutput {
    /// Printed on stdout.
    Reply(String),
    /// For a hook that awaits a message: printed on stderr, with the exit code that wakes the agent.
    Wake(String),
}
