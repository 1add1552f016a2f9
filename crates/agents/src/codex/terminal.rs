//! Steering by keystroke, for a Codex that runs without its daemon. Each step first reads what is on screen.

use sayso_model::{Error, Result, Session, SessionStatus};

use super::processes::Role;
use crate::{escapes::without_escapes, tmux::Pane};

const PROMPT_MARK: char = '›';
const DIM: &str = "\x1b[2m";
const BUSY: &str = "esc to interrupt";
/// At the start of a prompt these run a shell command or a slash command, or open the help.
const COMMAND_MARKS: [char; 3] = ['!', '/', '?'];

pub(super) async fn interrupt(session: &Session) -> Result<()> {
    let pane = pane_of(session).await?;
    if !pane.text().await?.contains(BUSY) {
        return Err(Error::unavailable("Its terminal shows no running turn"));
    }
    pane.press("Escape").await
}

pub(super) async fn type_prompt(session: &Session, text: &str) -> Result<()> {
    let pane = pane_of(session).await?;
    if text.trim_start().starts_with(COMMAND_MARKS) {
        return Err(Error::unavailable("Its terminal would take this text for a command"));
    }
    if session.status != SessionStatus::Idle {
        return Err(Error::unavailable("Its terminal is busy"));
    }
    if !shows_an_empty_prompt(&pane.screen().await?) {
        return Err(Error::unavailable("Something is already typed or open in its terminal"));
    }
    pane.submit(text).await
}

async fn pane_of(session: &Session) -> Result<Pane> {
    if session.process.and_then(Role::of) != Some(Role::Terminal) {
        return Err(Error::unavailable("This Codex has no prompt in a terminal"));
    }
    Pane::of(session).await
}

/// The input line lies between two rules, and holds a dim placeholder while nothing is typed.
fn shows_an_empty_prompt(screen: &str) -> bool {
    let lines: Vec<&str> = screen.lines().collect();
    let is_rule = |line: &str| without_escapes(line).trim().starts_with("───");
    let boxed = lines.windows(3).rev().find(|lines| is_rule(lines[0]) && is_rule(lines[2]));
    let input = boxed.and_then(|lines| lines[1].split_once(PROMPT_MARK)?.1.split_once(DIM));
    input.is_some_and(|(typed, _)| without_escapes(typed).trim().is_empty())
}
