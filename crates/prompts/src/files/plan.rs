//! A set of file edits, and how they are shown.

use std::path::PathBuf;

use sayso_model::{Error, FileChange, Result};

use super::{Blob, InnerPath, Root};

/// A preview travels as one message, and nothing may be left out of it.
const SHOWN_BYTES: usize = 4 << 20;
const SHOWN_LINES: usize = 100_000;

#[derive(Debug, Clone)]
pub struct FileEdit {
    pub root: Root,
    pub inner: InnerPath,
    pub before: Option<Blob>,
    /// `None` removes the file.
    pub after: Option<Blob>,
    /// `before` is not what Sayso last wrote here, so it may be somebody's only copy.
    pub is_users: bool,
}

#[derive(Debug, Clone, Default)]
pub struct FilePlan {
    pub edits: Vec<FileEdit>,
}

impl FileEdit {
    /// `written` is the digest of what Sayso last wrote to this file.
    pub fn new(root: &Root, inner: InnerPath, after: Option<Blob>, written: Option<&str>) -> Result<Self> {
        let before = root.read(&inner)?;
        let is_users = before.as_ref().is_some_and(|before| Some(before.digest().as_str()) != written);
        Ok(Self { root: root.clone(), inner, before, after, is_users })
    }

    pub fn path(&self) -> PathBuf {
        self.root.path_of(&self.inner)
    }

    pub fn changes_something(&self) -> bool {
        let same_mode = |before: &Blob, after: &Blob| cfg!(not(unix)) || before.executable == after.executable;
        match (&self.before, &self.after) {
            (Some(before), Some(after)) => before.bytes != after.bytes || !same_mode(before, after),
            (before, after) => before.is_some() != after.is_some(),
        }
    }

    pub fn overwrites_users(&self) -> bool {
        self.is_users && self.changes_something()
    }

    fn shown(&self) -> FileChange {
        let mut change = Blob::change(self.path().display().to_string(), self.before.as_ref(), self.after.as_ref());
        if self.overwrites_users() {
            let rest = change.note.map(|note| format!(" {note}")).unwrap_or_default();
            change.note = Some(format!("This file was written or changed outside Sayso.{rest}"));
        }
        change
    }
}

impl FilePlan {
    pub fn changing(&self) -> impl Iterator<Item = &FileEdit> {
        self.edits.iter().filter(|edit| edit.changes_something())
    }

    pub fn shown(&self) -> Vec<FileChange> {
        self.changing().map(FileEdit::shown).collect()
    }

    pub fn check_showable(changes: &[FileChange]) -> Result<()> {
        let lines = || changes.iter().flat_map(|change| change.hunks.iter().flatten());
        let bytes: usize = lines().flat_map(|line| &line.parts).map(String::len).sum();
        if bytes > SHOWN_BYTES || lines().count() > SHOWN_LINES {
            return Err(Error::invalid(format!(
                "This is too much text to show first: the limit is {} MiB or {SHOWN_LINES} lines.",
                SHOWN_BYTES >> 20
            )));
        }
        Ok(())
    }
}

impl Blob {
    /// The diff between two files, with a note on whatever a diff cannot show.
    pub fn change(path: String, before: Option<&Self>, after: Option<&Self>) -> FileChange {
        let (old, new) = (before.map(Self::text), after.map(Self::text));
        let text = |text: &Option<Option<std::borrow::Cow<str>>>| {
            text.as_ref().map(|text| text.as_deref().unwrap_or_default().to_owned())
        };
        let mut change = FileChange::between(path, text(&old).as_deref(), text(&new).as_deref());
        change.executable = after.or(before).is_some_and(|blob| blob.executable);

        let mut notes = Vec::new();
        if let (Some(before), Some(None)) = (before, &old) {
            notes.push(format!("It was binary: {} bytes.", before.bytes.len()));
        }
        match (after, &new) {
            (Some(after), Some(None)) => {
                notes.push(format!("Binary, so not shown: {} bytes, SHA-256 {}.", after.bytes.len(), after.digest()));
            }
            (Some(after), _) if str::from_utf8(&after.bytes).is_err() => {
                notes.push("Bytes that are not UTF-8 are shown as \u{FFFD}.".into());
            }
            _ => {}
        }
        match (before, after) {
            (Some(before), Some(after)) if before.executable != after.executable => {
                notes.push(
                    if after.executable { "It becomes executable." } else { "It stops being executable." }.into(),
                );
            }
            (_, Some(after)) if !after.executable && after.bytes.starts_with(b"#!") => notes.push("A script.".into()),
            _ => {}
        }
        change.note = (!notes.is_empty()).then(|| notes.join(" "));
        change
    }
}
