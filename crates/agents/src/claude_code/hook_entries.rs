//! Sayso's entries under `hooks` in Claude Code's `settings.json`.

use sayso_model::Result;
use serde_json::{Value, json};

use crate::{
    HookCommand,
    hook_entries::{AWAIT_MESSAGE, Entry, HookEntries, REPORT_SECONDS, WAIT_FOR_PERSON_SECONDS},
    installer::names_sayso,
};

pub const HOOKS: HookEntries = HookEntries { agent: "claude-code", events: &EVENTS, is_ours };

const EVENTS: [&str; 12] = [
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PermissionRequest",
    "PostToolUse",
    "PostToolUseFailure",
    "PostToolBatch",
    "Notification",
    "Stop",
    "SubagentStart",
    "SubagentStop",
    "SessionEnd",
];

pub fn wanted(command: &HookCommand) -> Result<Vec<Entry>> {
    let (program, home) = (command.program_text()?, command.home_text()?);
    let entry = |event: &str, flag: Option<&str>, timeout: u32| {
        let home = home.into_iter().flat_map(|home| ["--home", home]);
        let args: Vec<_> = ["hook", "claude-code"].into_iter().chain(flag).chain(home).collect();
        let hook = json!({ "type": "command", "command": program, "args": args, "timeout": timeout });
        Entry { event: event.into(), hook }
    };
    let timeout = |event| if event == "PermissionRequest" { WAIT_FOR_PERSON_SECONDS } else { REPORT_SECONDS };
    let mut entries = Vec::from(EVENTS.map(|event| entry(event, None, timeout(event))));

    let mut waiter = entry("Stop", Some(AWAIT_MESSAGE), WAIT_FOR_PERSON_SECONDS);
    waiter.hook["asyncRewake"] = true.into();
    waiter.hook["rewakeSummary"] = "A message came through Sayso".into();
    waiter.hook["rewakeMessage"] = "A message came through Sayso:".into();
    entries.push(waiter);
    Ok(entries)
}

fn is_ours(hook: &Value) -> bool {
    hook["command"].as_str().is_some_and(names_sayso) && hook["args"][0] == "hook" && hook["args"][1] == "claude-code"
}
