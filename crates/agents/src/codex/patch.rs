//! The files that an edit touches, from the daemon's list of changes or from the patch that a hook is given.

use std::path::Path;

use sayso_inbox::agent::{Ask, Concern};
use sayso_model::{FileChange, FileChangeKind, Risk};
use serde_json::Value;

use crate::{
    edited_files::{self, EditedFile},
    file_preview, unified_diff,
};

pub(super) struct Change {
    kind: FileChangeKind,
    pub path: String,
    moved_to: Option<String>,
    /// A new file's content, or the hunks of a changed one.
    body: String,
}

/// `None` unless every change is understood: a part of an edit must not pass for the whole.
pub(super) fn from_daemon(changes: &[Value]) -> Option<Vec<Change>> {
    let change = |change: &Value| {
        let kind = match change["kind"]["type"].as_str()? {
            "add" => FileChangeKind::Create,
            "delete" => FileChangeKind::Delete,
            "update" => FileChangeKind::Modify,
            _ => return None,
        };
        let moved_to = change["kind"]["move_path"].as_str().map(str::to_owned);
        let body = change["diff"].as_str()?;
        let without_remark = moved_to.as_ref().and_then(|path| body.strip_suffix(&format!("\n\nMoved to: {path}")));
        let body = without_remark.unwrap_or(body).to_owned();
        Some(Change { kind, path: change["path"].as_str()?.to_owned(), moved_to, body })
    };
    changes.iter().map(change).collect()
}

/// Codex takes an indented heading for a heading in some places, so here it is one everywhere.
pub(super) fn parse(patch: &str, cwd: &Path) -> Option<Vec<Change>> {
    let mut changes: Vec<Change> = Vec::new();
    for line in patch.trim().lines() {
        let Some(heading) = line.trim().strip_prefix("*** ") else {
            let change = changes.last_mut()?;
            let is_new = change.kind == FileChangeKind::Create;
            change.body.extend([if is_new { line.strip_prefix('+')? } else { line }, "\n"]);
            continue;
        };
        let (verb, path) = heading.split_once(": ").unwrap_or((heading, ""));
        let path = cwd.join(path).display().to_string();
        let (kind, body) = match verb {
            "Begin Patch" | "End Patch" | "End of File" => continue,
            "Move to" => {
                changes.last_mut().filter(|change| change.moved_to.is_none())?.moved_to = Some(path);
                continue;
            }
            "Add File" => (FileChangeKind::Create, ""),
            "Delete File" => (FileChangeKind::Delete, ""),
            "Update File" => (FileChangeKind::Modify, "@@\n"),
            _ => return None,
        };
        changes.push(Change { kind, path, moved_to: None, body: body.to_owned() });
    }
    Some(changes)
}

/// An ask without changes is left as the tool that Sayso cannot read.
pub(super) fn describe(ask: &mut Ask, changes: &[Change]) {
    if changes.is_empty() {
        ask.concerns.push(Concern::always_asked("unread-edit", Risk::Medium, "Sayso could not read this edit."));
    }
    let file = |change: &Change| EditedFile { change: diff(change), moved_to: change.moved_to.clone() };
    edited_files::describe(ask, changes.iter().map(file).collect());
}

fn diff(Change { kind, path, body, .. }: &Change) -> FileChange {
    if *kind == FileChangeKind::Modify {
        let note = body.starts_with("@@\n").then(|| "Lines count from the start of each part.".to_owned());
        return FileChange { note, ..unified_diff::read(path, *kind, body) };
    }
    // Adding a file that exists replaces it.
    let after = (*kind == FileChangeKind::Create).then_some(body.as_str());
    match file_preview::read(Path::new(path), file_preview::FILE_LIMIT)
        .map(|bytes| bytes.map(String::from_utf8).transpose())
    {
        Ok(Ok(before)) => FileChange::between(path, before.as_deref().or(after.is_none().then_some("")), after),
        _ => {
            let note = Some("What the file holds now is lost, and cannot be shown.".to_owned());
            FileChange { note, ..FileChange::between(path, Some(""), after) }
        }
    }
}
