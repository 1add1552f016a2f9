//! Whether the prompt at the bottom of a screen asks about exactly this call.
//!
//! CAM drops a second request for the same tool, so the prompt may be a later one that looks much the same, with
//! ours still in the lines above it.

use std::ops::{Range, RangeInclusive};

use sayso_model::{Request, Subject};

use super::screen::{Divider, Line, Screen, squash};

/// The words with which prompts frame a command. Any other word on its lines makes it another command.
const FRAME: &str = "a allow an approval approve ask asks bash command confirm continue do execute execution following \
                     go i is it like may n no of ok permission proceed required requires run running shell should \
                     the this to tool use want wants would y yes you 执行 运行 允许 是否 是否允许 是否继续 拒绝 回复 命令";
const FRAME_MARKS: &str = ":：?？()[]/`'\"$,.";
/// Enough of an edit's new text to tell it from another edit of the same file.
const EXCERPT: usize = 16;

pub(super) struct Call<'a> {
    pub subject: &'a Subject,
    pub input: &'a serde_json::Value,
    /// What CAM says that the prompt says.
    pub words: Option<&'a str>,
    pub cwd: Option<&'a str>,
}

impl<'a> Call<'a> {
    pub fn of(request: &'a Request) -> Self {
        let (body, cwd) = (&request.body, request.row.cwd.as_deref());
        Self { subject: &body.subject, input: &body.input, words: body.requester_words.as_deref(), cwd }
    }

    pub fn is_asked_on(&self, screen: &Screen) -> bool {
        if let Subject::Command { command, .. } = self.subject {
            return self.command_is_asked(&squash(command), screen);
        }
        let Some(question) = screen.lines.iter().rposition(Line::asks) else { return false };
        let dialog = &screen.lines[dialog_start(screen, question).unwrap_or(question.saturating_sub(1))..=question];
        let whole: String = dialog.iter().map(|line| line.squashed.as_str()).collect();
        let names = |name: &str| dialog.iter().any(|line| has_word(&line.text, name));
        // A long name is wrapped, and cannot be mistaken for part of another.
        let holds = |name: &str| names(name) || (name.len() > 40 && whole.contains(&squash(name)));
        let is_named = match self.subject {
            Subject::Edit { path } | Subject::Read { path } => {
                let inside = self.cwd.and_then(|cwd| path.strip_prefix(cwd)?.strip_prefix('/'));
                (holds(path) || inside.is_some_and(holds)) && whole.contains(&self.new_text())
            }
            Subject::Web { target } => holds(target),
            Subject::Mcp { tool, .. } | Subject::Tool { name: tool } => {
                let mut values = self.input.as_object().into_iter().flatten().filter_map(|(_, value)| value.as_str());
                names(tool) && values.next().is_none_or(|value| whole.contains(&excerpt(value)))
            }
            _ => false,
        };
        is_named && screen.only_waits_from(question + 1, |_| false)
    }

    /// The screen names the call, in a layout in which [`Self::is_asked_on`] cannot find it.
    pub fn is_only_mentioned_on(&self, screen: &Screen) -> bool {
        let name = match self.subject {
            Subject::Command { command, .. } => command.as_str(),
            Subject::Edit { path } | Subject::Read { path } => path.rsplit('/').next().unwrap_or(path),
            Subject::Web { target } => target,
            _ => "",
        };
        !self.is_asked_on(screen) && screen.prompt().contains(&squash(name))
    }

    fn command_is_asked(&self, command: &str, screen: &Screen) -> bool {
        let lines = &screen.lines;
        let Some(block) = last_block(lines, command) else { return false };
        let (first, last) = (*block.start(), *block.end());
        let is_known = |at: usize| self.explains(&lines[at]);
        let all_known = |mut range: Range<usize>| range.all(is_known);
        let below = (last + 1..lines.len()).rfind(|at| lines[*at].asks());
        let Some(question) = below else {
            // The question is on the command's own line or above it. An agent's log of its calls is no prompt.
            let is_logged = screen.has_input_box || lines[first].text.starts_with(['●', '⏺', '⎿', '•']);
            let above = (0..first).rfind(|at| !is_known(*at) || lines[*at].asks());
            let is_introduced = above.is_some_and(|at| lines[at].asks() && is_known(at));
            let stands_alone = !lines[first].text.starts_with('$') && self.starts_a_block(lines, first);
            return !is_logged
                && (lines[last].asks() || is_introduced || stands_alone)
                && screen.only_waits_from(last + 1, is_known);
        };
        let is_all_that_it_asks = match dialog_start(screen, question) {
            // Between the command and the question, a dialog may give its reasons for asking.
            Some(start) => {
                let is_fenced = lines[first].above == Divider::Dashed && lines[last + 1].above == Divider::Dashed;
                let ends_here = lines[last + 1].above != Divider::None || is_known(last + 1);
                start <= first && (is_fenced || (all_known(start..first) && ends_here))
            }
            None => self.starts_a_block(lines, first) && all_known(last + 1..question + 1),
        };
        is_all_that_it_asks && screen.only_waits_from(question + 1, is_known)
    }

    /// Otherwise the line above may be the first of a longer command.
    fn starts_a_block(&self, lines: &[Line], at: usize) -> bool {
        at == 0 || lines[at].above != Divider::None || self.explains(&lines[at - 1])
    }

    fn explains(&self, line: &Line) -> bool {
        let mut known = self.words.into_iter().chain(self.input["description"].as_str()).map(squash);
        let text = line.squashed.split(['[', '(']).next().unwrap_or_default();
        let is_quoted = text.len() >= 4 && known.any(|known| known.contains(text));
        // A lone `y` or `n` is an answer that was typed.
        let is_answer = matches!(line.text.rsplit([' ', ']', ')']).next(), Some("y" | "n" | "yes" | "no"));
        !is_answer && (is_frame(&line.text) || is_quoted || line.text.starts_with("Reason:"))
    }

    fn new_text(&self) -> String {
        let old = self.input["old_string"].as_str().unwrap_or_default();
        let new = self.input["new_string"].as_str().or(self.input["content"].as_str()).unwrap_or_default();
        new.lines().find(|line| !old.contains(line) && !line.trim().is_empty()).map(excerpt).unwrap_or_default()
    }
}

fn excerpt(text: &str) -> String {
    squash(text.lines().next().unwrap_or_default()).chars().take(EXCERPT).collect()
}

/// The first line below the rule that opens the dialog, unless the agent's own talk comes in between.
fn dialog_start(screen: &Screen, question: usize) -> Option<usize> {
    let lines = &screen.lines[..=question];
    let start = lines.iter().rposition(|line| line.above == Divider::Solid)?;
    (!lines[start..].iter().any(|line| line.text.starts_with(['●', '⏺', '❯']))).then_some(start)
}

fn is_frame(text: &str) -> bool {
    let mut words = text.split(|mark: char| mark.is_whitespace() || FRAME_MARKS.contains(mark));
    words.all(|word| squash(word).is_empty() || FRAME.split(' ').any(|known| known.eq_ignore_ascii_case(word)))
}

fn has_word(text: &str, word: &str) -> bool {
    let separates = |mark: Option<char>| mark.is_none_or(|mark| mark.is_whitespace() || "()`'\"?:,".contains(mark));
    text.match_indices(word)
        .any(|(at, _)| separates(text[..at].chars().next_back()) && separates(text[at + word.len()..].chars().next()))
}

/// The last lines that hold all of the command and nothing but a frame beside it.
fn last_block(lines: &[Line], command: &str) -> Option<RangeInclusive<usize>> {
    // Each kept character of the screen, with its line and its place in that line's text.
    let mut places = Vec::new();
    let mut whole = String::new();
    for (number, line) in lines.iter().enumerate() {
        let mut kept = line.squashed.chars().peekable();
        for (at, mark) in line.text.char_indices().filter(|(_, mark)| kept.next_if_eq(mark).is_some()) {
            places.extend((0..mark.len_utf8()).map(|byte| (number, at + byte)));
            whole.push(mark);
        }
    }
    whole.rmatch_indices(command).filter(|_| !command.is_empty()).find_map(|(at, _)| {
        let ((first, start), (last, end)) = (places[at], places[at + command.len() - 1]);
        let (before, after) = (&lines[first].text[..start], &lines[last].text[end + 1..]);
        let is_set_off = (before.is_empty() || before.ends_with([' ', ':', '：', '(', '`', '\'', '"']))
            && (after.is_empty() || after.trim_start().starts_with(['?', '？', ')', '(', '[', '`', '\'', '"']));
        let is_answered = after.contains(['?', '[']) && !lines[last].asks();
        (is_set_off && !is_answered && is_frame(before) && is_frame(after)).then_some(first..=last)
    })
}
