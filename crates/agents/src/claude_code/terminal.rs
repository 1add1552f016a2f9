//! Steering a session by keystroke. Keys land in whatever is on screen, so each step first makes sure what that is.

use sayso_inbox::agent::Observation;
use sayso_model::{Error, Result, Session, SessionStatus};

use super::status_file;
use crate::{tmux::Pane, typing::InputLine};

pub(super) async fn interrupt(session: &Session) -> Result<()> {
    let pane = Pane::of(session).await?;
    match status_file::read(session) {
        Some(Observation::Working { .. } | Observation::Waiting) => pane.press("Escape").await,
        _ => Err(Error::unavailable("Its terminal shows no running turn")),
    }
}

pub(super) async fn type_prompt(session: &Session, text: &str) -> Result<()> {
    let pane = Pane::of(session).await?;
    InputLine::CLAUDE_CODE.check_is_no_command(text)?;
    let is_idle = || matches!(status_file::read(session), Some(Observation::Idle { .. }));
    if session.status != SessionStatus::Idle || !is_idle() {
        return Err(Error::unavailable("Its terminal is busy"));
    }
    InputLine::CLAUDE_CODE.type_prompt(&pane, text, |_| is_idle()).await
}
