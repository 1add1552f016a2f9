//! Sayso's entries under `hooks.<Event>[].hooks[]`, the shape in which several agents list their hooks.

use sayso_model::{Connection, Result};
use serde_json::{Value, json};

use crate::{
    config::{
        ConfigPlan, FileEdit, JsonDocument,
        Step::{self, Index, Key},
    },
    installer::names_sayso,
};

pub const AWAIT_MESSAGE: &str = "--await-message";
pub const WAIT_FOR_PERSON_SECONDS: u32 = 86_400;
pub const REPORT_SECONDS: u32 = 10;
const HOOKS: Step = Key("hooks");
/// The fields that Sayso writes, whose values a preview may show.
const OWN_FIELDS: [&str; 8] =
    ["type", "name", "command", "args", "timeout", "statusMessage", "rewakeSummary", "rewakeMessage"];

/// How one agent's hooks are told from other people's.
pub struct HookEntries {
    pub agent: &'static str,
    pub events: &'static [&'static str],
    pub is_ours: fn(hook: &Value) -> bool,
}

pub struct Entry {
    pub event: String,
    pub hook: Value,
}

/// One of our entries, and where it is in the file.
pub struct Installed {
    pub entry: Entry,
    pub group: usize,
    pub index: usize,
}

impl Entry {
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

impl HookEntries {
    /// `plan` is what connecting would change.
    pub fn connection(&self, settings: &JsonDocument, plan: impl FnOnce() -> Result<ConfigPlan>) -> Result<Connection> {
        if self.installed(settings)?.is_empty() {
            return Ok(Connection::NotConnected);
        }
        Ok(if plan()?.is_empty() { Connection::Connected } else { Connection::Stale })
    }

    /// Our entries in the order of the file. Fails if the file has a shape that we could not add to.
    pub fn installed(&self, settings: &JsonDocument) -> Result<Vec<Installed>> {
        settings.expect_object(&[HOOKS])?;
        for event in self.events {
            settings.expect_list(&[HOOKS, Key(event)])?;
        }
        Ok(all(&settings.get(&[HOOKS])?).filter(|found| (self.is_ours)(&found.entry.hook)).collect())
    }

    /// Says so if someone wrote a shell command of their own that runs our hook. It is theirs, so it stays.
    pub fn hand_written_warning(&self, settings: &JsonDocument) -> Result<Option<String>> {
        let arguments = format!(" hook {}", self.agent);
        let ends_in_sayso = |start: &str| names_sayso(start) || start.rsplit(' ').next().is_some_and(names_sayso);
        let runs_sayso = |line: &str| line.split_once(&arguments).is_some_and(|(start, _)| ends_in_sayso(start));
        let is_hand_written = |hook: &Value| !(self.is_ours)(hook) && hook["command"].as_str().is_some_and(runs_sayso);
        let path = settings.path().display();
        Ok(all(&settings.get(&[HOOKS])?).any(|found| is_hand_written(&found.entry.hook)).then(|| {
            format!("A shell command in {path} also runs Sayso's hook. Remove it, or those events arrive twice.")
        }))
    }

    /// The edit that makes our entries be exactly `wanted`, for a file in which nothing else changes.
    pub fn edit(&self, mut settings: JsonDocument, wanted: &[Entry]) -> Result<Option<FileEdit>> {
        let is_original = self.installed(&settings)?.is_empty();
        let ours = self.reconcile(&mut settings, wanted)?;
        let path = settings.path().display();
        let step = match (is_original, wanted.is_empty()) {
            (_, true) => format!("Remove Sayso's hooks from {path}."),
            (true, _) => format!("Add Sayso's hooks to {path}."),
            (false, _) => format!("Repair Sayso's hooks in {path}."),
        };
        settings.into_edit(step, is_original, &ours)
    }

    /// Makes our entries be exactly `wanted`. One that exists is repaired where it is, and keeps what the user added
    /// to it. Returns the values, old and new, that a preview may show.
    pub fn reconcile(&self, settings: &mut JsonDocument, wanted: &[Entry]) -> Result<Vec<Value>> {
        let installed = self.installed(settings)?;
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
        let entries = installed.iter().map(|found| &found.entry).chain(wanted);
        Ok(entries.flat_map(|entry| OWN_FIELDS.map(|key| entry.hook[key].clone())).collect())
    }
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

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
