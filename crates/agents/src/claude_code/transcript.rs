//! The entries in the lines of Claude Code's transcript.

use std::path::Path;

use sayso_model::{Result, TranscriptContent, TranscriptEntry, TranscriptPage, text};
use serde::Deserialize;
use serde_json::Value;

use super::tools;
use crate::transcript_pages::{self, MESSAGE_CHARACTERS, TOOL_CHARACTERS};

/// Claude Code files these under the user's name, though nobody typed them.
const MACHINE_MADE: [&str; 8] = [
    "<task-notification>",
    "<system-reminder>",
    "<local-command-",
    "<bash-stdout>",
    "<bash-stderr>",
    "<ide_",
    "<user-prompt-submit-hook>",
    "[Request interrupted by user",
];

/// The fields that we show. The rest, which can be most of a line, is skipped without being built.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Record {
    r#type: String,
    timestamp: Value,
    cwd: Value,
    origin: Value,
    is_meta: Value,
    is_compact_summary: Value,
    message: Value,
}

pub fn read(path: &Path, before: Option<u64>, limit: usize) -> Result<TranscriptPage> {
    transcript_pages::read(path, before, limit, entries_of)
}

/// A line that is half written or not understood has no entries.
fn entries_of(line: &str, offset: u64) -> Vec<TranscriptEntry> {
    let Ok(record) = serde_json::from_str::<Record>(line) else { return Vec::new() };
    if !matches!(record.r#type.as_str(), "user" | "assistant")
        || record.is_meta == true
        || record.is_compact_summary == true
    {
        return Vec::new();
    }
    let contents = match &record.message["content"] {
        Value::String(text) => Vec::from_iter(record.said(text)),
        Value::Array(blocks) => blocks.iter().filter_map(|block| record.block(block)).collect(),
        _ => Vec::new(),
    };
    let at = record.timestamp.as_str().and_then(|time| time.parse().ok());
    let entry = |(index, content)| TranscriptEntry { id: format!("{offset}.{index}"), at, content };
    contents.into_iter().enumerate().map(entry).collect()
}

impl Record {
    fn block(&self, block: &Value) -> Option<TranscriptContent> {
        match block["type"].as_str()? {
            "text" => self.said(block["text"].as_str()?),
            "image" => self.said("[Image]"),
            "tool_use" => {
                let subject = tools::subject(block["name"].as_str()?, &block["input"]);
                Some(TranscriptContent::ToolCall {
                    call_id: block["id"].as_str()?.to_owned(),
                    subject_kind: subject.kind(),
                    summary: text::shorten(&subject.describe(self.cwd.as_str()), TOOL_CHARACTERS),
                })
            }
            "tool_result" => Some(TranscriptContent::ToolResult {
                call_id: block["tool_use_id"].as_str()?.to_owned(),
                text: text::shorten(&result_text(&block["content"]), TOOL_CHARACTERS),
                is_error: block["is_error"] == true,
            }),
            _ => None,
        }
    }

    fn said(&self, words: &str) -> Option<TranscriptContent> {
        let words = Some(words.trim()).filter(|words| !words.is_empty())?;
        if self.r#type == "assistant" {
            return Some(TranscriptContent::Agent { text: text::shorten(words, MESSAGE_CHARACTERS) });
        }
        let from_machine = self.origin["kind"].as_str().is_some_and(|kind| kind != "human");
        if from_machine || MACHINE_MADE.iter().any(|start| words.starts_with(start)) {
            return None;
        }
        let typed = typed_command(words);
        Some(TranscriptContent::User { text: text::shorten(typed.as_deref().unwrap_or(words), MESSAGE_CHARACTERS) })
    }
}

/// A slash command or a `!` command is stored as markup. This gives back what was typed.
fn typed_command(words: &str) -> Option<String> {
    let tagged = |tag| Some(words.split_once(&format!("<{tag}>"))?.1.split_once(&format!("</{tag}>"))?.0);
    if words.starts_with("<command-") {
        let typed = format!("{} {}", tagged("command-name")?, tagged("command-args").unwrap_or_default());
        return Some(typed.trim_end().to_owned());
    }
    words.starts_with("<bash-input>").then(|| Some(format!("! {}", tagged("bash-input")?)))?
}

fn result_text(content: &Value) -> String {
    let Value::Array(blocks) = content else { return content.as_str().unwrap_or_default().to_owned() };
    let parts =
        blocks.iter().filter_map(|block| block["text"].as_str().or((block["type"] == "image").then_some("[Image]")));
    parts.collect::<Vec<_>>().join("\n")
}
