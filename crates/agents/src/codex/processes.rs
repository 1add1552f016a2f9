//! Tells Codex's processes apart by their command lines.

use std::{collections::BTreeMap, path::Path};

use sayso_ipc::process;
use sayso_model::{ProcessId, Session};

/// In a session's environment: the process of the terminal that shows it, under the daemon.
const CLIENT: &str = "CODEX_CLIENT";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Shared by terminals. Its environment is that of whichever one started it.
    Daemon,
    /// An editor's or an app's own.
    PrivateServer,
    Unattended,
    Terminal,
}

impl Role {
    /// `None` for a process that is not Codex.
    pub fn of(process: ProcessId) -> Option<Self> {
        Self::of_line(&process::command_line(process.pid))
    }

    fn of_line(line: &[String]) -> Option<Self> {
        let (program, arguments) = line.split_first()?;
        Path::new(program).file_name()?.to_str().filter(|name| name.starts_with("codex"))?;
        let has = |word: &str| arguments.iter().any(|argument| argument == word);
        Some(match has("app-server") {
            true if arguments.iter().any(|argument| argument.contains("unix://")) => Self::Daemon,
            true => Self::PrivateServer,
            false if has("exec") || has("e") || has("review") => Self::Unattended,
            false => Self::Terminal,
        })
    }

    pub fn is_server(self) -> bool {
        matches!(self, Self::Daemon | Self::PrivateServer)
    }
}

pub(super) fn behind_hook(hook: u32) -> Option<ProcessId> {
    process::nearest(hook, |line| Role::of_line(line).is_some())
}

/// The terminal's variables of the only client of the daemon that can have opened a conversation in this folder.
#[cfg(target_os = "linux")]
pub(super) fn only_terminal_in(folder: &Path) -> Option<BTreeMap<String, String>> {
    use std::fs;

    let mut candidates = fs::read_dir("/proc").ok()?.flatten().filter_map(|entry| {
        let pid = entry.file_name().to_str()?.parse().ok()?;
        let line = process::command_line(pid);
        if Role::of_line(&line) != Some(Role::Terminal) || line.iter().any(|word| word == "--no-daemon") {
            return None;
        }
        let roams =
            |word: &String| word == "agents" || ["-C", "--cd", "--worktree"].iter().any(|o| word.starts_with(o));
        let is_here = fs::read_link(entry.path().join("cwd")).ok()? == folder;
        (is_here || line.iter().any(roams)).then(|| is_here.then_some(pid))
    });
    let (Some(Some(only)), None) = (candidates.next(), candidates.next()) else { return None };
    let environment = fs::read(format!("/proc/{only}/environ")).ok()?;
    let variables = environment.split(|byte| *byte == 0).filter_map(|pair| str::from_utf8(pair).ok()?.split_once('='));
    let wanted = variables.filter(|(name, _)| sayso_model::TERMINAL_VARIABLES.contains(name));
    let client = serde_json::to_string(&process::identify(only)?).ok()?;
    Some(wanted.chain([(CLIENT, &*client)]).map(|(name, value)| (name.to_owned(), value.to_owned())).collect())
}

#[cfg(not(target_os = "linux"))]
pub(super) fn only_terminal_in(_: &Path) -> Option<BTreeMap<String, String>> {
    None
}

/// Locates nothing, and replaces what was known: a resumed conversation is no longer in its old terminal.
pub(super) fn unknown_terminal() -> BTreeMap<String, String> {
    BTreeMap::from([(CLIENT.to_owned(), "unknown".to_owned())])
}

pub(super) fn client_of(session: &Session) -> Option<ProcessId> {
    serde_json::from_str(session.environment.get(CLIENT)?).ok().filter(|client| process::is_alive(*client))
}
