//! What a pane shows, reduced to what tells one prompt from another. CAM runs any agent, so this knows no one layout.

use std::ops::Range;

use super::{
    frame::is_vague,
    options::{self, Listed},
    output,
    passage::Mark,
};
use crate::escapes::without_escapes;

/// These blink, or move with a cursor.
const LEADING_MARKS: [char; 8] = ['❯', '›', '▶', '●', '⏺', '⎿', '•', '·'];
/// A sign of a running turn is within so many lines of the bottom.
const BUSY_REACH: usize = 8;
const PROMPT_MARKS: [char; 3] = ['❯', '›', '>'];
/// An input box holds a few lines at most, and has only a status bar below it.
const INPUT_BOX_REACH: usize = 16;
pub(super) const YES_OR_NO: [&str; 4] = ["[y/n]", "(y/n)", "[yes/no]", "(yes/no)"];
const HINTS: [&str; 7] =
    ["esc to ", "enter to ", "tab to ", "to navigate", "for shortcuts", "press enter", "waiting for input"];

pub(super) struct Screen {
    /// Without blank lines and rules, down to the input box.
    pub lines: Vec<Line>,
    pub has_input_box: bool,
    /// The input box holds text, which may be a placeholder.
    pub has_draft: bool,
    /// A turn is running, so a dialog could come up at any moment.
    pub is_busy: bool,
}

pub(super) struct Line {
    pub text: String,
    /// The text as [`squash`] leaves it.
    pub squashed: String,
    pub above: Divider,
    indent: usize,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Divider {
    None,
    Blank,
    /// Sets off a command or a diff inside a dialog.
    Dashed,
    /// Begins a dialog.
    Solid,
}

/// The lines as they were left on screen, without escape codes.
pub(super) fn rows(raw: &str) -> Vec<String> {
    let plain = without_escapes(raw);
    let redrawn = plain.lines().map(|line| line.rsplit('\r').find(|part| !part.is_empty()).unwrap_or_default());
    redrawn.map(|line| line.trim_end().to_owned()).collect()
}

/// Whether the bottom of the screen says that Esc would stop something.
pub(super) fn offers_to_stop(rows: &[String]) -> bool {
    let mut bottom = rows.iter().rev().filter(|row| !row.is_empty()).take(BUSY_REACH).map(|row| row.to_lowercase());
    bottom.any(|row| row.contains("esc to interrupt") || row.contains("esc to cancel"))
}

/// Without what depends on the pane's width or blinks: spaces, borders and marks.
pub(super) fn squash(text: &str) -> String {
    text.chars().filter(|mark| !mark.is_whitespace() && !is_border(*mark) && !LEADING_MARKS.contains(mark)).collect()
}

fn is_border(mark: char) -> bool {
    matches!(mark, '\u{2500}'..='\u{257F}')
}

fn divider(line: &str) -> Divider {
    let start: Vec<char> = line.trim().chars().take(6).collect();
    match start[..] {
        [.., '╌' | '┄' | '┈'] => Divider::Dashed,
        [_, '─' | '━' | '═', _, _, _, _] if start.iter().all(|mark| is_border(*mark)) => Divider::Solid,
        _ if line.chars().all(|mark| mark.is_whitespace() || is_border(mark)) => Divider::Blank,
        _ => Divider::None,
    }
}

pub(super) fn unboxed(line: &str) -> &str {
    line.trim_matches(|mark: char| mark.is_whitespace() || is_border(mark))
}

impl Screen {
    pub fn of(raw: &str) -> Self {
        Self::with_typed(raw, "")
    }

    /// Text that was just typed into the input box may look like an option there, or like a hint.
    pub fn with_typed(raw: &str, typed: &str) -> Self {
        let (mut all, typed) = (rows(raw), squash(typed));
        let is_typed = |line: &str| typed.contains(squash(line).trim_start_matches('>'));
        all.truncate(all.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1));
        let is_input = |line: &str| {
            unboxed(line).starts_with(PROMPT_MARKS) && (Listed::on(0, unboxed(line)).is_none() || is_typed(line))
        };
        let input_box = (all.len().saturating_sub(INPUT_BOX_REACH).max(1)..all.len()).rev().find(|&at| {
            let rules_below = all[at..].iter().filter(|line| divider(line) == Divider::Solid).count();
            let is_closed = rules_below == 1 || at + 1 == all.len();
            divider(&all[at - 1]) == Divider::Solid && is_input(&all[at]) && is_closed
        });
        let (mut lines, mut above) = (Vec::new(), Divider::None);
        for line in &all[..input_box.unwrap_or(all.len())] {
            let (text, this) = (unboxed(line), divider(line));
            if this == Divider::None {
                let indent = line.chars().take_while(|mark| mark.is_whitespace() || is_border(*mark)).count();
                lines.push(Line { text: text.to_owned(), squashed: squash(text), above, indent });
                above = Divider::None;
            } else if this > above {
                above = this;
            }
        }
        let has_draft = input_box.is_some_and(|at| !unboxed(&all[at]).trim_start_matches(PROMPT_MARKS).is_empty());
        all.retain(|line| !is_typed(line));
        let mut since_it_spoke = lines.iter().rev().take(BUSY_REACH).take_while(|line| !line.begins_a_message());
        let is_busy = offers_to_stop(&all) || since_it_spoke.any(Line::spins);
        Self { lines, has_input_box: input_box.is_some(), has_draft, is_busy }
    }

    /// The last line that asks.
    pub fn question(&self) -> Option<usize> {
        self.lines.iter().rposition(Line::asks)
    }

    /// It waits at a question that does not say what it is about.
    pub fn asks_vaguely(&self) -> bool {
        self.question().is_some_and(|at| is_vague(&self.lines[at].text) && self.only_waits_from(at + 1, |_| false))
    }

    /// The first line of the dialog or the agent's message that asks. A vague question is about what is above it.
    pub fn opening(&self) -> Option<usize> {
        let end = self.question().map_or(self.lines.len(), |at| at + usize::from(!is_vague(&self.lines[at].text)));
        let opens = |line: &Line| line.above == Divider::Solid || line.begins_a_message();
        self.lines[..end].iter().rposition(|line| opens(line) && !line.is_option())
    }

    /// What is above this line may move.
    pub fn prompt_start(&self) -> usize {
        self.opening().unwrap_or(0)
    }

    /// All of it in one string, which is the same wherever a menu's cursor is.
    pub fn content(&self) -> String {
        self.content_from(0)
    }

    pub fn content_from(&self, start: usize) -> String {
        let lines = self.lines[start..].iter();
        lines.map(|line| line.squashed.strip_prefix('>').unwrap_or(&line.squashed)).collect()
    }

    /// What stays the same on these lines while the agent waits. Nothing above the question is left out.
    pub fn marks(&self, lines: Range<usize>) -> Vec<Mark> {
        let question = self.question();
        let steady = lines.filter(|at| Some(*at) < question || !self.lines[*at].is_hint());
        let marks = |at: usize| {
            let line = &self.lines[at];
            let text = line.text.trim_start_matches(LEADING_MARKS);
            Mark::all_in(
                at,
                if line.is_option() || line.is_empty_prompt() { text.trim_start_matches('>') } else { text },
            )
        };
        steady.flat_map(marks).collect()
    }

    /// Whether the lines from `start` on are no more than options, hints, an empty prompt and what `is_known`.
    pub fn only_waits_from(&self, start: usize, is_known: impl Fn(usize) -> bool) -> bool {
        let mut option_indent = None;
        self.lines.iter().enumerate().skip(start).all(|(at, line)| {
            if line.is_option() {
                option_indent = Some(line.indent);
                return true;
            }
            let describes_option = line.above == Divider::None && option_indent.is_some_and(|own| line.indent > own);
            describes_option || line.is_hint() || line.is_empty_prompt() || is_known(at)
        })
    }

    /// The options of a menu that is steered with a cursor. There, Enter takes whichever option the cursor is on.
    pub fn menu(&self) -> Option<Vec<Listed>> {
        let listed = options::last_list(self.lines.iter().map(|line| line.text.as_str()));
        let is_open = !self.has_input_box && self.only_waits_from(listed.last()?.line, |_| false);
        (is_open && listed.iter().any(|option| option.has_cursor)).then_some(listed)
    }

    /// Whether a cursor points at something below the last question, as in a menu whose options have no keys.
    pub fn has_cursor(&self) -> bool {
        let points = |line: &Line| line.text.starts_with(['❯', '›', '▶']) && !line.is_empty_prompt();
        !self.has_input_box && self.question().is_some_and(|at| self.lines[at + 1..].iter().any(points))
    }
}

impl Line {
    /// A question that has nothing typed after it.
    pub fn asks(&self) -> bool {
        let end = self.squashed.trim_end_matches([':', '：', '>']).to_lowercase();
        !self.is_option() && (end.ends_with(['?', '？']) || YES_OR_NO.iter().any(|hint| end.ends_with(hint)))
    }

    pub fn is_option(&self) -> bool {
        Listed::on(0, &self.text).is_some()
    }

    pub fn is_empty_prompt(&self) -> bool {
        let rest = self.squashed.trim_matches([':', '：', '>']).to_lowercase();
        rest.is_empty() || YES_OR_NO.contains(&rest.as_str())
    }

    /// A question with a yes or a no typed after it.
    pub fn is_answered(&self) -> bool {
        self.text.contains(['?', '？'])
            && matches!(self.text.rsplit([' ', ']', ')']).next(), Some("y" | "n" | "yes" | "no"))
    }

    /// A hint at the keys, or a sign of progress.
    pub fn is_hint(&self) -> bool {
        let text = self.text.to_lowercase();
        let is_status = text.starts_with(output::is_spinner) || output::is_only_progress(&text);
        (is_status || HINTS.iter().any(|hint| text.contains(hint))) && !self.asks() && !self.is_option()
    }

    fn begins_a_message(&self) -> bool {
        self.text.starts_with(['●', '⏺'])
    }

    /// As `✻ Thinking… (3s)`.
    fn spins(&self) -> bool {
        self.text.starts_with(|mark| output::is_spinner(mark) || mark == '·' || mark == '*') && self.text.contains('…')
    }
}
