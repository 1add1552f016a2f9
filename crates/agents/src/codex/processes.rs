//! Tells Codex's processes apart by their command lines.

use std::{collections::BTreeMap, path::Path};

use sayso_ipc::process;
use sayso_model::{ProcessId, Session};

/// In a session's environment: the process of the terminal that shows it, under the daemon.
const CLIENT: &str = "CODEX_CLIENT";
/// The options that take no value. An unknown one is taken to have one, so that in doubt a prompt is not hidden.
const SWITCHES: &str = "--approve-for-me --cloud --dangerously-bypass-approvals-and-sandbox \
                        --dangerously-bypass-hook-trust --full-auto --no-alt-screen --no-daemon --oss --search \
                        --strict-config --worktree --yolo";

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
        Some(match subcommand(arguments) {
            Some("app-server") if arguments.iter().any(|argument| argument.contains("unix://")) => Self::Daemon,
            Some("app-server") => Self::PrivateServer,
            Some("exec" | "e" | "review") => Self::Unattended,
            _ => Self::Terminal,
        })
    }

    pub fn is_server(self) -> bool {
        matches!(self, Self::Daemon | Self::PrivateServer)
    }
}

/// The first argument that is neither an option nor an option's value.
fn subcommand(arguments: &[String]) -> Option<&str> {
    let mut arguments = arguments.iter().map(String::as_str).peekable();
    loop {
        let argument = arguments.next().filter(|argument| *argument != "--")?;
        let has_its_value = argument.contains('=') || (!argument.starts_with("--") && argument.len() > 2);
        let values = match argument {
            _ if !argument.starts_with('-') => return Some(argument),
            "-i" | "--image" => usize::MAX,
            _ => usize::from(!has_its_value && !SWITCHES.split(' ').any(|switch| switch == argument)),
        };
        std::iter::from_fn(|| arguments.next_if(|value| !value.starts_with('-'))).take(values).for_each(drop);
    }
}

pub(super) fn behind_hook(hook: u32) -> Option<ProcessId> {
    process::nearest(hook, |line| Role::of_line(line).is_some())
}

/// The terminal's variables of the only client of the daemon that can have opened a conversation in this folder.
#[cfg(target_os = "linux")]
pub(super) fn only_terminal_in(folder: &Path) -> Option<BTreeMap<String, String>> {
    use process::procfs;

    let mut candidates = procfs::pids().ok()?.filter_map(|pid| {
        let line = process::command_line(pid);
        if Role::of_line(&line) != Some(Role::Terminal) || line.iter().any(|word| word == "--no-daemon") {
            return None;
        }
        let roams =
            |word: &String| word == "agents" || ["-C", "--cd", "--worktree"].iter().any(|o| word.starts_with(o));
        let is_here = procfs::working_folder(pid)? == folder;
        (is_here || line.iter().any(roams)).then(|| is_here.then_some(pid))
    });
    let (Some(Some(only)), None) = (candidates.next(), candidates.next()) else { return None };
    let environment = Some(procfs::environment(only)).filter(|pairs| !pairs.is_empty())?;
    let variables = environment.iter().filter_map(|pair| pair.split_once('='));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_subcommand_decides_the_role() {
        for (line, role) in [
            ("codex --profile review", Role::Terminal),
            ("codex -C e --no-daemon", Role::Terminal),
            ("codex -p app-server", Role::Terminal),
            ("codex resume review", Role::Terminal),
            ("codex -i a.png e", Role::Terminal),
            ("codex -- exec", Role::Terminal),
            ("codex exec app-server", Role::Unattended),
            ("codex --oss -c a=b --model=m -pwork review", Role::Unattended),
            ("codex -c a=b app-server --listen unix://", Role::Daemon),
        ] {
            let words: Vec<String> = line.split(' ').map(str::to_owned).collect();
            assert!(Role::of_line(&words) == Some(role), "{line}");
        }
    }
}
