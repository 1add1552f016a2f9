//! Whether the person told Gemini CLI to always ask about a call. Its hooks do not say, so its files are read.
//!
//! Only the tool and a command's prefix are compared. Any other condition is taken as met, and a file that cannot be
//! understood as asking.

use std::{fs, path::Path};

use sayso_inbox::agent::ToolCall;
use toml_edit::{DocumentMut, Item, Table};

use super::events::Event;
use crate::{
    config::{JsonDocument, Step::Key},
    regular_file,
};

const LARGEST_POLICY: u64 = 1 << 20;

pub(super) fn ask_about(call: &ToolCall, event: &Event) -> bool {
    // A transcript lies in `.gemini/tmp/<project>/chats`.
    let users = event.transcript().and_then(|path| path.ancestors().nth(4)).map(Path::to_owned);
    let projects = event.cwd.as_ref().map(|cwd| Path::new(cwd).join(".gemini"));
    users.into_iter().chain(projects).any(|folder| settings_ask(&folder, call) || policies_ask(&folder, call))
}

/// An entry is a tool's name, or `name(prefix)`.
fn settings_ask(folder: &Path, call: &ToolCall) -> bool {
    let settings = JsonDocument::read(&folder.join("settings.json"));
    let Ok(entries) = settings.and_then(|settings| settings.get(&[Key("tools"), Key("confirmationRequired")])) else {
        return true;
    };
    entries.as_array().into_iter().flatten().filter_map(|entry| entry.as_str()).any(|entry| {
        let (tool, prefix) = entry.trim_end_matches(')').split_once('(').unwrap_or((entry, ""));
        names_tool(tool, call) && has_in_command(prefix, call)
    })
}

fn policies_ask(folder: &Path, call: &ToolCall) -> bool {
    let files = fs::read_dir(folder.join("policies")).into_iter().flatten().flatten().map(|entry| entry.path());
    files.filter(|path| path.extension().is_some_and(|extension| extension == "toml")).any(|path| {
        let Some(policy) = read_policy(&path) else { return true };
        let Some(rules) = policy.get("rule") else { return false };
        let rules = rules.clone().into_array_of_tables();
        rules.map_or(true, |rules| rules.iter().any(|rule| rule_asks(rule, call)))
    })
}

fn read_policy(path: &Path) -> Option<DocumentMut> {
    String::from_utf8(regular_file::read(path, LARGEST_POLICY).ok()??).ok()?.parse().ok()
}

fn rule_asks(rule: &Table, call: &ToolCall) -> bool {
    let any_of = |key, holds: fn(&str, &ToolCall) -> bool| match rule.get(key) {
        Some(Item::Value(value)) if value.is_array() => {
            value.as_array().into_iter().flatten().filter_map(|one| one.as_str()).any(|one| holds(one, call))
        }
        item => item.and_then(Item::as_str).is_none_or(|one| holds(one, call)),
    };
    // With `mcpName`, a tool goes by its server's name for it.
    let is_for_tool =
        if rule.contains_key("mcpName") { call.tool.starts_with("mcp_") } else { any_of("toolName", names_tool) };
    rule.get("decision").and_then(Item::as_str) == Some("ask_user")
        && is_for_tool
        && any_of("commandPrefix", has_in_command)
}

fn names_tool(pattern: &str, call: &ToolCall) -> bool {
    match pattern.split_once('*') {
        Some((start, _)) => call.tool.starts_with(start),
        None => call.tool == pattern || pattern == "ShellTool" && call.tool == super::tools::SHELL_TOOL,
    }
}

/// Anywhere in it, since each part of a chained command is checked.
fn has_in_command(prefix: &str, call: &ToolCall) -> bool {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    call.input["command"].as_str().is_none_or(|command| words(command).contains(&words(prefix)))
}
