//! What the lines of Codex's transcript, its "rollout", show.

use std::path::Path;

use sayso_model::{Result, Subject, TranscriptContent, TranscriptEntry, TranscriptPage, text};
use serde::Deserialize;
use serde_json::Value;

use super::{patch, tools};
use crate::{
    regular_file,
    reverse_lines::ReverseLines,
    tool_input,
    transcript_pages::{self, MESSAGE_CHARACTERS, TOOL_CHARACTERS},
};

const CONTEXT_LINE_BYTES: u64 = 1 << 20;
/// A hook waits while the start of its turn is searched for.
const CONTEXT_SEARCH_BYTES: u64 = 32 << 20;
/// A record's type comes this early in its line.
const HEAD_BYTES: usize = 128;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Record {
    r#type: String,
    timestamp: Value,
    payload: Value,
}

/// The settings under which a turn runs.
#[derive(Deserialize)]
pub(super) struct TurnContext {
    pub cwd: String,
    approvals_reviewer: Option<String>,
}

impl TurnContext {
    pub fn is_reviewed_by_codex(&self) -> bool {
        self.approvals_reviewer.as_ref().is_some_and(|reviewer| reviewer != "user")
    }
}

pub(super) fn last_turn(path: &Path) -> Option<TurnContext> {
    let file = regular_file::open(path).ok()?;
    let end = file.metadata().ok()?.len();
    let lines = ReverseLines::new(file, end, CONTEXT_LINE_BYTES).map_while(|line| line.ok());
    let context = lines.take_while(|line| end - line.offset < CONTEXT_SEARCH_BYTES).find_map(|line| {
        let bytes = line.bytes?;
        String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]).contains("turn_context").then_some(())?;
        serde_json::from_slice::<Record>(&bytes).ok().filter(|record| record.r#type == "turn_context")
    })?;
    serde_json::from_value(context.payload).ok()
}

pub(super) fn read(path: &Path, cwd: Option<&str>, before: Option<u64>, limit: usize) -> Result<TranscriptPage> {
    transcript_pages::read(path, before, limit, |line: &str, offset| Vec::from_iter(entry_of(line, offset, cwd)))
}

fn entry_of(line: &str, offset: u64, cwd: Option<&str>) -> Option<TranscriptEntry> {
    let record: Record = serde_json::from_str(line).ok()?;
    let content = match record.r#type.as_str() {
        "event_msg" => typed(&record.payload),
        "response_item" => response_item(&record.payload, cwd),
        _ => None,
    }?;
    let at = record.timestamp.as_str().and_then(|time| time.parse().ok());
    Some(TranscriptEntry { id: offset.to_string(), at, content })
}

/// The model's own record files instructions under the user's name. The events hold only what was typed.
fn typed(event: &Value) -> Option<TranscriptContent> {
    let words = match event["type"].as_str()? {
        "user_message" => text_of(&event["message"]),
        "item_completed" if event["item"]["type"] == "UserMessage" => text_of(&event["item"]["content"]),
        _ => return None,
    };
    Some(TranscriptContent::User { text: message(&words)? })
}

fn response_item(item: &Value, cwd: Option<&str>) -> Option<TranscriptContent> {
    match item["type"].as_str()? {
        "message" if item["role"] == "assistant" => {
            Some(TranscriptContent::Agent { text: message(&text_of(&item["content"]))? })
        }
        "function_call" | "custom_tool_call" => {
            let name = item["name"].as_str()?;
            let subject = known_subject(name, item).unwrap_or_else(|| match item["namespace"].as_str() {
                Some(namespace) => tools::by_name(&format!("{}__{name}", namespace.trim_end_matches('_'))),
                None => tools::by_name(name),
            });
            Some(TranscriptContent::ToolCall {
                call_id: tool_input::text(item, "call_id")?,
                subject_kind: subject.kind(),
                summary: text::shorten(&subject.describe(cwd), TOOL_CHARACTERS),
            })
        }
        "function_call_output" | "custom_tool_call_output" => {
            let output = text_of(&item["output"]);
            // A command's output follows a few lines about its run.
            let (about, printed) = output.split_once("\nOutput:\n").unwrap_or(("", &output));
            let exit_code = about
                .lines()
                .find_map(|line| line.strip_prefix("Process exited with code ").or(line.strip_prefix("Exit code: ")));
            Some(TranscriptContent::ToolResult {
                call_id: tool_input::text(item, "call_id")?,
                text: text::shorten(printed, TOOL_CHARACTERS),
                is_error: exit_code.is_some_and(|code| code != "0"),
            })
        }
        _ => None,
    }
}

fn known_subject(name: &str, item: &Value) -> Option<Subject> {
    let arguments = || serde_json::from_str::<Value>(item["arguments"].as_str()?).ok();
    Some(match name {
        "exec_command" => tools::command(arguments()?["cmd"].as_str()?),
        "shell_command" => tools::command(arguments()?["command"].as_str()?),
        // Newer models call their tools from a script.
        "exec" => Subject::Tool { name: item["input"].as_str()?.to_owned() },
        tools::QUESTIONS => Subject::Questions { questions: tools::questions(&arguments()?)? },
        tools::EDIT => {
            Subject::Edit { path: patch::parse(item["input"].as_str()?, Path::new(""))?.into_iter().next()?.path }
        }
        _ => return None,
    })
}

fn message(words: &str) -> Option<String> {
    Some(words.trim()).filter(|words| !words.is_empty()).map(|words| text::shorten(words, MESSAGE_CHARACTERS))
}

/// Of a string, or of a list of parts.
pub(super) fn text_of(content: &Value) -> String {
    let Value::Array(parts) = content else { return content.as_str().unwrap_or_default().to_owned() };
    let is_image = |part: &Value| part["type"].as_str().is_some_and(|kind| kind.to_lowercase().contains("image"));
    let texts = parts.iter().filter_map(|part| part["text"].as_str().or(is_image(part).then_some("[Image]")));
    texts.collect::<Vec<_>>().join("\n")
}
