//! The one path by which agents start Sayso, wherever the program is installed.
//!
//! It is a link in the data folder. An upgrade or a move changes the link and none of the agents' files, whose entries
//! Codex trusts only byte for byte. Invariant: the link is replaced in one step, and never by one that leads nowhere.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use sayso_ipc::Home;
use sayso_model::{Error, Result};

const PROGRAM: &str = if cfg!(windows) { "sayso.exe" } else { "sayso" };

pub struct Launcher {
    folder: PathBuf,
}

impl Launcher {
    pub fn of(home: &Home) -> Self {
        Self { folder: home.folder().join("launcher") }
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(PROGRAM)
    }

    /// Whether the program that it led to has gone.
    pub fn is_broken(&self) -> bool {
        self.path().is_symlink() && !self.path().exists()
    }

    /// If `program` has gone, as it may under a running core, a launcher that works is left as it is.
    pub fn point_at(&self, program: &Path) -> Result<()> {
        match fs::canonicalize(program) {
            Ok(program) => self.replace(&program).map_err(|error| {
                Error::failed(format!("Cannot write {}, by which agents start Sayso: {error}", self.path().display()))
            }),
            Err(_) if self.path().exists() => Ok(()),
            Err(error) => Err(Error::failed(format!(
                "Agents need the program {}, which cannot be found: {error}. Install Sayso again",
                program.display()
            ))),
        }
    }

    pub fn remove(&self) -> io::Result<()> {
        for file in self.files() {
            fs::remove_file(file)?;
        }
        let _holds_other_files = fs::remove_dir(&self.folder);
        Ok(())
    }

    fn replace(&self, program: &Path) -> io::Result<()> {
        let path = self.path();
        if leads_to(&path, program) || is_copy_of(&path, program) {
            return Ok(());
        }
        fs::create_dir_all(&self.folder)?;
        let draft = self.spare_name("new");
        let placed = link_or_copy(program, &draft).and_then(|()| self.move_into_place(&draft));
        let _ = fs::remove_file(draft);
        placed
    }

    fn move_into_place(&self, draft: &Path) -> io::Result<()> {
        let path = self.path();
        // Windows lets a program that is running be renamed, but neither replaced nor deleted.
        if cfg!(windows) && path.exists() {
            let aside = self.spare_name("old");
            fs::rename(&path, &aside)?;
            fs::rename(draft, &path).inspect_err(|_| _ = fs::rename(&aside, &path))?;
            let is_old = |file: &PathBuf| file.extension().is_some_and(|end| end == "old");
            self.files().filter(is_old).for_each(|file| _ = fs::remove_file(file));
            return Ok(());
        }
        fs::rename(draft, path)
    }

    fn spare_name(&self, ending: &str) -> PathBuf {
        self.folder.join(format!("{PROGRAM}.{}.{ending}", uuid::Uuid::new_v4()))
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PROGRAM)).map(|entry| entry.path())
    }
}

/// Windows keeps symbolic links for administrators, and some file systems have none.
fn link_or_copy(program: &Path, to: &Path) -> io::Result<()> {
    #[cfg(unix)]
    if !is_on_a_passing_mount(program) && std::os::unix::fs::symlink(lasting_name(program), to).is_ok() {
        return Ok(());
    }
    fs::copy(program, to)?;
    File::options().write(true).open(to)?.set_modified(fs::metadata(program)?.modified()?)
}

/// An AppImage, and a macOS app that is run from its disk image or from quarantine, are gone once they quit.
pub(crate) fn is_on_a_passing_mount(program: &Path) -> bool {
    let passes = |name: &str| name.starts_with(".mount_") || name == "AppTranslocation";
    program.starts_with("/Volumes") || program.iter().any(|name| name.to_str().is_some_and(passes))
}

/// Package managers keep each version in a folder of its own, and a link on the PATH to the present one.
#[cfg(unix)]
fn lasting_name(program: &Path) -> PathBuf {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let mut names = std::env::split_paths(&folders).map(|folder| folder.join(PROGRAM));
    names.find(|name| name.is_absolute() && leads_to(name, program)).unwrap_or_else(|| program.to_owned())
}

fn leads_to(name: &Path, program: &Path) -> bool {
    fs::canonicalize(name).is_ok_and(|file| file == program)
}

fn is_copy_of(copy: &Path, program: &Path) -> bool {
    let stamp = |file: &Path| fs::symlink_metadata(file).and_then(|file| Ok((file.len(), file.modified()?))).ok();
    !copy.is_symlink() && stamp(copy).is_some_and(|copied| Some(copied) == stamp(program))
}
