//! One change to the library and to the agents' folders, which happens whole or not at all.

use std::path::PathBuf;

use sayso_inbox::{Call, fingerprint};
use sayso_model::{FileChange, Preview, Result, Topic};
use sayso_store::Durability;
use serde::Serialize;
use ts_rs::TS;

use crate::{
    files::{Blob, Bundle, FilePlan},
    library::blocking,
    store::{
        exports::{self, ExportedFile, Owner},
        prompts::{self, NewVersion},
        skills::{self, Skill},
    },
};

#[derive(Default)]
pub struct Plan {
    pub name: String,
    /// The entry's version once the plan is carried out.
    pub version: Option<u32>,
    pub targets: Vec<String>,
    pub steps: Vec<String>,
    pub entry: EntryChange,
    /// What changes inside the library.
    pub entry_diffs: Vec<FileChange>,
    pub files: FilePlan,
    /// The files that count as Sayso's afterwards.
    pub exports: Vec<ExportedFile>,
    /// The commit that the files came from. It ends the fingerprint, so that the same one is fetched again.
    pub commit: Option<String>,
}

#[derive(Default)]
pub enum EntryChange {
    #[default]
    Nothing,
    SavePrompt(Option<i64>, NewVersion),
    DeletePrompt(i64),
    UndeletePrompt(i64),
    ErasePrompt(i64),
    SaveSkill(Box<Skill>, Bundle),
    RemoveSkill(i64),
}

/// What a change to a prompt, a skill or an agent's file did.
#[derive(Serialize, TS)]
pub struct LibraryResult {
    name: String,
    version: Option<u32>,
    written: Vec<String>,
    removed: Vec<String>,
}

impl Plan {
    /// The commit in a fingerprint that [`Self::preview`] made.
    pub fn commit_of(fingerprint: &str) -> Option<&str> {
        Some(fingerprint.split_once('@')?.1)
    }

    pub fn preview(&self) -> Result<Preview> {
        let files = [self.files.shown(), self.entry_diffs.clone()].concat();
        FilePlan::check_showable(&files)?;
        let commit = self.commit.as_ref().map(|commit| format!("@{commit}")).unwrap_or_default();
        let fingerprint = Some(format!("{}{commit}", fingerprint(self.identity())));
        Ok(Preview { targets: self.targets.clone(), steps: self.steps.clone(), files, fingerprint })
    }

    /// A file that would be lost, and that only the user may have.
    pub fn users_file(&self) -> Option<PathBuf> {
        self.files.edits.iter().find(|edit| edit.overwrites_users()).map(|edit| edit.path())
    }

    /// The files go first, outside the transaction, so that a slow disk keeps no hook waiting for the database.
    pub async fn carry_out(self, call: &Call) -> Result<LibraryResult> {
        let files = self.files.clone();
        let written = blocking(move || files.write()).await?;
        match self.record(call).await {
            Ok(()) => written.keep(),
            Err(error) => return Err(written.undo(error)),
        }
        call.publish(Topic::Prompts);
        let paths = |removed: bool| {
            let edits = self.files.changing().filter(|edit| edit.after.is_none() == removed);
            edits.map(|edit| edit.path().display().to_string()).collect()
        };
        Ok(LibraryResult { written: paths(false), removed: paths(true), name: self.name, version: self.version })
    }

    async fn record(&self, call: &Call) -> Result<()> {
        let mut db = call.store().begin(Durability::Disk).await?;
        let mut saved_skill = None;
        match &self.entry {
            EntryChange::Nothing => {}
            EntryChange::SavePrompt(id, new) => {
                let author = call.caller.name.as_deref().unwrap_or(call.caller.surface.label());
                prompts::save(&mut db, *id, new, author).await?;
            }
            EntryChange::DeletePrompt(id) => prompts::set_deleted(&mut db, *id, true).await?,
            EntryChange::UndeletePrompt(id) => prompts::set_deleted(&mut db, *id, false).await?,
            EntryChange::ErasePrompt(id) => prompts::erase(&mut db, *id).await?,
            EntryChange::SaveSkill(skill, files) => saved_skill = Some(skills::save(&mut db, skill, files).await?),
            EntryChange::RemoveSkill(id) => skills::remove(&mut db, *id).await?,
        }
        for edit in self.files.edits.iter().filter(|edit| edit.after.is_none()) {
            exports::forget(&mut db, &edit.root, &edit.inner).await?;
        }
        for file in &self.exports {
            let owner = saved_skill.map_or(file.owner, Owner::Skill);
            exports::record(&mut db, &ExportedFile { owner, ..file.clone() }).await?;
        }
        Ok(db.commit().await?)
    }

    /// All that the plan found and all that it would leave. A diff will not do: it depends on the time that it is given.
    fn identity(&self) -> Vec<String> {
        let of_blob = |blob: &Blob| format!("{} {}", blob.digest(), blob.executable);
        let mut parts = [&self.targets[..], &self.steps].concat();
        for edit in &self.files.edits {
            let (before, after) = (edit.before.as_ref().map(of_blob), edit.after.as_ref().map(of_blob));
            parts.push(format!("{:?} {before:?} {after:?}", edit.path()));
        }
        match &self.entry {
            EntryChange::Nothing => {}
            EntryChange::SavePrompt(id, new) => parts.push(format!("{id:?} {new:?}")),
            EntryChange::SaveSkill(_, files) => {
                parts.extend(files.iter().map(|(path, blob)| format!("{path} {}", of_blob(blob))))
            }
            EntryChange::DeletePrompt(id)
            | EntryChange::UndeletePrompt(id)
            | EntryChange::ErasePrompt(id)
            | EntryChange::RemoveSkill(id) => parts.push(id.to_string()),
        }
        parts.push(format!("{:?}", self.version));
        parts
    }
}
