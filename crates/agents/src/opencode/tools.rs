//! What a call of one of OpenCode's tools is about.

use sayso_model::{Question, Shell, Subject};
use serde_json::Value;

use crate::{
    claude_code::tools::searched_path,
    tool_input::{self, text},
};

pub(super) const SHELL: &str = "bash";
/// The tool has the same name on Windows, where it prefers PowerShell.
const DIALECT: Shell = if cfg!(windows) { Shell::Powershell } else { Shell::Posix };
/// Built in, although an MCP server named `apply` or `plan` would give its tools such names.
const BUILT_IN: [&str; 3] = ["apply_patch", "plan_enter", "plan_exit"];

/// A tool that is unknown, or whose input is not as expected, is `Subject::Tool`.
pub(super) fn subject(tool: &str, input: &Value) -> Subject {
    known_subject(tool, input).unwrap_or_else(|| Subject::Tool { name: tool.to_owned() })
}

/// An MCP tool is named `<server>_<tool>`, with `_` for each unusual character of the server's name.
pub(super) fn of_server(name: &str, servers: &[String]) -> Option<Subject> {
    let tool_of = |server: &String| {
        let prefix = server.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-', "_");
        name.strip_prefix(&prefix)?.strip_prefix('_').filter(|_| !BUILT_IN.contains(&name))
    };
    let fitting = servers.iter().filter_map(|server| Some((server, tool_of(server)?)));
    let (server, tool) = fitting.min_by_key(|(_, tool)| tool.len())?;
    Some(Subject::Mcp { server: server.clone(), tool: tool.to_owned() })
}

fn known_subject(tool: &str, input: &Value) -> Option<Subject> {
    Some(match tool {
        SHELL => Subject::Command { command: text(input, "command")?, shell: DIALECT },
        "edit" | "write" => Subject::Edit { path: text(input, "filePath")? },
        "read" => Subject::Read { path: text(input, "filePath")? },
        "glob" => Subject::Read { path: searched_path(input, input["pattern"].as_str())? },
        "grep" => Subject::Read { path: searched_path(input, input["include"].as_str())? },
        "webfetch" => Subject::Web { target: text(input, "url")? },
        "websearch" => Subject::Web { target: text(input, "query")? },
        "question" => Subject::Questions { questions: tool_input::questions(input, question)? },
        _ => return None,
    })
}

fn question(asked: &Value) -> Option<Question> {
    let question = tool_input::question(asked)?;
    let options_only = asked["custom"] == false && !question.options.is_empty();
    Some(Question { multiple: asked["multiple"] == true, options_only, ..question })
}
