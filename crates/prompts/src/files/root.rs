use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
};

use sayso_model::{Error, Result};

use super::{Blob, InnerPath, unreadable};

/// A folder below which no link is followed. It need not exist yet.
#[derive(Debug, Clone, PartialEq)]
pub struct Root(PathBuf);

impl Root {
    /// Links on the way to the folder are resolved now, so that a preview names the real place.
    pub fn resolve(folder: &Path) -> Result<Self> {
        let existing = folder.ancestors().find(|part| part.symlink_metadata().is_ok()).unwrap_or(folder);
        let mut real = dunce::canonicalize(existing).map_err(|error| match error.kind() {
            ErrorKind::NotFound => Error::invalid(format!("{} is a link that leads nowhere.", existing.display())),
            _ => unreadable(existing, error),
        })?;
        if !real.is_dir() {
            return Err(Error::invalid(format!("{} is not a folder.", existing.display())));
        }
        real.extend(folder.components().skip(existing.components().count()));
        Ok(Self(real))
    }

    /// A root that was resolved earlier. Reading refuses it if it has become a link since.
    pub fn recorded(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    pub fn path_of(&self, inner: &InnerPath) -> PathBuf {
        inner.names().fold(self.0.clone(), |path, name| path.join(name))
    }

    /// What is at `inner` now. Fails for anything but a regular file, reached through plain folders.
    pub fn read(&self, inner: &InnerPath) -> Result<Option<Blob>> {
        let path = self.path_of(inner);
        for part in path.ancestors() {
            let Ok(found) = part.symlink_metadata() else { continue };
            if found.is_symlink() {
                let link = part.display();
                return Err(Error::refused(format!("{link} is a link, and Sayso does not go through links here.")));
            }
            if part != path && !found.is_dir() {
                return Err(Error::invalid(format!("{} is in the way: it should be a folder.", part.display())));
            }
        }
        Blob::read(&path)
    }
}
