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
}
