//! Which program holds a process's terminal, from the process tree alone.

use crate::{
    Attempt, System,
    processes::{Process, Processes},
};

/// These give their child a terminal of its own, and show it in theirs.
const RELAYS: [&str; 5] = ["sudo", "su", "doas", "script", "asciinema"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Host {
    Tmux,
    Zellij,
    WezTerm,
    Kitty,
    Ghostty,
    ITerm,
    AppleTerminal,
    WindowsTerminal,
    Editor(&'static Editor),
    /// It is found by its window, if it has one.
    Other,
}

#[derive(Debug, PartialEq)]
pub struct Editor {
    pub name: &'static str,
    pub command: &'static str,
    /// Its folder of settings, and on macOS the start of its helpers' names.
    pub product: &'static str,
    pub bundle: &'static str,
}

const EDITORS: &[Editor] = &[
    Editor { name: "VS Code", command: "code", product: "Code", bundle: "com.microsoft.VSCode" },
    Editor {
        name: "VS Code Insiders",
        command: "code-insiders",
        product: "Code - Insiders",
        bundle: "com.microsoft.VSCodeInsiders",
    },
    Editor { name: "VSCodium", command: "codium", product: "VSCodium", bundle: "com.vscodium" },
    Editor { name: "Cursor", command: "cursor", product: "Cursor", bundle: "com.todesktop.230313mzl4w4u92" },
];

#[derive(Debug, Clone, PartialEq)]
pub struct Seat {
    pub host: Host,
    pub holder: Process,
    /// The process that the holder started in this terminal.
    pub first: Process,
    /// The processes whose windows may be this terminal's.
    pub window_owners: Vec<u32>,
}

impl Seat {
    pub fn of(pid: u32, processes: &Processes, system: System) -> Attempt<Self> {
        let lineage = processes.lineage(pid);
        let process = lineage.first().ok_or("Its process has ended.")?;
        let position = match (system, &process.tty) {
            (System::Windows, _) => (1..lineage.len()).find(|&at| Host::named(&lineage[at].name) != Host::Other),
            (_, Some(_)) => (1..lineage.len())
                .find(|&at| lineage[at].tty != lineage[at - 1].tty && !RELAYS.contains(&lineage[at].name.as_str())),
            // An editor's extension runs its agent without a terminal.
            (_, None) => (1..lineage.len())
                .take_while(|&at| lineage[at - 1].tty.is_none())
                .find(|&at| matches!(Host::named(&lineage[at].name), Host::Editor(_))),
        };
        let Some(position) = position else {
            return match system {
                System::Windows => Ok(Self::in_console(&lineage)),
                _ => Err("It runs without a terminal.".to_owned()),
            };
        };
        let (holder, first) = (lineage[position].clone(), lineage[position - 1].clone());
        let host = Host::named(&holder.name);
        let window_owners = match host {
            // A helper holds the terminal, and the main process the windows.
            Host::Editor(_) => pids(lineage[position..].iter().take_while(|one| Host::named(&one.name) == host)),
            _ if system == System::Windows => pids(&lineage[..=position]),
            _ => vec![holder.pid],
        };
        Ok(Self { host, holder, first, window_owners })
    }

    /// Windows counts a console's window as that of a program which runs in it.
    fn in_console(lineage: &[&Process]) -> Self {
        let inside = lineage.iter().take_while(|one| !one.name.eq_ignore_ascii_case("explorer"));
        let first = (*inside.clone().last().unwrap_or(&lineage[0])).clone();
        Self { host: Host::Other, holder: first.clone(), first, window_owners: pids(inside) }
    }

    pub fn name(&self) -> &str {
        match self.host {
            Host::Tmux => "tmux",
            Host::Zellij => "zellij",
            Host::WezTerm => "WezTerm",
            Host::Kitty => "kitty",
            Host::Ghostty => "Ghostty",
            Host::ITerm => "iTerm2",
            Host::AppleTerminal => "Terminal",
            Host::WindowsTerminal => "Windows Terminal",
            Host::Editor(editor) => editor.name,
            // Linux cuts a name at 15 characters, as in `gnome-terminal-`.
            Host::Other => self.holder.name.trim_end_matches('-'),
        }
    }
}

impl Host {
    fn named(name: &str) -> Self {
        let is_of = |editor: &&Editor| {
            let helper = name.strip_prefix(editor.product).is_some_and(|rest| rest.starts_with(" Helper"));
            helper || name == editor.command || name == editor.product
        };
        match name {
            "tmux" | "tmux: server" => Self::Tmux,
            "zellij" => Self::Zellij,
            "kitty" => Self::Kitty,
            "ghostty" => Self::Ghostty,
            "Terminal" => Self::AppleTerminal,
            "WindowsTerminal" => Self::WindowsTerminal,
            _ if name.starts_with("wezterm-") => Self::WezTerm,
            _ if name.starts_with("iTerm") => Self::ITerm,
            _ => EDITORS.iter().find(is_of).map_or(Self::Other, Self::Editor),
        }
    }
}

fn pids<'a>(processes: impl IntoIterator<Item = &'a &'a Process>) -> Vec<u32> {
    processes.into_iter().map(|process| process.pid).collect()
}
