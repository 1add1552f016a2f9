//! One configuration file on disk: reading it, backing it up and replacing it atomically.

use std::{
    fmt::Display,
    fs,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use sayso_model::{Error, ErrorCode, Result};
use tempfile::NamedTempFile;

use crate::regular_file;

pub(super) const BOM: &str = "\u{FEFF}";
const SIZE_LIMIT: u64 = 64 << 20;
const LINK_LIMIT: usize = 40;
/// The file as it was before Sayso was added. Disconnecting reads it to learn what was there already.
const ORIGINAL: &str = ".sayso-backup";
/// The file as it was before a repair or a removal.
const LATEST: &str = ".sayso-backup-latest";

#[derive(Debug, Clone, PartialEq)]
pub struct ConfigFile {
    pub path: PathBuf,
    /// Where `path` leads once symbolic links are followed. It need not exist.
    pub target: PathBuf,
    /// `None` if there is no file.
    pub text: Option<String>,
}

impl ConfigFile {
    pub fn read(path: &Path) -> Result<Self> {
        let unreadable = |error| left_alone(path, format_args!("cannot be read: {error}"));
        let target = follow_links(path).map_err(unreadable)?;
        let bytes = regular_file::read(&target, SIZE_LIMIT).map_err(unreadable)?;
        let text = bytes.map(|bytes| decode(path, bytes)).transpose()?;
        Ok(Self { path: path.to_owned(), target, text })
    }

    /// Needs no parser, so a damaged file that never held `words` does not stand in the way of a removal.
    pub fn may_hold(path: &Path, words: &str) -> bool {
        Self::read(path).map_or(true, |file| file.text.is_some_and(|text| text.contains(words)))
    }

    /// The text from before Sayso was added, if there was a file then.
    pub fn original(&self) -> Option<String> {
        Self::read(&self.sibling(ORIGINAL)).ok()?.text
    }

    /// Backups lie beside the link and not its target, which is often in a repository of dotfiles.
    pub fn backup_path(&self, is_original: bool) -> PathBuf {
        self.sibling(if is_original { ORIGINAL } else { LATEST })
    }

    pub fn check_unchanged(&self) -> Result<()> {
        if Self::read(&self.path).is_ok_and(|now| now == *self) {
            return Ok(());
        }
        let message = format!("{} changed after the preview, so nothing was written. Try again.", self.path.display());
        Err(Error::new(ErrorCode::Changed, message))
    }

    /// A rename would replace a read-only file without complaint, against its owner's wish.
    pub fn check_writable(&self) -> Result<()> {
        match fs::metadata(&self.target) {
            Ok(metadata) if metadata.permissions().readonly() => Err(left_alone(&self.target, "is read-only")),
            _ => Ok(()),
        }
    }

    pub fn back_up(&self, is_original: bool) -> Result<Option<PathBuf>> {
        let backup = self.backup_path(is_original);
        let failed = |error| Error::failed(format!("Could not write the backup {}: {error}.", backup.display()));
        let Some(text) = &self.text else {
            // An older original would claim that this file had existed.
            return match fs::rename(self.sibling(ORIGINAL), self.sibling(LATEST)) {
                Err(error) if error.kind() != ErrorKind::NotFound => Err(failed(error)),
                _ => Ok(None),
            };
        };
        write_atomically(&backup, text, &self.target).map_err(failed)?;
        Ok(Some(backup))
    }

    /// Replaces the file, or removes it for `None`. Links to it stay links.
    pub fn write(&self, text: Option<&str>) -> Result<()> {
        let written = match text {
            Some(text) => write_atomically(&self.target, text, &self.target),
            None => fs::remove_file(&self.target),
        };
        written.map_err(|error| Error::failed(format!("Could not write {}: {error}.", self.target.display())))
    }

    fn sibling(&self, suffix: &str) -> PathBuf {
        let mut name = self.path.clone().into_os_string();
        name.push(suffix);
        name.into()
    }
}

pub fn left_alone(path: &Path, problem: impl Display) -> Error {
    Error::invalid(format!("{} {problem}. Sayso left it as it is; fix it and try again.", path.display()))
}

fn decode(path: &Path, bytes: Vec<u8>) -> Result<String> {
    if matches!(bytes[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..=0x7F, 0, ..] | [0, 1..=0x7F, ..]) {
        return Err(left_alone(path, "is saved as UTF-16 from line 1 on, and must be UTF-8"));
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|byte| *byte == b'\n').count();
        left_alone(path, format_args!("has a character on line {line} that is not UTF-8"))
    })
}

/// Unlike `canonicalize`, this also follows a link whose target is yet to be made.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..LINK_LIMIT {
        let Some(link) = path.ancestors().find(|part| part.is_symlink() && (*part == path || !part.exists())) else {
            return Ok(path);
        };
        let mut followed = link.parent().unwrap_or(link).join(fs::read_link(link)?);
        followed.extend(path.components().skip(link.components().count()));
        path = followed;
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// The file gets the permissions and owner of `like`. Without one it is private, as it may come to hold keys.
fn write_atomically(path: &Path, text: &str, like: &Path) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut staged = NamedTempFile::with_prefix_in(".sayso-", folder)?;
    if let Ok(metadata) = fs::metadata(like) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only under sudo is there a need to.
            let _ = fchown(staged.as_file(), Some(metadata.uid()), Some(metadata.gid()));
        }
        staged.as_file().set_permissions(metadata.permissions())?;
    }
    staged.write_all(text.as_bytes())?;
    staged.as_file().sync_all()?;
    staged.persist(path)?;
    Ok(())
}

pub(super) fn without_bom(text: Option<&str>) -> &str {
    let text = text.unwrap_or_default();
    text.strip_prefix(BOM).unwrap_or(text)
}
