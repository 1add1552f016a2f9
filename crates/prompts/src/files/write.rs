//! Carries out a plan. All that can run out of space is done first, so the writing and its undoing are only renames.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use sayso_model::{Error, ErrorCode, Result};
use tempfile::TempPath;

use super::{Blob, FileEdit, FilePlan};

/// Files that are in place, and can still be taken back.
#[derive(Default)]
#[must_use = "keep or undo the files"]
pub struct Written {
    staged: Vec<Staged>,
    /// How many of `staged` are in place.
    placed: usize,
    new_folders: Vec<PathBuf>,
}

struct Staged {
    root: PathBuf,
    path: PathBuf,
    new: Option<TempPath>,
    old: Option<TempPath>,
}

impl FilePlan {
    pub fn write(&self) -> Result<Written> {
        let mut written = Written::default();
        let edits: Vec<_> = self.changing().collect();
        let staged = edits.iter().try_for_each(|edit| written.stage(edit));
        match staged.and_then(|()| edits.iter().try_for_each(|edit| written.place(edit))) {
            Ok(()) => Ok(written),
            Err(error) => Err(written.undo(error)),
        }
    }
}

impl Written {
    /// Drops the old copies, and the folders that removals left empty.
    pub fn keep(self) {
        let paths: Vec<_> = self.staged.into_iter().map(|staged| (staged.root, staged.path)).collect();
        for (root, path) in paths {
            let _ = path.ancestors().skip(1).take_while(|folder| *folder != root).try_for_each(fs::remove_dir);
        }
    }

    /// Puts everything back, and adds to `error` how that went.
    pub fn undo(mut self, mut error: Error) -> Error {
        let mut stuck = Vec::new();
        for staged in self.staged.drain(..).take(self.placed).rev() {
            if let Err(cause) = put(staged.old, &staged.path) {
                stuck.push(format!("{} ({cause})", staged.path.display()));
            }
        }
        for folder in self.new_folders.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
        error.message += &match stuck.is_empty() {
            true => " No file was changed.".into(),
            false => format!(" These could not be put back: {}.", stuck.join(", ")),
        };
        error
    }

    fn stage(&mut self, edit: &FileEdit) -> Result<()> {
        check_unchanged(edit)?;
        let path = edit.path();
        if path.metadata().is_ok_and(|found| found.permissions().readonly()) {
            return Err(Error::invalid(format!("{} is read-only.", path.display())));
        }
        let missing: Vec<_> = path.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir(folder).map_err(|error| unwritable(folder, error))?;
            self.new_folders.push(folder.to_owned());
        }
        let copy = |blob: &Option<Blob>| {
            blob.as_ref().map(|blob| copy_beside(&path, blob)).transpose().map_err(|error| unwritable(&path, error))
        };
        let (new, old) = (copy(&edit.after)?, copy(&edit.before)?);
        self.staged.push(Staged { root: edit.root.folder().to_owned(), path, new, old });
        Ok(())
    }

    fn place(&mut self, edit: &FileEdit) -> Result<()> {
        // This also catches two names that the file system takes for one.
        check_unchanged(edit)?;
        let staged = &mut self.staged[self.placed];
        put(staged.new.take(), &staged.path).map_err(|error| unwritable(&staged.path, error))?;
        self.placed += 1;
        Ok(())
    }
}

fn check_unchanged(edit: &FileEdit) -> Result<()> {
    if edit.root.read(&edit.inner)? == edit.before {
        return Ok(());
    }
    Err(Error::new(ErrorCode::Changed, format!("{} changed after the preview.", edit.path().display())))
}

fn put(copy: Option<TempPath>, path: &Path) -> io::Result<()> {
    match copy {
        Some(copy) => Ok(copy.persist(path)?),
        None => fs::remove_file(path),
    }
}

fn copy_beside(path: &Path, blob: &Blob) -> io::Result<TempPath> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if blob.executable { 0o777 } else { 0o666 }));
    let mut copy = builder.prefix(".sayso-").tempfile_in(path.parent().unwrap_or(path))?;
    #[cfg(unix)]
    if let Ok(existing) = path.metadata() {
        use std::os::unix::fs::PermissionsExt;
        let mode = existing.permissions().mode() & 0o777;
        let mode = match (blob.executable, mode & 0o111 != 0) {
            (true, false) => mode | (mode & 0o444) >> 2,
            (false, true) => mode & 0o666,
            _ => mode,
        };
        copy.as_file().set_permissions(fs::Permissions::from_mode(mode))?;
    }
    copy.write_all(&blob.bytes)?;
    copy.as_file().sync_all()?;
    Ok(copy.into_temp_path())
}

fn unwritable(path: &Path, error: io::Error) -> Error {
    Error::failed(format!("Cannot write {}: {error}.", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::{InnerPath, Root};

    fn plan(root: &Root, files: &[(&str, Option<&str>)]) -> FilePlan {
        let edit = |(path, text): &(&str, Option<&str>)| {
            FileEdit::new(root, InnerPath::new(path).unwrap(), text.map(Blob::of_text), None).unwrap()
        };
        FilePlan { edits: files.iter().map(edit).collect() }
    }

    fn contents(folder: &Path) -> Vec<(String, String)> {
        let entry = |entry: io::Result<fs::DirEntry>| {
            let entry = entry.unwrap();
            (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap_or_default())
        };
        let mut found: Vec<_> = fs::read_dir(folder).unwrap().map(entry).collect();
        found.sort();
        found
    }

    #[test]
    fn a_failure_at_the_last_file_takes_back_the_earlier_ones() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("changed"), "mine").unwrap();
        fs::write(folder.path().join("removed"), "mine too").unwrap();
        let (root, before) = (Root::resolve(folder.path()).unwrap(), contents(folder.path()));

        // The last two are one file, so the second finds it changed when its turn comes.
        let edits = [("changed", Some("new")), ("removed", None), ("a/b/c", Some("1")), ("a/b/c", Some("2"))];
        let error = plan(&root, &edits).write().err().unwrap();

        assert_eq!(error.code, ErrorCode::Changed);
        assert!(error.message.ends_with("No file was changed."));
        assert_eq!(contents(folder.path()), before);
    }

    #[cfg(unix)]
    #[test]
    fn a_folder_that_became_a_link_after_planning_is_not_entered() {
        let (folder, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let plan = plan(&Root::resolve(&folder.path().join("root")).unwrap(), &[("a", Some("1"))]);
        std::os::unix::fs::symlink(outside.path(), folder.path().join("root")).unwrap();

        assert!(plan.write().err().unwrap().message.contains("is a link"));
        assert_eq!(contents(outside.path()), []);
    }
}
