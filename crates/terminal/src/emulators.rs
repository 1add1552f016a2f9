//! How each terminal emulator is told to run a command in a folder.

use std::path::Path;

use crate::{Invocation, System, Variables};

struct Emulator {
    program: &'static str,
    /// What stands before the command. A word that ends in `=` is followed by the folder.
    options: &'static [&'static str],
    /// A variable that it sets.
    mark: Option<&'static str>,
}

/// The desktop's own choice comes first, and xterm last.
const ON_LINUX: &[Emulator] = &[
    Emulator { program: "xdg-terminal-exec", options: &[], mark: None },
    Emulator { program: "wezterm", options: &["start", "--cwd=", "--"], mark: Some("WEZTERM_PANE") },
    Emulator { program: "kitty", options: &["--directory="], mark: Some("KITTY_WINDOW_ID") },
    Emulator { program: "ghostty", options: &["--working-directory=", "-e"], mark: Some("GHOSTTY_RESOURCES_DIR") },
    Emulator { program: "alacritty", options: &["-e"], mark: Some("ALACRITTY_WINDOW_ID") },
    Emulator {
        program: "gnome-terminal",
        options: &["--working-directory=", "--"],
        mark: Some("GNOME_TERMINAL_SCREEN"),
    },
    Emulator { program: "ptyxis", options: &["--working-directory=", "--"], mark: None },
    Emulator { program: "konsole", options: &["--workdir=", "-e"], mark: Some("KONSOLE_VERSION") },
    Emulator { program: "xfce4-terminal", options: &["--working-directory=", "-x"], mark: None },
    Emulator { program: "foot", options: &[], mark: None },
    Emulator { program: "xterm", options: &["-e"], mark: Some("XTERM_VERSION") },
];

/// What to try, by name: first the emulator that the session ran in. `words` starts with an absolute path.
pub fn candidates(system: System, variables: &Variables, folder: &Path, words: &[String]) -> Vec<(String, Invocation)> {
    let place = folder.to_string_lossy();
    match system {
        System::MacOs => {
            let script = Invocation::applescript(include_str!("applescript/resume.applescript"));
            vec![("Terminal".to_owned(), script.with([place]).with(words))]
        }
        System::Windows => {
            // Windows Terminal ends its command at any semicolon.
            let literal = words.iter().map(|word| word.replace(';', "\\;"));
            let opening = Invocation::new("wt").with(["-d", "."]).with(literal).in_folder(folder);
            vec![("Windows Terminal".to_owned(), opening)]
        }
        System::Linux => {
            let mut emulators: Vec<&Emulator> = ON_LINUX.iter().collect();
            emulators.sort_by_key(|emulator| !emulator.mark.is_some_and(|mark| variables.contains_key(mark)));
            let option = |word: &&str| if word.ends_with('=') { format!("{word}{place}") } else { (*word).to_owned() };
            let opening = |emulator: &Emulator| {
                let invocation = Invocation::new(emulator.program).with(emulator.options.iter().map(option));
                (emulator.program.to_owned(), invocation.with(words).in_folder(folder))
            };
            emulators.into_iter().map(opening).collect()
        }
    }
}
