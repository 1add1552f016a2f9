//! What a call of one of Gemini CLI's tools is about.

use sayso_model::{Question, QuestionOption, Shell, Subject};
use serde_json::Value;

use crate::tool_input::{self, text};

pub const SHELL_TOOL: &str = "run_shell_command";
pub const QUESTION_TOOL: &str = "ask_user";
pub const PLAN_TOOL: &str = "exit_plan_mode";
pub const FETCH_TOOL: &str = "web_fetch";
pub const EDIT_TOOLS: [&str; 2] = ["replace", "write_file"];

/// What runs its commands and its hooks.
pub const SHELL: Shell = if cfg!(windows) { Shell::Powershell } else { Shell::Posix };

/// Gemini CLI tidies these tools' input, so its hooks and its transcript may not agree on it.
pub fn is_input_rewritten(tool: &str) -> bool {
    tool == QUESTION_TOOL || EDIT_TOOLS.contains(&tool)
}

/// A tool that is unknown, or whose input is not as expected, is `Subject::Tool`.
pub fn subject(tool: &str, input: &Value) -> Subject {
    known_subject(tool, input).unwrap_or_else(|| Subject::Tool { name: tool.to_owned() })
}

fn known_subject(tool: &str, input: &Value) -> Option<Subject> {
    Some(match tool {
        SHELL_TOOL => Subject::Command { command: text(input, "command")?, shell: SHELL },
        _ if EDIT_TOOLS.contains(&tool) => Subject::Edit { path: text(input, "file_path")? },
        "read_file" => Subject::Read { path: text(input, "file_path")? },
        "list_directory" => Subject::Read { path: text(input, "dir_path")? },
        "google_web_search" => Subject::Web { target: text(input, "query")? },
        QUESTION_TOOL => Subject::Questions { questions: questions(input)? },
        _ => return None,
    })
}

pub fn questions(input: &Value) -> Option<Vec<Question>> {
    tool_input::questions(input, question)
}

fn question(asked: &Value) -> Option<Question> {
    match asked["type"].as_str() {
        Some("text") => tool_input::open_question(asked),
        Some("yesno") => {
            let option = |label: &str| QuestionOption { label: label.to_owned(), ..QuestionOption::default() };
            Some(Question { options: ["Yes", "No"].map(option).into(), ..tool_input::open_question(asked)? })
        }
        _ if !asked["options"].is_array() => None,
        _ => Some(Question { multiple: asked["multiSelect"] == true, ..tool_input::question(asked)? }),
    }
}
