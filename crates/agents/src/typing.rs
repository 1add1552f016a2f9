//! Typing a line into a terminal, for every agent.
//!
//! Invariant: Enter is never pressed blind. Between the text and its Enter a dialog may come up, and would take that
//! for a yes.

use std::time::Duration;

use sayso_model::{Error, Result};
use tokio::time::{Instant, sleep};

use crate::{escapes::without_escapes, tmux::Pane};

const DIM: &str = "\x1b[2m";
const BETWEEN_LOOKS: Duration = Duration::from_millis(150);
const TIME_TO_SHOW: Duration = Duration::from_secs(20);

/// The line on which an agent takes its next prompt.
pub(crate) struct InputLine {
    mark: char,
    /// At the start of a prompt these run a shell command or a slash command, or switch to another input mode.
    command_marks: &'static [char],
}

/// What a terminal shows once the text is in.
pub(crate) enum Sight {
    /// The same prompt, which waits for Enter.
    Waits,
    /// The prompt needed no Enter.
    Taken,
    NotYet,
    /// Something else, which must not get the Enter.
    Other,
}

impl InputLine {
    pub const CLAUDE_CODE: Self = Self { mark: '❯', command_marks: &['!', '/', '#', '&', '?'] };
    pub const CODEX: Self = Self { mark: '›', command_marks: &['!', '/', '?'] };
    pub const GEMINI_CLI: Self = Self { mark: '>', command_marks: &['!', '/', '?'] };

    pub fn check_is_no_command(&self, text: &str) -> Result<()> {
        match text.trim_start().starts_with(self.command_marks) {
            true => Err(Error::unavailable("Its terminal would take this text for a command")),
            false => Ok(()),
        }
    }

    /// `screen` has its escape codes, since a placeholder is dim.
    pub fn is_empty_on(&self, screen: &str) -> bool {
        let Some((input, 1)) = self.boxed_on(screen) else { return false };
        match input.split_once(DIM) {
            // The cursor, drawn in reverse video, covers the placeholder's first letter.
            Some((before, _)) => {
                without_escapes(before).trim().chars().count() <= usize::from(before.contains("\x1b[7m"))
            }
            None => without_escapes(input).trim().is_empty(),
        }
    }

    /// Types a prompt into the empty box. `is_idle` is asked again, with the screen's text, before Enter.
    pub async fn type_prompt(&self, pane: &Pane, text: &str, is_idle: impl Fn(&str) -> bool) -> Result<()> {
        if !self.is_empty_on(&pane.screen().await?) {
            return Err(Error::unavailable("Something is already typed or open in its terminal"));
        }
        let look = || async {
            let screen = pane.screen().await?;
            // A turn's last hook reports its end a moment before the screen does.
            Ok(match self.boxed_on(&screen) {
                Some(_) if !self.is_empty_on(&screen) && is_idle(&without_escapes(&screen)) => Sight::Waits,
                Some(_) => Sight::NotYet,
                None => Sight::Other,
            })
        };
        submit(pane, text, look).await
    }

    /// What follows the mark between the last two rules, and how many rows lie there. A mark below them is a menu's.
    fn boxed_on<'a>(&self, screen: &'a str) -> Option<(&'a str, usize)> {
        let rows: Vec<&str> = screen.lines().collect();
        let is_rule = |row: &&str| without_escapes(row).trim_start().starts_with("───");
        let is_marked = |row: &&str| without_escapes(row).trim_start().starts_with(self.mark);
        let bottom = rows.iter().rposition(is_rule)?;
        let inside = &rows[rows[..bottom].iter().rposition(is_rule)? + 1..bottom];
        let first = inside.first().filter(|row| is_marked(row) && !rows[bottom..].iter().any(is_marked))?;
        Some((first.split_once(self.mark)?.1, inside.len()))
    }
}

/// Inserts the text, and presses Enter once two looks in a row find the prompt waiting: one may catch it half drawn.
pub(crate) async fn submit<F>(pane: &Pane, text: &str, look: impl Fn() -> F) -> Result<()>
where
    F: Future<Output = Result<Sight>>,
{
    pane.insert(text).await?;
    let (deadline, mut before) = (Instant::now() + TIME_TO_SHOW, Sight::NotYet);
    loop {
        let now = look().await?;
        match (before, &now) {
            (Sight::Waits, Sight::Waits) => return pane.press("Enter").await,
            (Sight::Taken, Sight::Taken) => return Ok(()),
            (Sight::Other, Sight::Other) => {
                return Err(Error::unavailable("Its terminal moved on while the text was typed, so it was not sent"));
            }
            _ if Instant::now() > deadline => {
                return Err(Error::unavailable("The text did not appear in its terminal, so it was not sent"));
            }
            _ => before = now,
        }
        sleep(BETWEEN_LOOKS).await;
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
        let is_empty = |screen: &str| InputLine::CLAUDE_CODE.is_empty_on(screen);
        assert!(is_empty(&screen("\x1b[39m❯\u{a0}\x1b[7m \x1b[0m")));
        assert!(is_empty(&screen("❯ \x1b[7mT\x1b[0m\x1b[2mry \"fix the tests\"")));
        assert!(!is_empty(&screen("❯ half a thou\x1b[7m \x1b[0m")));
        assert!(!is_empty(&screen("! ")));
        assert!(!is_empty("Do you want to proceed?\n❯ 1. Yes\n  2. No\n"));
    }

    #[test]
    fn a_box_with_a_menu_below_it_takes_no_enter() {
        let typed = screen("❯ now the docs\n  and the tests");
        assert!(InputLine::CLAUDE_CODE.boxed_on(&typed).is_some());
        assert!(InputLine::CLAUDE_CODE.boxed_on(&format!("{typed}Proceed?\n❯ 1. Yes\n  2. No\n")).is_none());
    }
}
