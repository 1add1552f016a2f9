//! Sayso's entries under `hooks` in Claude Code's `settings.json`.

use sayso_model::Result;
use serde_json::{Value, json};

use crate::{
    HookCommand,
    config::{
        JsonDocument,
        Step::{self, Index, Key},
    },
    installer::names_sayso,
};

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
const HOOKS: Step = Key("hooks");
const AWAIT_MESSAGE: &str = "--await-message";
const WAIT_FOR_PERSON_SECONDS: u32 = 86_400;
const REPORT_SECONDS: u32 = 10;

pub struct Entry {
    event: String,
    hook: Value,
}

/// One of our entries, and where it is in the file.
pub struct Installed {
    pub entry: Entry,
    group: usize,
    index: usize,
}

impl Entry {
    /// The values of the fields that Sayso writes, which a preview may show.
    pub fn own_values(&self) -> [Value; 6] {
        ["type", "command", "args", "timeout", "rewakeSummary", "rewakeMessage"].map(|key| self.hook[key].clone())
    }

    /// An event has at most one entry that reports, and one that waits for a message.
    fn has_role_of(&self, other: &Self) -> bool {
        let awaits = |entry: &Self| list(&entry.hook["args"]).iter().any(|argument| argument == AWAIT_MESSAGE);
        self.event == other.event && awaits(self) == awaits(other)
    }
}

impl Installed {
    fn path(&self) -> [Step<'_>; 5] {
        [HOOKS, Key(&self.entry.event), Index(self.group), HOOKS, Index(self.index)]
    }
}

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

/// Our entries in the order of the file. Fails if the file has a shape that we could not add to.
pub fn installed(settings: &JsonDocument) -> Result<Vec<Installed>> {
    settings.expect_object(&[HOOKS])?;
    for event in EVENTS {
        settings.expect_list(&[HOOKS, Key(event)])?;
    }
    Ok(all(&settings.get(&[HOOKS])?).filter(|found| is_ours(&found.entry.hook)).collect())
}

/// Whether someone wrote a shell command that runs our hook. It is theirs, so it stays, and events arrive twice.
pub fn has_hand_written(settings: &JsonDocument) -> Result<bool> {
    let runs_sayso = |line: &str| line.split_once(" hook claude-code").is_some_and(|(start, _)| names_sayso(start));
    Ok(all(&settings.get(&[HOOKS])?).any(|found| found.entry.hook["command"].as_str().is_some_and(runs_sayso)))
}

/// Makes our entries be exactly `wanted`. One that exists is repaired where it is, and keeps what the user added to it.
pub fn reconcile(settings: &mut JsonDocument, wanted: &[Entry]) -> Result<()> {
    let installed = installed(settings)?;
    // Last first, so that a removal does not move those still to come.
    for (position, found) in installed.iter().enumerate().rev() {
        let is_repeat = installed[..position].iter().any(|earlier| earlier.entry.has_role_of(&found.entry));
        match wanted.iter().find(|entry| entry.has_role_of(&found.entry) && !is_repeat) {
            Some(entry) => {
                for (key, value) in entry.hook.as_object().into_iter().flatten() {
                    settings.set(&found.path(), key, value)?;
                }
            }
            None => remove(settings, found)?,
        }
    }
    for entry in wanted.iter().filter(|entry| !installed.iter().any(|found| found.entry.has_role_of(entry))) {
        add(settings, entry)?;
    }
    Ok(())
}

fn add(settings: &mut JsonDocument, entry: &Entry) -> Result<()> {
    let (group, event) = (json!({ "hooks": [entry.hook] }), [HOOKS, Key(&entry.event)]);
    if settings.expect_list(&event)? {
        settings.push(&event, &group)
    } else if settings.expect_object(&[HOOKS])? {
        settings.set(&[HOOKS], &entry.event, &json!([group]))
    } else {
        settings.set(&[], "hooks", &json!({ &entry.event: [group] }))
    }
}

fn remove(settings: &mut JsonDocument, found: &Installed) -> Result<()> {
    let path = found.path();
    let (event, group, siblings) = (&path[..2], &path[..3], &path[..4]);
    if list(&settings.get(siblings)?).len() > 1 {
        return settings.remove(&path);
    }
    settings.remove(group)?;
    settings.prune(event)
}

fn all(hooks: &Value) -> impl Iterator<Item = Installed> {
    hooks.as_object().into_iter().flatten().flat_map(|(event, groups)| {
        list(groups).iter().enumerate().flat_map(move |(group, members)| {
            list(&members["hooks"]).iter().enumerate().map(move |(index, hook)| Installed {
                entry: Entry { event: event.clone(), hook: hook.clone() },
                group,
                index,
            })
        })
    })
}

fn is_ours(hook: &Value) -> bool {
    hook["command"].as_str().is_some_and(names_sayso) && hook["args"][0] == "hook" && hook["args"][1] == "claude-code"
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
