use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::keyword::keywords;

keywords!(Topic {
    Requests = "requests",
    Sessions = "sessions",
    Notices = "notices",
    History = "history",
    Grants = "grants",
    Settings = "settings",
    Policies = "policies",
    Agents = "agents",
    Prompts = "prompts",
    Devices = "devices",
    /// Machines, friends and shares.
    Links = "links",
    Rooms = "rooms",
    Voice = "voice",
    /// The subscriber fell behind and should read everything again.
    All = "all",
});

/// Says what to read again. It carries no content, so every read still passes the gate.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Change {
    pub topic: Topic,
    pub id: Option<String>,
    pub session_key: Option<String>,
}

impl Change {
    pub fn of(topic: Topic) -> Self {
        Self { topic, id: None, session_key: None }
    }
}
