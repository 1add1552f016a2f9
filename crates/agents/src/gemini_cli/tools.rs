//! What a call of one of Gemini CLI's tools is about.

use sayso_model::{Question, QuestionOption, Shell, Subject};
use serde_json::Value;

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
    input["questions"].as_array().filter(|questions| !questions.is_empty())?.iter().map(question).collect()
}

fn question(input: &Value) -> Option<Question> {
    let option = |label: Option<String>, description| Some(QuestionOption { label: label?, description, key: None });
    let listed = |listed| option(text(listed, "label"), text(listed, "description"));
    let (options, multiple) = match input["type"].as_str() {
        Some("text") => (Vec::new(), false),
        Some("yesno") => {
            (["Yes", "No"].into_iter().filter_map(|label| option(Some(label.into()), None)).collect(), false)
        }
        _ => (input["options"].as_array()?.iter().map(listed).collect::<Option<_>>()?, input["multiSelect"] == true),
    };
    Some(Question {
        text: text(input, "question")?,
        header: text(input, "header"),
        multiple,
        options,
        ..Question::default()
    })
}

pub fn text(input: &Value, key: &str) -> Option<String> {
    input[key].as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}
