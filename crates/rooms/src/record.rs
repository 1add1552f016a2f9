//! This inbox's side of a room.

use sayso_model::{Caller, RoomRole, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

/// ClawRoom knows no desktop app. This is what its own command records when it is told no other.
pub const USUAL_SOURCE: &str = "primary_agent_conversation";
pub const SOURCES: [&str; 3] = [USUAL_SOURCE, "owner_url", "telegram_inbound"];

#[derive(Clone, Serialize, Deserialize)]
pub struct Room {
    pub room_id: String,
    pub role: RoomRole,
    /// An origin.
    pub relay: String,
    pub topic: String,
    pub goal: String,
    /// The host's.
    pub invite_url: Option<String>,
    pub mandates: Vec<Mandate>,
    /// Who made, joined or last took it up.
    pub holder: Caller,
    /// That of its holder's session, in which the wake command runs.
    pub folder: Option<String>,
    pub status: Status,
    /// The last row that the agent has read or written.
    pub cursor: i64,
    /// The last row of the other side for which it has been woken.
    pub woken_for: i64,
    pub pending: Option<Pending>,
    /// In the order given.
    pub answers: Vec<Answer>,
    /// The agent has yet to act on the last answer.
    pub has_fresh_answer: bool,
    /// The agent has yet to be woken for this.
    pub untold: Option<News>,
    pub started_at: Timestamp,
    pub last_seen_at: Timestamp,
    /// Why the relay could not be read at the last try.
    pub problem: Option<String>,
}

impl Room {
    pub fn key(&self) -> String {
        key_of(&self.room_id, self.role)
    }
}

pub fn key_of(room_id: &str, role: RoomRole) -> String {
    format!("{room_id}-{role}")
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "RoomStatus")]
pub enum Status {
    Open,
    /// By both sides.
    Closed,
    /// Its time has run out, or the relay no longer has it.
    Expired,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum News {
    PeerWrote,
    OwnerAnswered,
    OwnerSilent,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
pub struct Mandate {
    /// The owner's hard limit, word for word. It is never sent.
    pub text: String,
    /// What a draft calls it, such as "within the approved budget". The other side sees this.
    pub label: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "OwnerDecision")]
pub enum Decision {
    Approve,
    Reject,
}

/// A question to the owner. Its first fields are those of ClawRoom's state file.
#[derive(Clone, Serialize, Deserialize)]
pub struct Pending {
    pub question_id: String,
    pub question_text: String,
    pub asked_at: Timestamp,
    pub timeout_at: Timestamp,
    #[serde(default)]
    pub context_snapshot: Value,
    /// It is no longer in the inbox, and nobody has answered.
    #[serde(default)]
    pub has_lapsed: bool,
    /// What the person who is answering with `owner-reply` wants recorded.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub dictated: Map<String, Value>,
}

/// Its first fields are those of an approval in ClawRoom's state file and in a draft.
#[derive(Clone, Serialize, Deserialize, TS)]
#[ts(rename = "OwnerAnswer")]
pub struct Answer {
    pub question_id: String,
    pub decision: Decision,
    pub source: String,
    pub ts: Timestamp,
    /// A draft must repeat it, so the other side sees it.
    pub evidence: String,
    /// For the agent alone.
    pub owner_words: Option<String>,
    pub question_text: String,
}
