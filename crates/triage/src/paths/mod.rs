//! Where a path leads, and whose place that is.

mod access;
pub mod names;
pub mod resolve;
mod windows;

pub use access::Access;
use resolve::{below, follow, join, native, portable, text_of};

use crate::{
    Context,
    arg::UNKNOWN,
    files::{Entry, Files},
    verdict::shown,
    wildcard::GLOB_SIGNS,
};

/// No system takes a longer path.
const MAX_PATH_BYTES: usize = 4096;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Zone {
    Project,
    Temporary,
    Outside,
}

/// A folder as it was named, and where that leads.
struct Folder {
    named: String,
    real: String,
}

impl Folder {
    fn holds<'a>(&self, path: &'a str) -> Option<&'a str> {
        below(path, &self.real).or_else(|| below(path, &self.named))
    }
}

pub struct Paths<'a> {
    pub files: &'a dyn Files,
    home: Folder,
    project: Folder,
    sayso_home: Option<Folder>,
    temporary: Vec<Folder>,
}

impl<'a> Paths<'a> {
    pub fn new(context: &'a Context) -> Self {
        let files = &*context.files;
        let folder = |path: &std::path::PathBuf| {
            let named = join("", &text_of(path));
            Folder { real: follow(files, "", &named).unwrap_or_else(|| named.clone()), named }
        };
        Self {
            files,
            home: folder(&context.home),
            project: folder(&context.project),
            sayso_home: context.sayso_home.as_ref().map(folder),
            temporary: context.temp_folders.iter().map(folder).filter(|folder| !folder.real.is_empty()).collect(),
        }
    }

    pub fn home(&self) -> &str {
        &self.home.named
    }

    pub fn project(&self) -> &str {
        &self.project.named
    }

    pub fn temporary(&self) -> Option<&str> {
        self.temporary.first().map(|folder| folder.named.as_str())
    }

    /// Where `path` leads from `folder`, or `None` if that cannot be known.
    pub fn locate(&self, folder: &str, path: &str) -> Option<String> {
        let path = portable(path);
        let whole = if path.starts_with('/') { path } else { format!("{folder}/{path}") };
        // Before bash 5.2, `.*` and `.?` match `..`.
        let may_climb = |name: &str| name.contains(GLOB_SIGNS) && names::name_may_be(name, "..");
        if whole.contains(UNKNOWN) || whole.len() > MAX_PATH_BYTES || whole.split('/').rev().skip(1).any(may_climb) {
            return None;
        }
        let real = match below(&whole, &self.project.named) {
            Some(rest) => follow(self.files, &self.project.real, rest.trim_start_matches('/')),
            None => follow(self.files, "", &whole),
        };
        // Windows takes `link/..` by its spelling, and Git Bash by where the link leads.
        let is_disputed = cfg!(windows) && whole.contains("..") && real != follow(self.files, "", &join("", &whole));
        real.filter(|_| !is_disputed)
    }

    pub fn is_folder(&self, real: &str) -> bool {
        matches!(self.files.entry(&native(real)), Entry::Folder)
    }

    /// An agent that was started at home or above has no project.
    fn in_project<'p>(&self, path: &'p str) -> Option<&'p str> {
        self.project.holds(path).filter(|_| below(&self.home.real, &self.project.real).is_none())
    }

    pub fn zone(&self, real: &str) -> Zone {
        // Home may itself be below the temporary folder, or the other way round. The nearer one counts.
        let at_home = self.home.holds(real).map_or(usize::MAX, str::len);
        match self.temporary.iter().find_map(|folder| folder.holds(real)) {
            _ if self.in_project(real).is_some() => Zone::Project,
            Some(rest) if rest.len() < at_home => Zone::Temporary,
            _ => Zone::Outside,
        }
    }

    pub fn display(&self, path: &str) -> String {
        match (self.in_project(path), self.home.holds(path)) {
            (Some(""), _) => "the project's folder".to_owned(),
            (Some(rest), _) => shown(rest),
            (_, Some("")) => "your home folder".to_owned(),
            (_, Some(rest)) => format!("~/{}", shown(rest)),
            _ if path.is_empty() => "/".to_owned(),
            _ => shown(path),
        }
    }
}
