//! Whether the prompt at the bottom of a screen asks about exactly this call.
//!
//! CAM drops a second request for the same tool, so the prompt may be a later one that looks much the same, with
//! ours still in the lines above it.

use std::ops::{Range, RangeInclusive};

use sayso_model::{Request, Subject};

use super::{
    frame::{announces, announces_a_command, is_frame},
    screen::{Divider, Line, Screen, squash, unboxed},
};
use crate::wrapped::rest_before;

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
            return self.command_is_asked(command, screen);
        }
        let Some(question) = screen.question() else { return false };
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
        is_named && self.is_of_its_kind(screen, question) && screen.only_waits_from(question + 1, |_| false)
    }

    /// The screen names the call, in a layout in which [`Self::is_asked_on`] cannot find it.
    pub fn is_only_mentioned_on(&self, screen: &Screen) -> bool {
        let prompt = &screen.lines[screen.prompt_start()..];
        let mentions = |name: &str| screen.content_from(screen.prompt_start()).contains(&squash(name));
        let is_mentioned = match self.subject {
            Subject::Command { command, .. } => {
                let is_all_of_it = |before: &str, after: &str| {
                    !before.contains([';', '&', '|']) && (after.starts_with(". ") || after == "." || closes(after))
                };
                last_block(prompt, command, is_all_of_it).is_some()
            }
            Subject::Edit { path } | Subject::Read { path } => mentions(path.rsplit('/').next().unwrap_or(path)),
            Subject::Web { target } => mentions(target),
            _ => true,
        };
        is_mentioned && !self.is_asked_on(screen) && !self.is_contradicted_by(screen)
    }

    /// The prompt is plainly about a command, and this call is not that one.
    pub fn is_contradicted_by(&self, screen: &Screen) -> bool {
        let prompt = &screen.lines[screen.prompt_start()..];
        let is_about_a_command = prompt.iter().any(|line| announces_a_command(&line.text));
        match self.subject {
            Subject::Command { command, .. } => {
                let mut fences = prompt.iter().enumerate().filter(|(_, line)| line.above == Divider::Dashed);
                let (Some((first, _)), Some((end, _))) = (fences.next(), fences.next_back()) else { return false };
                is_about_a_command && !reads_as(command, prompt[first..end].iter().map(|line| line.text.as_str()))
            }
            Subject::Tool { .. } if self.input.as_object().is_none_or(serde_json::Map::is_empty) => false,
            _ => is_about_a_command && !self.is_asked_on(screen),
        }
    }

    /// A command names files and addresses too, so the dialog's title or question must name this kind of tool.
    fn is_of_its_kind(&self, screen: &Screen, question: usize) -> bool {
        let (kind, name) = match self.subject {
            Subject::Read { path } => ("read reading search 读取".to_owned(), path),
            Subject::Edit { path } => ("create edit modify overwrite update write 编辑 写入 修改".to_owned(), path),
            Subject::Web { target } => ("fetch search web webfetch websearch 访问".to_owned(), target),
            Subject::Mcp { tool, .. } | Subject::Tool { name: tool } => (format!("mcp tool {tool}"), tool),
            _ => return false,
        };
        let names_kind = |at: usize| {
            let words = screen.lines[at].text.split([' ', '(', ')', '`', '\'', '"', '?', '？']);
            let is_name = |word: &str| name.ends_with(&format!("/{word}")) || name.split(' ').any(|part| part == word);
            let others: Vec<&str> =
                words.filter(|word| !is_name(word) || (word == name && kind.ends_with(word))).collect();
            announces(&kind, &others.join(" "))
        };
        let start = dialog_start(screen, question);
        let title = start.unwrap_or(question.saturating_sub(1));
        let is_a_title = start.is_some() || self.starts_a_block(&screen.lines, title);
        let around = &screen.lines[start.unwrap_or(title.saturating_sub(1))..=question];
        // Claude Code's dialog for a search of the web has the title of any tool's.
        let is_a_web_search = matches!(self.subject, Subject::Web { .. })
            && screen.lines[title].text == "Tool use"
            && screen.lines[title + 1..].first().is_some_and(|line| line.text.starts_with("Web Search("));
        !around.iter().any(|line| announces_a_command(&line.text))
            && ((is_a_title && names_kind(title)) || names_kind(question) || is_a_web_search)
    }

    fn command_is_asked(&self, command: &str, screen: &Screen) -> bool {
        let lines = &screen.lines;
        let Some(block) = last_block(lines, command, is_framed) else { return false };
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

fn has_word(text: &str, word: &str) -> bool {
    let separates = |mark: Option<char>| mark.is_none_or(|mark| mark.is_whitespace() || "()`'\"?:,".contains(mark));
    text.match_indices(word)
        .any(|(at, _)| separates(text[..at].chars().next_back()) && separates(text[at + word.len()..].chars().next()))
}

fn closes(after: &str) -> bool {
    after.is_empty() || after.trim_start().starts_with(['?', '？', ')', '(', '[', '`', '\'', '"'])
}

fn is_framed(before: &str, after: &str) -> bool {
    closes(after) && is_frame(before) && is_frame(after)
}

fn reads_as<'a>(command: &str, rows: impl Iterator<Item = &'a str>) -> bool {
    let command = command.lines().map(unboxed).collect::<Vec<_>>().join("\n");
    rest_before(&command, &rows.collect::<Vec<_>>()) == Some(false)
}

/// The last lines that hold all of the command, with something before and after it that `fits`.
fn last_block(lines: &[Line], command: &str, fits: impl Fn(&str, &str) -> bool) -> Option<RangeInclusive<usize>> {
    let squashed = squash(command);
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
    whole.rmatch_indices(&squashed).filter(|_| !squashed.is_empty()).find_map(|(at, _)| {
        let ((first, start), (last, end)) = (places[at], places[at + squashed.len() - 1]);
        let (before, after) = (&lines[first].text[..start], &lines[last].text[end + 1..]);
        let is_set_off = before.is_empty() || before.ends_with([' ', ':', '：', '(', '`', '\'', '"']);
        let is_answered = after.contains(['?', '[']) && !lines[last].asks();
        let rows = (first..=last).map(|at| {
            let text = &lines[at].text;
            &text[if at == first { start } else { 0 }..if at == last { end + 1 } else { text.len() }]
        });
        (is_set_off && !is_answered && fits(before, after) && reads_as(command, rows)).then_some(first..=last)
    })
}
