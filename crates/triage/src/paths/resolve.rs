//! Paths as text with forward slashes: joining them, following links, expanding globs.

use std::path::{Path, PathBuf};

use super::windows;
use crate::{
    arg::MARKS,
    files::{Entry, Files, MAX_ENTRIES},
    wildcard::{GLOB_SIGNS, glob_fits},
};

const MAX_LINKS: usize = 40;

/// On Windows, `C:\code` becomes `/c/code`, as Git Bash spells it.
pub fn portable(path: &str) -> String {
    if cfg!(windows) { windows::portable(path) } else { path.to_owned() }
}

pub fn text_of(path: &Path) -> String {
    portable(&path.to_string_lossy())
}

pub fn native(path: &str) -> PathBuf {
    match path {
        _ if cfg!(windows) => windows::native(path).into(),
        "" => "/".into(),
        _ => path.into(),
    }
}

/// What is left of `path` below `folder`: empty for the folder itself.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let (start, rest) = path.split_at_checked(folder.len())?;
    if start != folder && !(cfg!(windows) && start.eq_ignore_ascii_case(folder)) {
        return None;
    }
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

fn pop(path: &mut String) {
    path.truncate(path.rfind('/').unwrap_or(0));
}

/// `path` from `folder`, by spelling alone. The root is the empty string.
pub fn join(folder: &str, path: &str) -> String {
    let mut joined = if path.starts_with('/') { String::new() } else { folder.to_owned() };
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." => pop(&mut joined),
            _ => joined.extend(["/", name]),
        }
    }
    joined
}

/// Where `path` really leads from `folder`, which has no links in it. `None` for a loop of links, or where
/// Windows would leave this computer.
pub fn follow(files: &dyn Files, folder: &str, path: &str) -> Option<String> {
    let mut real = if path.starts_with('/') { String::new() } else { folder.to_owned() };
    let mut waiting: Vec<String> = path.rsplit('/').map(str::to_owned).collect();
    let mut links = 0;
    while let Some(name) = waiting.pop() {
        match name.as_str() {
            "" | "." => continue,
            ".." => {
                pop(&mut real);
                continue;
            }
            // `./...` is how Go says "every package".
            _ if cfg!(windows) && name != "..." => real.extend(["/", windows::opened_as(&name)?]),
            _ => real.extend(["/", &name]),
        }
        if cfg!(windows) && windows::is_remote(&real) {
            return None;
        }
        // Links in /proc and /dev would be followed for this process, and not for the command.
        if real.contains(MARKS) || real.starts_with("/proc/") || real.starts_with("/dev/") {
            if waiting.iter().any(|name| name == "..") {
                return None;
            }
        } else if let Entry::Link(target) = files.entry(&native(&real)) {
            links += 1;
            if links > MAX_LINKS {
                return None;
            }
            let target = text_of(&target);
            pop(&mut real);
            real.truncate(if target.starts_with('/') { 0 } else { real.len() });
            waiting.extend(target.rsplit('/').map(str::to_owned));
        }
    }
    Some(real)
}

/// The paths that a glob matches now, spelled as the shell would. `None` once it has cost more than `budget`.
pub fn expand_glob(files: &dyn Files, folder: &str, glob: &str, budget: &mut usize) -> Option<Vec<String>> {
    let base = if portable(glob).starts_with('/') { "" } else { folder };
    let on_disk = |path: &str| native(&format!("{base}/{}", portable(path)));
    let mut paths = vec![String::new()];
    for (index, part) in glob.split('/').enumerate() {
        let mut longer = Vec::new();
        for path in &paths {
            let joined = |name: &str| if index == 0 { name.to_owned() } else { format!("{path}/{name}") };
            if !part.contains(GLOB_SIGNS) {
                longer.push(joined(part));
                continue;
            }
            let mut names = files.names(&on_disk(path), MAX_ENTRIES);
            *budget = budget.checked_sub(names.len() + 10).filter(|_| names.len() < MAX_ENTRIES)?;
            names.sort();
            let is_shown = |name: &str| part.starts_with('.') || !name.starts_with('.');
            let matching = names.iter().filter(|name| *name == part || (is_shown(name) && glob_fits(part, name)));
            longer.extend(matching.map(|name| joined(name)));
        }
        paths = longer;
    }
    paths.retain(|path| !matches!(files.entry(&on_disk(path)), Entry::Missing));
    Some(paths)
}
