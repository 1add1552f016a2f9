//! The preview of changes to one file, with what only the disk knows about it.

use std::{
    io,
    path::{Component, Path, Prefix},
};

use sayso_model::{FileChange, Preview};

use crate::regular_file;

pub const FILE_LIMIT: u64 = 4 << 20;
const SHOWN_LINES: usize = 20_000;

pub fn of(path: &Path, mut files: Vec<FileChange>) -> Preview {
    for file in &mut files {
        file.executable = is_executable(path);
        cut(file);
    }
    let is_link = !is_remote(path) && path.is_symlink();
    let link = is_link.then(|| path.canonicalize().or_else(|_| path.read_link()).ok()).flatten();
    let steps = link.map(|target| format!("{} is a link to {}.", path.display(), target.display()));
    Preview { targets: vec![path.display().to_string()], steps: Vec::from_iter(steps), files, fingerprint: None }
}

/// The file that an agent wants to change, or `None` if there is none yet.
pub fn read(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    if is_remote(path) {
        return Err(io::Error::other("it is on another computer"));
    }
    regular_file::read(path, limit)
}

pub fn exists(path: &Path) -> bool {
    !is_remote(path) && path.exists()
}

/// Windows signs in to the computer that a path names, and must not do so before the person has agreed.
fn is_remote(path: &Path) -> bool {
    matches!(path.components().next(), Some(Component::Prefix(start))
        if !matches!(start.kind(), Prefix::Disk(_) | Prefix::VerbatimDisk(_)))
}

fn cut(change: &mut FileChange) {
    let hidden = change.hunks.iter().map(Vec::len).sum::<usize>().saturating_sub(SHOWN_LINES);
    if hidden == 0 {
        return;
    }
    let mut room = SHOWN_LINES;
    change.hunks.retain_mut(|hunk| {
        hunk.truncate(room);
        room -= hunk.len();
        !hunk.is_empty()
    });
    let earlier = change.note.take().map(|note| note + " ").unwrap_or_default();
    change.note = Some(format!("{earlier}The last {hidden} lines of the diff are left out. The input has all of it."));
}

#[cfg(unix)]
fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_executable(_: &Path) -> bool {
    false
}
