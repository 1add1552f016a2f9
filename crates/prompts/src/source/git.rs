//! Reads a skill from one commit of a git repository.
//!
//! Nothing is checked out. The files come straight from a scratch object store, so no hook, filter or submodule runs.

use std::{
    env,
    fs::{self, File},
    io::{self, ErrorKind, Read, Seek, Write},
    path::Path,
    process::Command,
    thread,
    time::{Duration, Instant},
};

use sayso_model::{Error, Result, text};
use tempfile::TempDir;

use super::{Fetched, SKILL_FILE, add_file, git_url::GitUrl, is_litter, is_skill_file, not_a_file};
use crate::files::{Blob, Bundle};

const TIME_LIMIT: Duration = Duration::from_secs(90);
const DOWNLOAD_BYTES: u64 = 256 << 20;
const OUTPUT_BYTES: u64 = 64 << 20;
const NAMED_SKILLS: usize = 30;

/// These would point git at the repository that Sayso was started in.
const REPOSITORY_VARIABLES: [&str; 6] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_SHALLOW_FILE"];

struct Scratch {
    folder: TempDir,
    protocols: &'static str,
    ssh: Option<String>,
    deadline: Instant,
}

struct TreeEntry {
    mode: String,
    object: String,
    size: u64,
    path: String,
}

pub fn fetch(source: &GitUrl) -> Result<Fetched> {
    let folder = TempDir::with_prefix("sayso-git-").map_err(cannot_run)?;
    let mut git = Scratch { folder, protocols: source.protocols, ssh: None, deadline: Instant::now() + TIME_LIMIT };
    git.run(&["init", "--quiet", "--bare", "--template=", "."], "")?;
    git.ssh = git.ssh_without_prompts();
    let revision = source.revision.as_deref().unwrap_or("HEAD");
    git.run(
        &["fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", &source.url, revision],
        "",
    )
    .map_err(|error| Error::unavailable(format!("Could not fetch {}. {error}", source.url)))?;
    let commit = String::from_utf8_lossy(&git.run(&["rev-parse", "FETCH_HEAD^{commit}"], "")?).trim().to_owned();

    let tree = git.run(&["ls-tree", "-r", "-z", "--long", &commit], "")?;
    let mut entries: Vec<_> = String::from_utf8_lossy(&tree).split('\0').filter_map(TreeEntry::parse).collect();
    let prefix = skill_prefix(&entries, source)?;
    entries.retain_mut(|entry| {
        let Some(inner) = entry.path.strip_prefix(&prefix) else { return false };
        entry.path = inner.to_owned();
        !entry.path.split('/').any(is_litter)
    });

    let named_by = if prefix.is_empty() { &source.url } else { &prefix };
    let folder_name = named_by.trim_end_matches('/').rsplit(['/', ':']).next().unwrap_or_default();
    Ok(Fetched {
        files: git.read(&entries)?,
        folder_name: folder_name.trim_end_matches(".git").into(),
        commit: Some(commit),
    })
}

/// The skill's folder with its slash: the one that was named, or else the only skill below it.
fn skill_prefix(entries: &[TreeEntry], source: &GitUrl) -> Result<String> {
    let named = source.subfolder.as_ref().map(|folder| format!("{folder}/")).unwrap_or_default();
    let skills: Vec<_> = entries
        .iter()
        .map(|entry| entry.path.split_at(entry.path.rfind('/').map_or(0, |slash| slash + 1)))
        .filter_map(|(folder, name)| (is_skill_file(name) && folder.starts_with(&named)).then_some(folder))
        .collect();
    match skills[..] {
        _ if skills.contains(&named.as_str()) => Ok(named),
        [only] => Ok(only.to_owned()),
        [] if named.is_empty() => Err(Error::invalid(format!("{} has no {SKILL_FILE}.", source.url))),
        [] => Err(Error::invalid(format!("{} has no {SKILL_FILE} in {named}.", source.url))),
        _ => {
            let names: Vec<_> = skills.iter().take(NAMED_SKILLS).map(|folder| folder.trim_end_matches('/')).collect();
            let (count, names) = (skills.len(), text::visible_line(&names.join(", ")));
            Err(Error::invalid(format!("{} has {count} skills. Name one as the subfolder: {names}.", source.url)))
        }
    }
}

impl TreeEntry {
    fn parse(line: &str) -> Option<Self> {
        let (fields, path) = line.split_once('\t')?;
        let [mode, _, object, size] = fields.split_whitespace().collect::<Vec<_>>()[..] else { return None };
        Some(Self { mode: mode.into(), object: object.into(), size: size.parse().unwrap_or(0), path: path.into() })
    }
}

impl Scratch {
    fn read(&self, entries: &[TreeEntry]) -> Result<Bundle> {
        if let Some(odd) = entries.iter().find(|entry| !entry.mode.starts_with("100")) {
            return Err(not_a_file(
                &text::visible(&odd.path),
                if odd.mode == "160000" { "a submodule" } else { "a link" },
            ));
        }
        Bundle::check_size(entries.len(), entries.iter().fold(0, |sum, entry| entry.size.saturating_add(sum)))?;
        let objects: String = entries.iter().map(|entry| format!("{}\n", entry.object)).collect();
        let output = self.run(&["cat-file", "--batch=%(objectname)"], &objects)?;

        let (mut files, mut rest) = (Bundle::default(), &output[..]);
        for entry in entries {
            let content = rest.strip_prefix(format!("{}\n", entry.object).as_bytes());
            let (bytes, after) = content
                .and_then(|content| content.split_at_checked(entry.size as usize))
                .ok_or_else(|| Error::failed(format!("git did not return {}.", text::visible(&entry.path))))?;
            add_file(&mut files, &entry.path, Blob { bytes: bytes.to_vec(), executable: entry.mode == "100755" })?;
            rest = after.strip_prefix(b"\n").unwrap_or(after);
        }
        Ok(files)
    }

    /// `None` if the user chose a command of their own, whose options we cannot know.
    fn ssh_without_prompts(&self) -> Option<String> {
        let is_chosen = ["GIT_SSH_COMMAND", "GIT_SSH"].iter().any(|variable| env::var_os(variable).is_some())
            || self.run(&["config", "core.sshCommand"], "").is_ok();
        (!is_chosen).then(|| "ssh -o BatchMode=yes".into())
    }

    /// The user's own git configuration applies, for its proxies and credential helpers, but nothing may prompt.
    fn command(&self) -> Command {
        let mut git = sayso_ipc::process::windowless("git");
        for variable in REPOSITORY_VARIABLES {
            git.env_remove(variable);
        }
        git.current_dir(self.folder.path()).env("GIT_DIR", self.folder.path());
        for setting in
            ["core.hooksPath=no-hooks", "credential.interactive=false", "maintenance.auto=false", "fetch.unpackLimit=1"]
        {
            git.args(["-c", setting]);
        }
        git.env("GIT_ALLOW_PROTOCOL", self.protocols);
        git.envs([("GIT_TERMINAL_PROMPT", "0"), ("GIT_ASKPASS", ""), ("GCM_INTERACTIVE", "never")]);
        git.envs(self.ssh.iter().map(|ssh| ("GIT_SSH_COMMAND", ssh)));
        git
    }

    fn run(&self, arguments: &[&str], input: &str) -> Result<Vec<u8>> {
        self.try_run(arguments, input).map_err(cannot_run)?
    }

    /// Files stand in for pipes, so that git never waits for us to read.
    fn try_run(&self, arguments: &[&str], input: &str) -> io::Result<Result<Vec<u8>>> {
        let (mut stdin, stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let mut git = self.command();
        let mut git =
            git.args(arguments).stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()?;
        loop {
            let status = git.try_wait()?;
            if let Some(limit) = self.exceeded_limit(&stdout) {
                git.kill()?;
                git.wait()?;
                return Ok(Err(Error::failed(limit)));
            }
            match status {
                Some(status) if status.success() => return Ok(Ok(contents(stdout)?)),
                Some(_) => {
                    let said = text::shorten(String::from_utf8_lossy(&contents(stderr)?).trim(), 600);
                    return Ok(Err(Error::failed(format!("git said: {}", text::visible(&said)))));
                }
                None => thread::sleep(Duration::from_millis(10)),
            }
        }
    }

    fn exceeded_limit(&self, output: &File) -> Option<String> {
        if Instant::now() > self.deadline {
            return Some(format!("git took more than {} seconds.", TIME_LIMIT.as_secs()));
        }
        let too_large = size_of_files(&self.folder.path().join("objects/pack")) > DOWNLOAD_BYTES
            || output.metadata().is_ok_and(|output| output.len() > OUTPUT_BYTES);
        too_large.then(|| "The repository is too large. Clone it yourself and install the skill's folder.".into())
    }
}

fn size_of_files(folder: &Path) -> u64 {
    fs::read_dir(folder).into_iter().flatten().filter_map(|entry| Some(entry.ok()?.metadata().ok()?.len())).sum()
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn cannot_run(error: io::Error) -> Error {
    match error.kind() {
        ErrorKind::NotFound => {
            Error::unavailable("git is not installed. Install it, or install the skill from a folder.")
        }
        _ => Error::failed(format!("Could not run git: {error}.")),
    }
}
