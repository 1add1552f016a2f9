//! Types a line at the prompt of an agent of any kind.

use std::time::Duration;

use sayso_model::{Error, Result};
use tokio::time::Instant;

use super::{
    route::HISTORY_LINES,
    screen::{Screen, squash},
};
use crate::{
    tmux::{Cursor, Pane, on_one_line},
    typing::{self, InputLine, Sight},
};

/// Until then, a prompt that looks the same may only be slow to go on.
const TIME_TO_GO_ON: Duration = Duration::from_millis(1_200);
const COMPARED_CHARACTERS: usize = 600;

/// The text on its way to a prompt, and the pane as it was before.
struct Typed<'a> {
    pane: &'a Pane,
    text: &'a str,
    screen: &'a Screen,
    cursor: Cursor,
    modes: Option<String>,
    since: Instant,
}

pub(super) fn check_is_taken_as_text(screen: &Screen, text: &str) -> Result<()> {
    if !screen.has_input_box {
        return Ok(());
    }
    InputLine::CLAUDE_CODE.check_is_no_command(text)?;
    if screen.is_busy { Err(Error::unavailable("Its terminal is busy")) } else { Ok(()) }
}

pub(super) async fn type_line(pane: &Pane, screen: &Screen, text: &str) -> Result<()> {
    check_is_taken_as_text(screen, text)?;
    if screen.has_draft && !InputLine::CLAUDE_CODE.is_empty_on(&pane.screen().await?) {
        return Err(Error::unavailable("Something is already typed in its terminal"));
    }
    let (text, cursor, modes) = (&on_one_line(text), pane.cursor().await?, pane.modes().await);
    let typed = Typed { pane, text, screen, cursor, modes, since: Instant::now() };
    typing::submit(pane, text, || typed.look()).await
}

impl Typed<'_> {
    async fn look(&self) -> Result<Sight> {
        let is_one_key = self.text.chars().count() == 1 && !self.screen.has_input_box;
        let gone = if is_one_key { Sight::Taken } else { Sight::Other };
        let (modes, cursor) = (self.pane.modes().await, self.pane.cursor().await);
        let (Ok(cursor), Ok(raw)) = (cursor, self.pane.text_with_history(HISTORY_LINES).await) else { return Ok(gone) };
        let now = Screen::with_typed(&raw, self.text);
        if self.screen.has_input_box {
            return Ok(if now.has_input_box && !now.is_busy { Sight::Waits } else { Sight::Other });
        }
        // A prompt that has its answer ends the line, or gives the terminal back, well before the next one is drawn.
        let fits_the_row = self.cursor.columns_left > 2 * self.text.chars().count();
        let has_other_modes = modes.zip(self.modes.as_ref()).is_some_and(|(now, before)| now != *before);
        if has_other_modes || (fits_the_row && cursor.row != self.cursor.row) {
            return Ok(gone);
        }

        // A password is echoed as stars, or not at all.
        let plain = |text: &str| text.replace('*', "");
        let before = plain(&self.screen.content_from(self.screen.prompt_start()));
        let before = &before[before.char_indices().rev().take(COMPARED_CHARACTERS).last().map_or(0, |(at, _)| at)..];
        let (now, echo) = (plain(&now.content()), plain(&squash(self.text)));
        let is_the_echo = |(at, _)| [&now[..at], &now[at + echo.len()..]].concat().ends_with(before);
        let has_echoed = now.rmatch_indices(&echo).take(COMPARED_CHARACTERS).any(is_the_echo);
        let is_arriving = now.rsplit_once(before).is_some_and(|(_, rest)| echo.starts_with(rest));
        let has_had_time = self.since.elapsed() > TIME_TO_GO_ON;
        Ok(match (has_echoed, now.ends_with(before)) {
            (true, _) if has_had_time || !is_one_key => Sight::Waits,
            // One key that leaves no trace was not read as part of a line.
            (_, true) if has_had_time && !is_one_key => Sight::Waits,
            (false, false) if !is_arriving => gone,
            _ => Sight::NotYet,
        })
    }
}
