//! Finding a session's terminal again.

/// The variables that locate a terminal. Every hook forwards them.
pub const TERMINAL_VARIABLES: &[&str] = &["TERM_PROGRAM", "TMUX", "TMUX_PANE"];
