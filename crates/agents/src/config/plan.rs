//! A change to configuration files that can be shown first and made later.

use std::path::PathBuf;

use sayso_model::{FileChange, Preview, Result};
use sha2::{Digest, Sha256};

use super::ConfigFile;

pub struct ConfigPlan {
    edits: Vec<FileEdit>,
    warnings: Vec<String>,
}

pub(crate) struct FileEdit {
    pub file: ConfigFile,
    /// `None` removes the file.
    pub after: Option<String>,
    /// The file holds nothing of Sayso's yet.
    pub is_original: bool,
    /// What the edit does, as a sentence.
    pub step: String,
    /// The diff, with other people's values hidden.
    pub shown: FileChange,
}

impl ConfigPlan {
    pub(crate) fn new(edits: impl IntoIterator<Item = Option<FileEdit>>, warnings: Vec<String>) -> Self {
        Self { edits: edits.into_iter().flatten().collect(), warnings }
    }

    /// Whether the files are already as wanted. The preview may still carry warnings.
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    pub fn preview(&self) -> Preview {
        let mut fingerprint = Sha256::new();
        for edit in &self.edits {
            fingerprint.update(format!("{:?}", (&edit.file, &edit.after)));
        }
        Preview {
            targets: self.edits.iter().map(|edit| edit.file.path.display().to_string()).collect(),
            steps: self.edits.iter().flat_map(FileEdit::steps).chain(self.warnings.iter().cloned()).collect(),
            files: self.edits.iter().map(|edit| edit.shown.clone()).collect(),
            fingerprint: Some(format!("{:x}", fingerprint.finalize())),
        }
    }

    /// Makes every edit or none, and returns the backups.
    pub fn apply(&self) -> Result<Vec<PathBuf>> {
        for edit in &self.edits {
            edit.file.check_unchanged()?;
            edit.file.check_writable()?;
        }
        let mut backups = Vec::new();
        for edit in self.edits.iter().filter(|edit| edit.after.is_some()) {
            backups.extend(edit.file.back_up(edit.is_original)?);
        }
        for (index, edit) in self.edits.iter().enumerate() {
            // A running agent rewrites its files at any moment, so look once more.
            let written = edit.file.check_unchanged().and_then(|()| edit.file.write(edit.after.as_deref()));
            if let Err(mut error) = written {
                for done in &self.edits[..index] {
                    if let Err(undoing) = done.file.write(done.file.text.as_deref()) {
                        error.message += &format!(" An earlier edit could not be undone: {undoing}");
                    }
                }
                return Err(error);
            }
        }
        Ok(backups)
    }
}

impl FileEdit {
    fn steps(&self) -> Vec<String> {
        let (path, target) = (self.file.path.display(), self.file.target.display());
        let mut steps = vec![self.step.clone()];
        if self.file.target != self.file.path {
            steps.push(format!("{path} leads through a link, which stays; the change is made in {target}."));
        }
        if self.after.is_none() {
            steps.push(format!("Remove {target}, which holds nothing else."));
        } else if self.file.text.is_some() {
            steps.push(format!("Keep a backup in {}.", self.file.backup_path(self.is_original).display()));
        }
        steps
    }
}
