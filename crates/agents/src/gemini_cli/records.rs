//! The messages in a transcript. One is written again, whole, when its tool calls are scheduled and when they end.

use sayso_model::Timestamp;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Message {
    pub id: String,
    pub r#type: String,
    pub timestamp: Option<Timestamp>,
    #[serde(default)]
    content: Value,
    /// What the person typed, where files were added to it for the model.
    display_content: Option<Value>,
    #[serde(default)]
    pub tool_calls: Vec<RecordedCall>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct RecordedCall {
    pub id: String,
    pub name: String,
    pub args: Value,
    pub status: String,
    pub timestamp: Option<Timestamp>,
    pub result: Value,
}

impl Message {
    /// Nothing for a line that is half written or not understood. Nor for `$set`, `$patch` and `$rewindTo`, which
    /// change what the model is given and not what happened.
    pub fn of(line: &str) -> Option<Self> {
        serde_json::from_str(line).ok()
    }

    pub fn text(&self) -> String {
        match self.display_content.as_ref().unwrap_or(&self.content) {
            Value::Array(parts) => {
                parts.iter().filter(|part| part["thought"] != true).filter_map(|part| part["text"].as_str()).collect()
            }
            content => content.as_str().unwrap_or_default().to_owned(),
        }
    }
}

impl RecordedCall {
    pub fn is_over(&self) -> bool {
        matches!(self.status.as_str(), "success" | "error" | "cancelled")
    }
}
