use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{SubjectKind, Timestamp};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct TranscriptPage {
    /// Oldest first.
    pub entries: Vec<TranscriptEntry>,
    /// Pass this as `before` for the page of earlier entries. Null at the start of the conversation.
    #[ts(type = "number | null")]
    pub earlier: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct TranscriptEntry {
    /// Stable from one read to the next.
    pub id: String,
    pub at: Option<Timestamp>,
    #[serde(flatten)]
    pub content: TranscriptContent,
}

/// Long texts are cut, and end in an ellipsis then.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum TranscriptContent {
    User {
        text: String,
    },
    /// Markdown.
    Agent {
        text: String,
    },
    /// An open request with the same `call_id` belongs here.
    ToolCall {
        call_id: String,
        subject_kind: SubjectKind,
        summary: String,
    },
    ToolResult {
        call_id: String,
        text: String,
        is_error: bool,
    },
}
