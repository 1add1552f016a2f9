//! What a call of one of Codex's tools is about.

use std::path::Path;

use sayso_inbox::agent::News;
use sayso_model::{NoticeKind, Question, Shell, Subject};
use serde_json::Value;

use crate::tool_input::{self, list, text};

/// The names that hooks use. The daemon's requests get the same ones, so that a grant covers both.
pub(super) const COMMAND: &str = "Bash";
pub(super) const EDIT: &str = "apply_patch";
pub(super) const QUESTIONS: &str = "request_user_input";
/// Asks without waiting for the answer.
pub(super) const ASIDE: &str = "request_user_input_async";

const SHELLS: [&str; 3] = ["bash", "zsh", "sh"];
const SYSTEM_FOLDERS: [&str; 5] =
    ["/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin", "/run/current-system/sw/bin"];

pub(super) fn command(command: &str) -> Subject {
    Subject::Command {
        command: command.to_owned(),
        shell: if cfg!(windows) { Shell::Powershell } else { Shell::Posix },
    }
}

/// The script of `/bin/bash -lc SCRIPT`. Any other line stays whole, as does one for a shell that is not the system's.
pub(super) fn unwrapped(line: &str) -> String {
    let is_system_shell = |program: &Path| {
        SYSTEM_FOLDERS.iter().any(|folder| SHELLS.iter().any(|shell| program == Path::new(folder).join(shell)))
    };
    match shlex::split(line).as_deref() {
        Some([program, option, script]) if is_system_shell(Path::new(program)) && matches!(&**option, "-c" | "-lc") => {
            script.clone()
        }
        _ => line.to_owned(),
    }
}

pub(super) fn by_name(tool: &str) -> Subject {
    match tool.strip_prefix("mcp__").and_then(|rest| rest.split_once("__")) {
        Some((server, tool)) => Subject::Mcp { server: server.to_owned(), tool: tool.to_owned() },
        None => Subject::Tool { name: tool.to_owned() },
    }
}

pub(super) fn questions(input: &Value) -> Option<Vec<Question>> {
    tool_input::questions(input, |asked| {
        let question = tool_input::question(asked)?;
        let options_only = asked["isOther"] == false && !question.options.is_empty();
        Some(Question { secret: asked["isSecret"] == true, options_only, ..question })
    })
}

/// Nothing waits for the answer, so this is a notice. The person answers with a follow-up.
pub(super) fn aside(input: &Value) -> Option<News> {
    let line = |question| {
        let options: Vec<_> = list(question, "options").iter().filter_map(Value::as_str).collect();
        let title = text(question, "title")?;
        Some(if options.is_empty() { title } else { format!("{title} ({})", options.join(", ")) })
    };
    let lines: Vec<_> = list(input, "questions").iter().filter_map(line).collect();
    (!lines.is_empty()).then(|| News {
        kind: NoticeKind::Message,
        title: "Asks while it works".to_owned(),
        body: Some(lines.join("\n")),
        output: None,
        risk: None,
    })
}
