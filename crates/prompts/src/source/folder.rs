//! Reads a skill from a folder on this machine.

use std::{fs, path::Path};

use sayso_model::{Error, Result};

use super::{Fetched, SKILL_FILE, add_file, is_litter, is_skill_file, not_a_file};
use crate::files::{Blob, Bundle, InnerPath, unreadable};

/// `path` is the folder, or the `SKILL.md` in it.
pub fn read(path: &Path) -> Result<Fetched> {
    let names_file = path.file_name().is_some_and(|name| is_skill_file(&name.to_string_lossy()));
    let folder = path.parent().filter(|_| names_file).unwrap_or(path);
    let folder = dunce::canonicalize(folder).map_err(|error| unreadable(folder, error))?;
    if !names_in(&folder)?.iter().any(|name| is_skill_file(name)) {
        return Err(Error::invalid(format!("{} has no {SKILL_FILE}, so it is not a skill.", folder.display())));
    }
    let mut files = Bundle::default();
    collect(&folder, "", &mut files)?;
    let folder_name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Fetched { files, folder_name, commit: None })
}

fn collect(folder: &Path, prefix: &str, files: &mut Bundle) -> Result<()> {
    for name in names_in(folder)?.into_iter().filter(|name| !is_litter(name)) {
        let (path, inner) = (folder.join(&name), InnerPath::new(&format!("{prefix}{name}"))?);
        let found = path.symlink_metadata().map_err(|error| unreadable(&path, error))?;
        if found.is_dir() {
            collect(&path, &format!("{inner}/"), files)?;
        } else if !found.is_file() {
            return Err(not_a_file(
                inner.as_str(),
                if found.is_symlink() { "a link" } else { "a pipe, socket or device" },
            ));
        } else if let Some(blob) = Blob::read(&path)? {
            add_file(files, inner.as_str(), blob)?;
        }
    }
    Ok(())
}

fn names_in(folder: &Path) -> Result<Vec<String>> {
    let entries = fs::read_dir(folder).map_err(|error| unreadable(folder, error))?;
    let name = |entry: std::io::Result<fs::DirEntry>| {
        let name = entry.map_err(|error| unreadable(folder, error))?.file_name();
        let not_unicode = |name| Error::invalid(format!("The name {name:?} in {} is not Unicode.", folder.display()));
        name.into_string().map_err(not_unicode)
    };
    entries.map(name).collect()
}
