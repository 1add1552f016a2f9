//! What a call of one of Claude Code's tools is about.

use sayso_model::{Question, Shell, Subject};
use serde_json::Value;

pub use super::edit_preview::preview;
use crate::tool_input::{self, text};

/// A tool that is unknown, or whose input is not as expected, is `Subject::Tool`.
pub fn subject(tool_name: &str, input: &Value) -> Subject {
    known_subject(tool_name, input).unwrap_or_else(|| Subject::Tool { name: tool_name.to_owned() })
}

fn known_subject(tool_name: &str, input: &Value) -> Option<Subject> {
    Some(match tool_name {
        "Bash" => Subject::Command { command: text(input, "command")?, shell: Shell::Posix },
        "PowerShell" => Subject::Command { command: text(input, "command")?, shell: Shell::Powershell },
        "Write" | "Edit" | "MultiEdit" => Subject::Edit { path: text(input, "file_path")? },
        "NotebookEdit" => Subject::Edit { path: text(input, "notebook_path")? },
        "Read" => Subject::Read { path: text(input, "file_path")? },
        "Glob" => Subject::Read { path: searched_path(input, Some(&text(input, "pattern")?))? },
        "Grep" => {
            text(input, "pattern")?;
            Subject::Read { path: searched_path(input, input["glob"].as_str())? }
        }
        "WebFetch" => Subject::Web { target: text(input, "url")? },
        "WebSearch" => Subject::Web { target: text(input, "query")? },
        "AskUserQuestion" => Subject::Questions { questions: tool_input::questions(input, question)? },
        "ExitPlanMode" => Subject::Plan { markdown: text(input, "plan")? },
        _ => {
            let (server, tool) = tool_name.strip_prefix("mcp__")?.split_once("__")?;
            (!server.is_empty() && !tool.is_empty())
                .then(|| Subject::Mcp { server: server.into(), tool: tool.into() })?
        }
    })
}

/// The pattern is part of the path, since `../../.ssh/*` or `/etc/*` reaches outside the folder that is named.
pub(crate) fn searched_path(input: &Value, pattern: Option<&str>) -> Option<String> {
    let folder = match &input["path"] {
        Value::Null => None,
        path => Some(path.as_str()?).filter(|path| !path.is_empty()),
    };
    let is_absolute = |pattern: &str| pattern.starts_with(['/', '\\', '~']) || pattern.get(1..2) == Some(":");
    Some(match (folder, pattern.filter(|pattern| !pattern.is_empty())) {
        (Some(folder), Some(pattern)) if !is_absolute(pattern) => format!("{}/{pattern}", folder.trim_end_matches('/')),
        (_, Some(path)) | (Some(path), None) => path.to_owned(),
        (None, None) => ".".to_owned(),
    })
}

fn question(asked: &Value) -> Option<Question> {
    Some(Question { multiple: asked["multiSelect"] == true, ..tool_input::question(asked)? })
}
