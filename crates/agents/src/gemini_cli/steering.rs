//! Stopping a turn and starting one, by keystroke. Keys land in whatever is on screen, so each step first looks.

use std::time::Duration;

use sayso_model::{Error, Result, Session, SessionStatus};

use super::{dialog::Dialog, screen};
use crate::{
    tmux::Pane,
    typing::{self, InputLine, Sight},
};

const EMPTY_INPUT: &str = "Type your message";
const RUNNING: &str = "(esc to cancel";
/// The input line, and what is drawn around it.
const FOOT_LINES: usize = 14;
/// Sooner, a second Esc would offer to rewind the conversation.
const BETWEEN_ESCAPES: Duration = Duration::from_millis(700);
const MOST_ESCAPES: usize = 12;

/// In a dialog, Esc denies only that call. The next may ask, and one that was allowed goes on.
pub(super) async fn interrupt(session: &Session) -> Result<()> {
    let pane = Pane::of(session).await?;
    for pressed in 0..MOST_ESCAPES {
        let screen = pane.text().await?;
        let dialog = screen::dialog(&pane).await?;
        if dialog.is_none() && !is_running(&screen) {
            return if pressed > 0 { Ok(()) } else { Err(Error::unavailable("Its terminal shows no running turn")) };
        }
        pane.press("Escape").await?;
        let has_moved_on = |screen: &str| match &dialog {
            Some(_) => (Dialog::on(screen) != dialog).then_some(()),
            None => (!is_running(screen)).then_some(()),
        };
        screen::until(&pane, "Its terminal did not react to Esc", has_moved_on).await?;
        tokio::time::sleep(BETWEEN_ESCAPES).await;
    }
    Err(Error::unavailable("Its terminal keeps asking"))
}

pub(super) async fn type_prompt(session: &Session, text: &str) -> Result<()> {
    let pane = Pane::of(session).await?;
    InputLine::GEMINI_CLI.check_is_no_command(text)?;
    // During a turn a dialog could come up at any moment, and take the Enter for a yes.
    if session.status != SessionStatus::Idle {
        return Err(Error::unavailable("Its terminal is busy"));
    }
    // The turn's last hook reports its end a moment before the screen does.
    let at_rest = |screen: &str| (!is_running(screen)).then(|| input(screen).is_some_and(is_empty));
    if !screen::until(&pane, "Its terminal is busy", at_rest).await? {
        return Err(Error::unavailable("Something is already typed or open in its terminal"));
    }
    let look = || async { Ok(sight_of(text, &pane.text().await?)) };
    // Without the space, Enter would complete an `@file`, or make a line break of a `\`.
    typing::submit(&pane, &format!("{} ", text.trim_end()), look).await?;
    let was_taken = |screen: &str| (Dialog::on(screen).is_some() || input(screen).is_some_and(is_empty)).then_some(());
    screen::until(&pane, "The text is typed in its terminal, but was not taken as a prompt", was_taken).await
}

fn sight_of(text: &str, screen: &str) -> Sight {
    if Dialog::on(screen).is_some() || (is_running(screen) && !text.contains(RUNNING)) {
        return Sight::Other;
    }
    // A long text pushes the mark of the input line out of the foot.
    let last_word = text.split_whitespace().last().unwrap_or_default();
    let shows_its_end = || foot(screen).any(|line| line.split_whitespace().any(|word| word == last_word));
    if input(screen).map_or_else(shows_its_end, |input| !is_empty(input)) { Sight::Waits } else { Sight::NotYet }
}

fn foot(screen: &str) -> impl Iterator<Item = &str> {
    screen.lines().rev().filter(|line| !line.trim().is_empty()).take(FOOT_LINES)
}

fn is_running(screen: &str) -> bool {
    foot(screen).any(|line| line.contains(RUNNING))
}

/// What follows the mark of the input line, which is `*` in YOLO mode. Gemini CLI indents all that is below it, and
/// a shell that has taken over from it does not.
fn input(screen: &str) -> Option<&str> {
    foot(screen)
        .take_while(|line| line.starts_with([' ', '│', '╰', '─', '▀', '▄']))
        .find_map(|line| line.trim_start_matches(['│', ' ']).strip_prefix(['>', '*']))
}

fn is_empty(input: &str) -> bool {
    input.trim_start().starts_with(EMPTY_INPUT)
}
