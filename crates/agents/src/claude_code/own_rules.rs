//! Whether the person told Claude Code to always ask about a call, for an event that does not say.
//!
//! Only the tool and a command's words are compared. Any other condition is taken as met, and a file that cannot be
//! understood as asking.

use std::{
    env,
    path::{Path, PathBuf},
};

use sayso_inbox::agent::ToolCall;

use crate::config::{JsonDocument, Step::Key};

const MANAGED_FOLDER: &str = if cfg!(windows) {
    r"C:\Program Files\ClaudeCode"
} else if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode"
} else {
    "/etc/claude-code"
};

pub(crate) fn ask_about(call: &ToolCall, cwd: Option<&Path>) -> bool {
    let projects = cwd.into_iter().flat_map(Path::ancestors).map(Path::to_owned);
    let folders = projects.chain(env::home_dir()).map(|folder| folder.join(".claude"));
    let folders = folders.chain(env::var_os("CLAUDE_CONFIG_DIR").map(PathBuf::from));
    let files = folders.flat_map(|folder| ["settings.json", "settings.local.json"].map(|name| folder.join(name)));
    files.chain([Path::new(MANAGED_FOLDER).join("managed-settings.json")]).any(|file| file_asks(&file, call))
}

fn file_asks(file: &Path, call: &ToolCall) -> bool {
    if !file.exists() {
        return false;
    }
    let Ok(rules) = JsonDocument::read(file).and_then(|settings| settings.get(&[Key("permissions"), Key("ask")]))
    else {
        return true;
    };
    let Some(rules) = rules.as_array() else { return !rules.is_null() };
    rules.iter().any(|rule| rule.as_str().is_none_or(|rule| rule_asks(rule.trim(), call)))
}

/// A rule is a tool's name, or `name(pattern)`.
fn rule_asks(rule: &str, call: &ToolCall) -> bool {
    let (tool, pattern) = rule.strip_suffix(')').and_then(|rule| rule.split_once('(')).unwrap_or((rule, ""));
    let Some(command) = call.input["command"].as_str() else { return names_tool(tool, &call.tool) };
    // Anywhere in it, since each part of a chained command is checked.
    let command = command.replace(['"', '\'', '\\'], "");
    let has_all = |marks: &[char]| {
        pattern.replace(":*", "*").replace(['"', '\'', '\\'], "").split(marks).all(|word| command.contains(word))
    };
    match tool {
        _ if names_tool(tool, &call.tool) => call.tool.starts_with("mcp__") || has_all(&['*', ' ']),
        // A rule about a file also holds for a command that names it.
        "Read" | "Edit" => !pattern.is_empty() && has_all(&['*', '/', '~', '.']),
        _ => false,
    }
}

fn names_tool(pattern: &str, tool: &str) -> bool {
    let is_of_its_kind = match pattern {
        "Edit" | "Write" => matches!(tool, "Edit" | "Write" | "MultiEdit" | "NotebookEdit"),
        "Read" => matches!(tool, "Glob" | "Grep"),
        _ => tool.strip_prefix(pattern).is_some_and(|of_server| of_server.starts_with("__")),
    };
    is_of_its_kind || pattern == tool || pattern.split_once('*').is_some_and(|(start, _)| tool.starts_with(start))
}
