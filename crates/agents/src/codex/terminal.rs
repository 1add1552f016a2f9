//! Steering by keystroke, for a Codex that runs without its daemon. Each step first reads what is on screen.

use sayso_model::{Error, Result, Session, SessionStatus};

use super::processes::Role;
use crate::{tmux::Pane, typing::InputLine};

const BUSY: &str = "esc to interrupt";

pub(super) async fn interrupt(session: &Session) -> Result<()> {
    let pane = pane_of(session).await?;
    if !pane.text().await?.contains(BUSY) {
        return Err(Error::unavailable("Its terminal shows no running turn"));
    }
    pane.press("Escape").await
}

pub(super) async fn type_prompt(session: &Session, text: &str) -> Result<()> {
    let pane = pane_of(session).await?;
    InputLine::CODEX.check_is_no_command(text)?;
    if session.status != SessionStatus::Idle {
        return Err(Error::unavailable("Its terminal is busy"));
    }
    let is_idle = |screen: &str| screen.matches(BUSY).count() <= text.matches(BUSY).count();
    InputLine::CODEX.type_prompt(&pane, text, is_idle).await
}

async fn pane_of(session: &Session) -> Result<Pane> {
    if session.process.and_then(Role::of) != Some(Role::Terminal) {
        return Err(Error::unavailable("This Codex has no prompt in a terminal"));
    }
    Pane::of(session).await
}
