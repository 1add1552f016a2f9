use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Machine, Risk, Timestamp, keyword::keywords};

keywords!(NoticeKind {
    /// From `user.notify`: the requester's own words.
    Message = "message",
    /// Things did not go as the person decided.
    Warning = "warning",
    /// What the judge approved at medium risk. Further approvals within 30 seconds update the same notice.
    Approved = "approved",
    /// An agent's process died in the middle of a turn, or the agent reported an error. It offers Logs and Resume.
    Crashed = "crashed",
    /// An agent tried to answer a request or to configure Sayso.
    Refused = "refused",
    /// A newer Sayso is out.
    Update = "update",
    /// The hooks of the agent that `source` names are missing or stale. Connecting it again mends them.
    Repair = "repair",
    /// A device was paired, or a machine linked.
    Paired = "paired",
    /// Someone wants to be a friend, or has accepted. It leads to Friends.
    Friend = "friend",
    /// The linked machine that `source` names has not been reached since the start. It goes when that is.
    Unreachable = "unreachable",
    /// A room has ended, or needs a nudge. `request_id` holds its key.
    Room = "room",
    /// Something happened in a shared session.
    Shared = "shared",
});

/// The title of the one crash that the core explains itself, since the agent no longer can.
pub const DEATH_TITLE: &str = "Stopped unexpectedly";
pub const STORAGE_FAULT_TITLE: &str = "Sayso cannot keep its record";

/// Something to know. It blocks nobody and is outside the inbox's count.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Notice {
    pub id: String,
    pub kind: NoticeKind,
    pub title: String,
    pub body: Option<String>,
    /// The last of what the agent printed.
    pub output: Option<String>,
    /// How much it matters, where its source says.
    pub risk: Option<Risk>,
    /// The agent or program that it is about.
    pub source: Option<String>,
    pub project: Option<String>,
    pub session_key: Option<String>,
    pub request_id: Option<String>,
    pub created_at: Timestamp,
    /// Set if it belongs to a linked inbox.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub machine: Option<Machine>,
}
