//! Finding a session's terminal again.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The variables that locate a terminal, and the PATH on which its agent can be found again. Every hook forwards them.
pub const TERMINAL_VARIABLES: &[&str] = &[
    "TERM_PROGRAM",
    "TMUX",
    "TMUX_PANE",
    "ZELLIJ_SESSION_NAME",
    "ZELLIJ_PANE_ID",
    "WEZTERM_PANE",
    "WEZTERM_UNIX_SOCKET",
    "KITTY_WINDOW_ID",
    "KITTY_LISTEN_ON",
    "GHOSTTY_SURFACE_ID",
    "GHOSTTY_RESOURCES_DIR",
    "ALACRITTY_WINDOW_ID",
    "GNOME_TERMINAL_SCREEN",
    "KONSOLE_VERSION",
    "XTERM_VERSION",
    "WINDOWID",
    "DISPLAY",
    "PATH",
];

/// How a jump to a session's terminal went.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Jump {
    pub jumped: bool,
    /// Where to, as a phrase.
    pub place: Option<String>,
    /// Why not. After a jump, what is left for the person to do.
    pub reason: Option<String>,
    pub folder: Option<String>,
    /// A line for a shell, which changes to the folder first.
    pub resume_command: Option<String>,
    /// A line for a shell, where the session runs in a tmux or zellij that no terminal shows, or on another machine.
    pub attach_command: Option<String>,
}

/// How starting a session's agent again went. The fields are as in [`Jump`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Resumption {
    pub started: bool,
    pub place: Option<String>,
    pub reason: Option<String>,
    pub folder: Option<String>,
    pub resume_command: Option<String>,
}
