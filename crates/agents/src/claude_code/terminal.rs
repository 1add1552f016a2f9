//! Steering a session by keystroke. Keys land in whatever is on screen, so each step first makes sure what that is.

use sayso_inbox::agent::Observation;
use sayso_model::{Error, Result, Session, SessionStatus};

use super::status_file;
use crate::{escapes::without_escapes, tmux::Pane};

const PROMPT_MARK: char = '❯';
const DIM: &str = "\x1b[2m";
/// At the start of a prompt these run a shell command or a slash command, or switch to another input mode.
pub(crate) const COMMAND_MARKS: [char; 5] = ['!', '/', '#', '&', '?'];

pub(super) async fn interrupt(session: &Session) -> Result<()> {
    let pane = Pane::of(session).await?;
    match status_file::read(session) {
        Some(Observation::Working { .. } | Observation::Waiting) => pane.press("Escape").await,
        _ => Err(Error::unavailable("Its terminal shows no running turn")),
    }
}

pub(super) async fn type_prompt(session: &Session, text: &str) -> Result<()> {
    let pane = Pane::of(session).await?;
    if text.starts_with(COMMAND_MARKS) {
        return Err(Error::unavailable("Its terminal would take this text for a command"));
    }
    if session.status != SessionStatus::Idle || !matches!(status_file::read(session), Some(Observation::Idle { .. })) {
        return Err(Error::unavailable("Its terminal is busy"));
    }
    if !shows_an_empty_prompt(&pane.screen().await?) {
        return Err(Error::unavailable("Something is already typed or open in its terminal"));
    }
    pane.submit(text).await
}

/// The input line lies between two rules. A placeholder in it is dim.
pub(crate) fn shows_an_empty_prompt(screen: &str) -> bool {
    let lines: Vec<&str> = screen.lines().collect();
    let is_rule = |line: &str| without_escapes(line).trim().starts_with("───");
    let boxed = lines.windows(3).rev().find(|lines| is_rule(lines[0]) && is_rule(lines[2]));
    let Some((_, input)) = boxed.and_then(|lines| lines[1].split_once(PROMPT_MARK)) else { return false };
    match input.split_once(DIM) {
        // The cursor, drawn in reverse video, covers the placeholder's first letter.
        Some((before, _)) => without_escapes(before).trim().chars().count() <= usize::from(before.contains("\x1b[7m")),
        None => without_escapes(input).trim().is_empty(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn screen(input: &str) -> String {
        format!("❯ an earlier prompt\n\n\x1b[38;5;244m──────\n{input}\n──────\n  ? for shortcuts\n")
    }

    #[test]
    fn only_a_blank_or_placeholder_input_is_empty() {
        assert!(shows_an_empty_prompt(&screen("\x1b[39m❯\u{a0}\x1b[7m \x1b[0m")));
        assert!(shows_an_empty_prompt(&screen("❯ \x1b[7mT\x1b[0m\x1b[2mry \"fix the tests\"")));
        assert!(!shows_an_empty_prompt(&screen("❯ half a thou\x1b[7m \x1b[0m")));
        assert!(!shows_an_empty_prompt(&screen("! ")));
        assert!(!shows_an_empty_prompt("Do you want to proceed?\n❯ 1. Yes\n  2. No\n"));
    }
}
