//! Which project and branch a folder belongs to, read from git's files without running git.

use std::{
    fs,
    path::{Path, PathBuf},
};

const LARGEST_POINTER_FILE: u64 = 4096;

#[derive(Debug, Clone, PartialEq)]
pub struct Project {
    /// The checkout that the agent works in, or its starting folder outside git.
    pub root: PathBuf,
    /// The main checkout, which is the same for all of a repository's worktrees.
    pub repository: PathBuf,
    pub branch: Option<String>,
}

impl Project {
    /// An agent that changes folder stays in the project that it started in, but may move to another of its worktrees.
    pub fn of(cwd: &Path, started_in: Option<&Path>, user_home: &Path) -> Self {
        let here = Self::containing(cwd, user_home);
        match started_in.filter(|start| *start != cwd).map(|start| Self::containing(start, user_home)) {
            Some(start) if start.repository != here.repository => start,
            _ => here,
        }
    }

    pub fn name(&self) -> String {
        self.repository.file_name().unwrap_or(self.repository.as_os_str()).to_string_lossy().into_owned()
    }

    fn containing(folder: &Path, user_home: &Path) -> Self {
        // A repository of dotfiles must not turn the whole home folder into one project.
        let mut candidates = folder.ancestors().take_while(|ancestor| ancestor.is_absolute() && *ancestor != user_home);
        let plain = || Self { root: folder.to_owned(), repository: folder.to_owned(), branch: None };
        candidates.find_map(Self::checkout_at).unwrap_or_else(plain)
    }

    fn checkout_at(root: &Path) -> Option<Self> {
        let dot_git = root.join(".git");
        let git_dir =
            if dot_git.is_dir() { dot_git } else { root.join(read_pointer(&dot_git)?.strip_prefix("gitdir: ")?) };
        let head = read_pointer(&git_dir.join("HEAD"));
        let branch = head.map(|head| match head.strip_prefix("ref: refs/heads/") {
            Some(branch) => branch.to_owned(),
            None => format!("detached at {}", head.chars().take(7).collect::<String>()),
        });
        let repository = main_checkout(root, &git_dir).unwrap_or_else(|| root.to_owned());
        Some(Self { root: root.to_owned(), repository, branch })
    }
}

/// Any folder can claim to be a worktree, so the repository must point back at it.
fn main_checkout(worktree: &Path, git_dir: &Path) -> Option<PathBuf> {
    // Without the `\\?\` that Windows would put first, so that it equals the main checkout as an agent names it.
    let real = |path: &Path| dunce::canonicalize(path).ok();
    let common = real(&git_dir.join(read_pointer(&git_dir.join("commondir"))?))?;
    let registered = real(&git_dir.join(read_pointer(&git_dir.join("gitdir"))?))?;
    let is_genuine = real(git_dir)?.starts_with(&common) && registered == real(&worktree.join(".git"))?;
    is_genuine.then(|| if common.ends_with(".git") { common.parent().unwrap_or(&common).to_owned() } else { common })
}

fn read_pointer(path: &Path) -> Option<String> {
    fs::metadata(path).ok().filter(|file| file.is_file() && file.len() <= LARGEST_POINTER_FILE)?;
    Some(fs::read_to_string(path).ok()?.trim().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn git(folder: &Path, arguments: &str) {
        let mut git = std::process::Command::new("git");
        git.current_dir(folder).args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        assert!(git.args(arguments.split(' ')).env("GIT_CONFIG_GLOBAL", "").output().unwrap().status.success());
    }

    #[test]
    #[cfg_attr(windows, ignore = "needs git, which Wine lacks")]
    fn a_worktree_has_its_own_branch_and_its_repositorys_name() {
        let scratch = tempfile::tempdir().unwrap();
        let home = dunce::canonicalize(scratch.path()).unwrap();
        git(&home, "init -b main tidepool");
        git(&home.join("tidepool"), "commit --allow-empty -m first");
        git(&home.join("tidepool"), "worktree add -b fix/login ../elsewhere");
        fs::create_dir(home.join("elsewhere/src")).unwrap();

        let project = Project::of(&home.join("elsewhere/src"), None, &home);
        assert_eq!((project.name().as_str(), project.branch.as_deref()), ("tidepool", Some("fix/login")));
        assert_eq!(project.root, home.join("elsewhere"));
    }

    #[test]
    fn a_repository_in_the_home_folder_is_no_project() {
        let home = tempfile::tempdir().unwrap();
        fs::create_dir(home.path().join(".git")).unwrap();
        assert_eq!(Project::of(&home.path().join("notes"), None, home.path()).name(), "notes");
    }
}
