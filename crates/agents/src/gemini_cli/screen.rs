//! Reading Gemini CLI's pane while keys are on their way to it.

use std::time::Duration;

use sayso_model::{Error, Result};
use tokio::time::{Instant, sleep};

use super::dialog::Dialog;
use crate::tmux::Pane;

/// Also lets a dialog that was just drawn begin to listen for keys.
pub(super) const BETWEEN_LOOKS: Duration = Duration::from_millis(150);
const REACTION_TIME: Duration = Duration::from_secs(20);
/// A diff of a build file is never cut, so its dialog can begin above the screen.
const LINES_ABOVE: usize = 2_000;

pub(super) async fn dialog(pane: &Pane) -> Result<Option<Dialog>> {
    Ok(Dialog::on(&pane.text_with_history(LINES_ABOVE).await?))
}

/// Waits until `read` finds the effect of a key in two looks in a row, since one may catch the screen half drawn.
/// A key is never pressed again: it might land in the next dialog.
pub(super) async fn until<T>(pane: &Pane, otherwise: &str, read: impl Fn(&str) -> Option<T>) -> Result<T> {
    let deadline = Instant::now() + REACTION_TIME;
    let mut was_seen = false;
    loop {
        let seen = read(&pane.text_with_history(LINES_ABOVE).await?);
        match seen {
            Some(seen) if was_seen => return Ok(seen),
            None if Instant::now() > deadline => return Err(Error::unavailable(otherwise)),
            _ => was_seen = seen.is_some(),
        }
        sleep(BETWEEN_LOOKS).await;
    }
}
