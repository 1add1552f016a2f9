use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Timestamp, keyword::keywords};

keywords!(Connection {
    Connected = "connected",
    /// Some hooks are missing, or name another program. Connecting again repairs them.
    Stale = "stale",
    NotConnected = "not_connected",
    /// The agent's configuration cannot be read; `problem` says why.
    Unreadable = "unreadable",
});

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct AgentInfo {
    pub id: String,
    pub name: String,
    /// The agent's program or its configuration folder was found.
    pub installed: bool,
    pub connection: Connection,
    pub mcp_registered: bool,
    pub config_path: String,
    pub problem: Option<String>,
    pub last_heard_at: Option<Timestamp>,
    /// While it is off, its requests stay in its terminal.
    pub enabled: bool,
    pub offers_mcp: bool,
    /// What the person has to do, or to know, once it is connected.
    pub next_step: String,
    pub abilities: Vec<Ability>,
}

keywords!(AbilityKind {
    Permissions = "permissions",
    Questions = "questions",
    Plans = "plans",
    /// A denial can carry the person's words.
    DenyNote = "deny_note",
    /// The terminal shows its own prompt while the inbox does.
    PromptStays = "prompt_stays",
    FollowUp = "follow_up",
    Stop = "stop",
    Transcript = "transcript",
    Jump = "jump",
    Resume = "resume",
});

keywords!(Support { Yes = "yes", Limited = "limited", No = "no" });

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Ability {
    pub kind: AbilityKind,
    pub support: Support,
    /// The condition or the reason, where support is not plain.
    pub note: Option<String>,
}

/// One finding of `sayso doctor`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Check {
    pub name: String,
    pub ok: bool,
    pub detail: String,
}
