//! The little that triage asks of the file system.

use std::path::{Path, PathBuf};

/// A glob is not followed through a folder with more entries than this.
pub(crate) const MAX_ENTRIES: usize = 2_000;

pub enum Entry {
    Missing,
    File,
    Folder,
    /// A symbolic link, with its target as written.
    Link(PathBuf),
}

pub trait Files: Send + Sync {
    /// What is at `path`, without following a link at its end.
    fn entry(&self, path: &Path) -> Entry;
    /// Up to `limit` of the names in a folder.
    fn names(&self, folder: &Path, limit: usize) -> Vec<String>;
}

/// This machine's file system.
pub struct RealFiles;

impl Files for RealFiles {
    fn entry(&self, path: &Path) -> Entry {
        match path.symlink_metadata() {
            Ok(found) if found.is_symlink() => path.read_link().map_or(Entry::Missing, Entry::Link),
            Ok(_) if let Some(name) = long_name(path) => Entry::Link(name),
            Ok(found) if found.is_dir() => Entry::Folder,
            Ok(_) => Entry::File,
            Err(_) => Entry::Missing,
        }
    }

    fn names(&self, folder: &Path, limit: usize) -> Vec<String> {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        entries.take(limit).map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
    }
}

/// On Windows `GIT~1` can be a second name of `.git`, and then counts as a link to it.
fn long_name(path: &Path) -> Option<PathBuf> {
    let name = path.file_name().filter(|name| cfg!(windows) && name.as_encoded_bytes().contains(&b'~'))?;
    path.canonicalize().ok()?.file_name().filter(|long| *long != name).map(PathBuf::from)
}

/// For paths that are not on this machine: they are judged by their spelling alone.
pub struct NoFiles;

impl Files for NoFiles {
    fn entry(&self, _: &Path) -> Entry {
        Entry::Missing
    }

    fn names(&self, _: &Path, _: usize) -> Vec<String> {
        Vec::new()
    }
}
