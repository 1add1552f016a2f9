//! The entries in the lines of Gemini CLI's transcript.

use std::{collections::HashSet, path::Path};

use sayso_model::{Result, TranscriptContent, TranscriptEntry, TranscriptPage, text};

use super::{
    records::{Message, RecordedCall},
    tools,
};
use crate::transcript_pages::{self, MESSAGE_CHARACTERS, TOOL_CHARACTERS};

/// Gemini CLI files these under the user's name, though nobody typed them.
const MACHINE_MADE: [&str; 3] = ["<session_context>", "<hook_context>", "<state_snapshot>"];

pub fn read(path: &Path, cwd: Option<&str>, before: Option<u64>, limit: usize) -> Result<TranscriptPage> {
    // From the end, the first version of a message that we meet is its latest.
    let mut met = HashSet::new();
    transcript_pages::read(path, before, limit, |line: &str, _| {
        let message = Message::of(line).filter(|message| met.insert(message.id.clone()));
        message.map(|message| entries_of(&message, cwd)).unwrap_or_default()
    })
}

fn entries_of(message: &Message, cwd: Option<&str>) -> Vec<TranscriptEntry> {
    let text = text::shorten(message.text().trim(), MESSAGE_CHARACTERS);
    let said = match message.r#type.as_str() {
        _ if text.is_empty() => None,
        "user" if !MACHINE_MADE.iter().any(|start| text.starts_with(start)) => Some(TranscriptContent::User { text }),
        "gemini" | "error" => Some(TranscriptContent::Agent { text }),
        _ => None,
    };
    let entry = |name: String, content| TranscriptEntry {
        id: format!("{}.{name}", message.id),
        at: message.timestamp,
        content,
    };
    let mut entries = Vec::from_iter(said.map(|said| entry("text".into(), said)));
    for (index, call) in message.tool_calls.iter().enumerate() {
        let subject = tools::subject(&call.name, &call.args);
        let summary = text::shorten(&subject.describe(cwd), TOOL_CHARACTERS);
        let started = TranscriptContent::ToolCall { call_id: call.id.clone(), subject_kind: subject.kind(), summary };
        entries.push(entry(format!("call-{index}"), started));
        entries.extend(call.is_over().then(|| entry(format!("result-{index}"), result_of(call))));
    }
    entries
}

fn result_of(call: &RecordedCall) -> TranscriptContent {
    let response = &call.result[0]["functionResponse"]["response"];
    let output = response["output"].as_str().or(response["error"].as_str()).unwrap_or_default();
    let output = output.trim_start_matches("<untrusted_context>").trim_end_matches("</untrusted_context>").trim();
    let text = text::shorten(output, TOOL_CHARACTERS);
    TranscriptContent::ToolResult { call_id: call.id.clone(), text, is_error: call.status != "success" }
}
