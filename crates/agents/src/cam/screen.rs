//! What a pane shows, reduced to what tells one prompt from another. CAM runs any agent, so this knows no one layout.

use super::{
    options::{self, Listed},
    output,
};

const PROMPT_MARKS: [char; 3] = ['❯', '›', '>'];
/// An input box holds a few lines at most, and has only a status bar below it.
const INPUT_BOX_REACH: usize = 16;
const YES_OR_NO: [&str; 4] = ["[y/n]", "(y/n)", "[yes/no]", "(yes/no)"];
const HINTS: [&str; 7] =
    ["esc to ", "enter to ", "tab to ", "to navigate", "for shortcuts", "press enter", "waiting for input"];

pub(super) struct Screen {
    /// Without blank lines and rules, down to the input box.
    pub lines: Vec<Line>,
    pub has_input_box: bool,
    /// The input box holds text, which may be a placeholder.
    pub has_draft: bool,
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

/// Without what depends on the pane's width or blinks: spaces, borders and marks.
pub(super) fn squash(text: &str) -> String {
    text.chars().filter(|mark| !mark.is_whitespace() && !is_border(*mark) && !"❯›▶●⏺⎿•·".contains(*mark)).collect()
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

fn unboxed(line: &str) -> &str {
    line.trim_matches(|mark: char| mark.is_whitespace() || is_border(mark))
}

impl Screen {
    pub fn of(raw: &str) -> Self {
        let mut all = output::lines(raw);
        all.truncate(all.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1));
        let is_input = |line: &str| unboxed(line).starts_with(PROMPT_MARKS) && Listed::on(0, unboxed(line)).is_none();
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
        Self { lines, has_input_box: input_box.is_some(), has_draft }
    }

    /// All of it in one string that stays the same while the agent waits, wherever a menu's cursor is.
    pub fn content(&self) -> String {
        self.content_from(0)
    }

    /// As [`Self::content`], from the start of the dialog or the agent's message that asks. What is above may move.
    pub fn prompt(&self) -> String {
        let end = self.lines.iter().rposition(Line::asks).map_or(self.lines.len(), |question| question + 1);
        let opens = |line: &Line| line.above == Divider::Solid || line.text.starts_with(['●', '⏺']);
        self.content_from(self.lines[..end].iter().rposition(|line| opens(line) && !line.is_option()).unwrap_or(0))
    }

    fn content_from(&self, start: usize) -> String {
        let steady = self.lines[start..].iter().filter(|line| !line.is_hint());
        steady.map(|line| line.squashed.strip_prefix('>').unwrap_or(&line.squashed)).collect()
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
        let question = self.lines.iter().rposition(Line::asks);
        !self.has_input_box && question.is_some_and(|at| self.lines[at + 1..].iter().any(points))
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

    fn is_hint(&self) -> bool {
        let text = self.text.to_lowercase();
        HINTS.iter().any(|hint| text.contains(hint)) && !self.asks() && !self.is_option()
    }
}
