//! A link to the `sayso` that the macOS app holds, where a shell finds it.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

use sayso_model::{Error, Result};
use serde::Serialize;
use ts_rs::TS;

use super::{ensure_here_to_stay, user_home};

/// Both are on a shell's PATH where they exist, though not on an app's.
const SHARED_FOLDERS: &[&str] = if cfg!(target_os = "macos") { &["/opt/homebrew/bin", "/usr/local/bin"] } else { &[] };

#[derive(Serialize, TS)]
pub(super) struct CliLink {
    path: String,
    /// What is left for the person to do.
    note: Option<String>,
}

pub(super) fn is_offered(cli: &Path) -> bool {
    cli.parent().is_some_and(|folder| folder.ends_with("Contents/MacOS")) && links_to(cli).is_empty()
}

pub(super) fn create(cli: &Path) -> Result<CliLink> {
    ensure_here_to_stay(cli)?;
    for folder in SHARED_FOLDERS {
        let path = Path::new(folder).join("sayso");
        if link(cli, &path).is_ok() {
            return Ok(CliLink { path: path.display().to_string(), note: None });
        }
    }
    let folder = own_folder()?;
    let path = folder.join("sayso");
    fs::create_dir_all(&folder)
        .and_then(|()| link(cli, &path))
        .map_err(|error| Error::failed(format!("Cannot make the link {}: {error}", path.display())))?;
    let is_on_path = env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|listed| listed == folder);
    let note = (!is_on_path).then(|| format!("If your shell does not find it, add {} to your PATH.", folder.display()));
    Ok(CliLink { path: path.display().to_string(), note })
}

/// Removes only links that lead to this program.
pub fn remove(cli: &Path) -> Result<()> {
    let failed = |path: &Path, error| Error::failed(format!("Cannot remove {}: {error}", path.display()));
    links_to(cli).iter().try_for_each(|path| fs::remove_file(path).map_err(|error| failed(path, error)))
}

fn links_to(cli: &Path) -> Vec<PathBuf> {
    let folders = SHARED_FOLDERS.iter().map(PathBuf::from).chain(own_folder());
    let leads_here =
        |path: &PathBuf| path.is_symlink() && path.canonicalize().is_ok_and(|it| Some(it) == cli.canonicalize().ok());
    folders.map(|folder| folder.join("sayso")).filter(leads_here).collect()
}

fn own_folder() -> Result<PathBuf> {
    Ok(user_home()?.join(".local/bin"))
}

/// Replaces only a link that leads nowhere, as after the app was moved.
#[cfg(unix)]
fn link(cli: &Path, path: &Path) -> io::Result<()> {
    match path.canonicalize() {
        Ok(target) if target == cli.canonicalize()? => return Ok(()),
        Ok(_) => return Err(io::Error::other("another program has that name")),
        Err(_) if path.is_symlink() => fs::remove_file(path)?,
        Err(_) => {}
    }
    std::os::unix::fs::symlink(cli, path)
}

#[cfg(not(unix))]
fn link(_cli: &Path, _path: &Path) -> io::Result<()> {
    Err(io::Error::other("on Windows, add Sayso's folder to the PATH instead"))
}
