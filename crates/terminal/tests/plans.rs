//! From a process tree and variables to steps, for every terminal on every system.

use std::path::Path;

use sayso_terminal::{
    System, Variables, Window, emulators,
    plan::{Facts, Step, ways},
    processes::{Launch, Process, Processes},
    seat::{Host, Seat},
};

/// Nearest first, each as `name` or `name@tty`. The pids count from 1.
fn tree(lineage: &[&str]) -> Processes {
    let process = |(pid, entry): (u32, &&str)| {
        let (name, tty) =
            entry.split_once('@').map_or((*entry, None), |(name, tty)| (name, Some(format!("/dev/{tty}"))));
        Process { pid, parent: pid + 1, name: name.to_owned(), tty }
    };
    Processes((1..).zip(lineage).map(process).collect())
}

fn variables(pairs: &[(&str, &str)]) -> Variables {
    pairs.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned())).collect()
}

/// `windows` are pairs of an id and a pid.
fn facts(system: System, lineage: &[&str], set: &[(&str, &str)], windows: &[(u64, u32)]) -> Facts {
    Facts {
        system,
        seat: Seat::of(1, &tree(lineage), system).unwrap(),
        variables: variables(set),
        launch: Launch::default(),
        terminals: 1,
        windows: Ok(windows.iter().map(|&(id, pid)| Window { id, pid }).collect()),
        folder: Some("/code/tidepool/src".into()),
        open_folders: Vec::new(),
    }
}

/// The best way as one line, or all the reasons against.
fn best(facts: &Facts) -> String {
    let ways = ways(facts);
    let Some(plan) = ways.iter().flatten().next() else {
        return ways.into_iter().filter_map(Result::err).collect::<Vec<_>>().join(" ");
    };
    let step = |step: &Step| match step {
        Step::Raise(window) => format!("raise {}", window.id),
        Step::Run(run) => format!("{} {}", run.program.display(), run.arguments.join(" ")),
    };
    plan.steps.iter().map(step).chain(plan.caveat.clone()).collect::<Vec<_>>().join(" | ")
}

#[test]
fn the_host_is_the_program_that_made_the_terminal() {
    let host = |lineage: &[&str]| Seat::of(1, &tree(lineage), System::Linux).map(|seat| (seat.host, seat.first.pid));
    assert_eq!(host(&["claude@a", "bash@a", "tmux: server"]), Ok((Host::Tmux, 2)));
    assert_eq!(host(&["claude@a", "sudo@a", "sudo@b", "bash@b", "kitty"]), Ok((Host::Kitty, 4)));
    for between in ["foot@b", "nvim@b", "screen", "sshd"] {
        assert_eq!(host(&["claude@a", between, "bash@b", "tmux: server"]), Ok((Host::Other, 1)));
    }
    assert!(host(&["claude", "bash", "claude@a", "bash@a", "code"]).is_err());
    assert!(host(&[]).is_err());
}

#[test]
fn a_window_must_be_the_hosts_own_and_beyond_doubt() {
    let lineage = ["claude@a", "konsole", "launcher"];
    let go = |set, windows| best(&facts(System::Linux, &lineage, set, windows));
    assert_eq!(go(&[("WINDOWID", "9")], &[(7, 2), (9, 50)]), "raise 7");
    assert_eq!(go(&[("WINDOWID", "8")], &[(7, 2), (8, 2)]), "raise 8");
    let several = "konsole has 2 windows, and does not say which is this one.";
    assert_eq!(go(&[("WINDOWID", "9")], &[(7, 2), (8, 2), (9, 50)]), several);
    assert_eq!(go(&[("WINDOWID", "9")], &[(9, 3)]), "It runs in konsole, which has no window that Sayso can raise.");
    let with_tabs = Facts { terminals: 2, ..facts(System::Linux, &lineage, &[], &[(7, 2)]) };
    assert_eq!(best(&with_tabs), "raise 7 | konsole did not let Sayso choose the tab.");
}

#[test]
fn a_terminals_variables_count_only_inside_it_and_only_if_well_formed() {
    let set = [("WEZTERM_PANE", "4"), ("WEZTERM_UNIX_SOCKET", "/run/wez"), ("KITTY_LISTEN_ON", "unix:/run/kitty")];
    let go = |host, set| best(&facts(System::Linux, &["claude@a", "zsh@a", host], set, &[(7, 3)]));
    assert_eq!(go("wezterm-gui", &set), "wezterm cli --no-auto-start activate-pane --pane-id=4 | raise 7");
    assert_eq!(go("kitty", &set), "kitty @ --to=unix:/run/kitty focus-window --match=pid:2");
    assert_eq!(go("xterm", &set), "raise 7");
    let bad = [("WEZTERM_PANE", "--help"), ("WEZTERM_UNIX_SOCKET", "/run/wez"), ("KITTY_LISTEN_ON", "tcp:far:1")];
    assert_eq!([go("wezterm-gui", &bad), go("kitty", &bad)], ["raise 7"; 2]);
}

#[test]
fn ghostty_is_called_on_the_bus_only_where_it_has_the_name() {
    let mut facts = facts(System::Linux, &["claude@a", "ghostty"], &[("GHOSTTY_SURFACE_ID", "0x001f")], &[(7, 2)]);
    assert_eq!(best(&facts), "raise 7");
    facts.launch.arguments.push("--gtk-single-instance=true".to_owned());
    assert!(best(&facts).ends_with("present-surface [<uint64 31>] {}"));
}

#[test]
fn on_macos_the_tty_is_an_argument_of_a_fixed_script() {
    for (host, app) in [("iTermServer-3.5.4", "iterm2"), ("Terminal", "com.apple.Terminal"), ("ghostty", "ghostty")] {
        let line = best(&facts(System::MacOs, &["claude@ttys004", "login@ttys004", host], &[], &[]));
        assert!(line.starts_with("/usr/bin/osascript -e on run argv") && line.contains(app), "{line}");
        assert!(line.ends_with(" -- /dev/ttys004") && line.matches("ttys004").count() == 1, "{line}");
    }
}

#[test]
fn on_macos_another_app_is_raised_only_if_it_has_one_terminal() {
    let mut facts = facts(System::MacOs, &["claude@a", "alacritty"], &[], &[]);
    facts.launch.program = Some("/Applications/Alacritty.app/Contents/MacOS/alacritty".into());
    assert_eq!(best(&facts), "/usr/bin/open /Applications/Alacritty.app");
    facts.terminals = 2;
    assert_eq!(best(&facts), "alacritty does not say which of its windows is this one.");
}

#[test]
fn on_windows_the_window_of_the_shell_comes_before_those_of_the_program() {
    let lineage = ["claude", "pwsh", "WindowsTerminal", "explorer"];
    let go = |lineage, windows| best(&facts(System::Windows, lineage, &[], windows));
    assert!(go(&lineage, &[(7, 3), (8, 3), (8, 2)]).starts_with("raise 8 | "));
    assert!(go(&lineage, &[(7, 3), (8, 3)]).contains("has 2 windows"));
    assert_eq!(go(&["claude", "cmd", "explorer"], &[(5, 2), (6, 3)]), "raise 5");
    assert!(go(&["claude", "cmd", "explorer"], &[(6, 3)]).contains("no window"));
}

#[test]
#[cfg(unix)]
fn an_editor_is_found_by_its_only_window_or_by_the_one_that_has_the_folder() {
    let go = |system, lineage, windows, open: &[&str]| {
        best(&Facts { open_folders: open.iter().map(Into::into).collect(), ..facts(system, lineage, &[], windows) })
    };
    let (code, two) = (["claude@a", "code", "code", "launcher"], [(7, 3), (8, 3)]);
    assert_eq!(go(System::Linux, &code, &[(7, 3), (9, 4)], &[]), "raise 7");
    assert_eq!(go(System::Linux, &code, &two, &["/code/tide", "/code/tidepool"]), "code /code/tidepool");
    assert!(go(System::Linux, &code, &two, &["/code", "/code/tidepool"]).ends_with("a window of VS Code."));
    let extension = ["claude", "Cursor Helper (Plugin)", "Cursor"];
    let opened = go(System::MacOs, &extension, &[], &["/code/tidepool"]);
    assert_eq!(opened, "/usr/bin/open -b com.todesktop.230313mzl4w4u92 /code/tidepool");
}

#[test]
fn resuming_prefers_the_sessions_own_emulator_and_keeps_each_word_whole() {
    let words = ["/bin/agent".to_owned(), "a; b".to_owned()];
    let first = |system, set| emulators::candidates(system, &variables(set), Path::new("/my code"), &words).remove(0);
    let (name, konsole) = first(System::Linux, &[("KONSOLE_VERSION", "230805")]);
    assert_eq!(name, "konsole");
    assert_eq!(konsole.arguments, ["--workdir=/my code", "-e", "/bin/agent", "a; b"]);
    assert_eq!(first(System::Windows, &[]).1.arguments, ["-d", ".", "/bin/agent", "a\\; b"]);
    assert_eq!(first(System::MacOs, &[]).1.arguments[2..], ["--", "/my code", "/bin/agent", "a; b"]);
}
