//! The words of a room that its relay and its clients share.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::keyword::keywords;

keywords!(RoomRole { Host = "host", Guest = "guest" });

impl RoomRole {
    pub fn other(self) -> Self {
        if self == Self::Host { Self::Guest } else { Self::Host }
    }
}

/// One entry of a room, as ClawRoom spells it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RoomRow {
    /// From 0 in each room.
    #[ts(type = "number")]
    pub id: i64,
    pub from: RoomRole,
    pub text: String,
    /// Milliseconds since 1970.
    #[ts(type = "number")]
    pub ts: i64,
    /// `message` or `close`. Other relays have more.
    pub kind: String,
}

impl RoomRow {
    pub const MESSAGE: &str = "message";
    pub const CLOSE: &str = "close";

    /// The latest close of this role.
    pub fn close_of(rows: &[Self], role: RoomRole) -> Option<&Self> {
        rows.iter().rfind(|row| row.from == role && row.kind == Self::CLOSE)
    }

    pub fn both_have_closed(rows: &[Self]) -> bool {
        RoomRole::ALL.iter().all(|role| Self::close_of(rows, *role).is_some())
    }

    /// As ClawRoom's `events` give it: without the text.
    pub fn into_event(self) -> serde_json::Value {
        serde_json::json!({ "id": self.id, "from": self.from, "kind": self.kind, "ts": self.ts })
    }

    /// As ClawRoom counts: in UTF-16 units, after trimming.
    pub fn length_of(text: &str) -> usize {
        Self::trimmed(text).encode_utf16().count()
    }

    pub fn trimmed(text: &str) -> &str {
        text.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{FEFF}')
    }
}

/// What a person needs beside a question to decide it. Its asker collects the answer later, and does not wait for it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Brief {
    pub topic: String,
    /// In the agent's words.
    pub background: Option<String>,
    /// In the agent's words.
    pub recommendation: Option<String>,
    /// What an approval lets the agent go beyond.
    pub limits: Vec<String>,
}
