//! How a request is known again on its pane. It is stored with the request, so it holds digests of the screen
//! rather than its text.
//!
//! Invariant: a question alone is not enough where something else could stand above it.

use std::ops::Range;

use sayso_model::{Error, ProcessId, Request, Result};
use serde::{Deserialize, Serialize};

use super::{
    dialog::Call,
    event::Event,
    frame::{is_frame, is_vague},
    passage::{Mark, Passage},
    screen::{Divider, Screen, YES_OR_NO},
};

/// So much of a screen tells it from another, wherever it begins.
const TELLING_LENGTH: usize = 600;
const TELLING_LINES: usize = 20;
const LONGEST_ENDING: usize = 20_000;
/// A shorter question does not stand in for a call that the pane does not show.
const SHORTEST_TELLING_QUESTION: usize = 24;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Sought {
    /// The first process of the pane in which it was asked.
    pub pane: Option<ProcessId>,
    /// The pane showed it when the event came. A hook's event comes before its prompt.
    pub was_seen: bool,
    /// How the screen ends while it shows the request.
    endings: Vec<Passage>,
    /// Until a screen has been seen with it.
    words: Option<Words>,
}

/// A question as CAM's message puts it.
#[derive(Serialize, Deserialize)]
struct Words {
    question: Passage,
    /// What the message and the snapshot have above it.
    above: Vec<Passage>,
    /// It says what it is about, and no snapshot says more.
    is_enough: bool,
}

impl Sought {
    /// `call` is what a permission request is about, and `now` what the pane shows.
    pub fn new(event: &Event, question: Option<&str>, call: Option<&Call>, now: Option<&Screen>) -> Self {
        let snapshot = event.snapshot.as_deref().map(Screen::of);
        // A snapshot that shows this very call adds nothing: its ending could be that of another one too.
        let telling = snapshot.as_ref().filter(|snapshot| call.is_none_or(|call| call.is_only_mentioned_on(snapshot)));
        let words = question.and_then(|question| Words::of(&Screen::of(question), snapshot.as_ref()));
        let mut sought = Self {
            endings: telling.and_then(ending).into_iter().collect(),
            words: words.filter(|words| call.is_none() || words.question.length >= SHORTEST_TELLING_QUESTION),
            ..Self::default()
        };
        let Some(now) = now else { return sought };
        let goes_on = |start: &str| call.is_none() && goes_on_from(&Screen::of(start), now, question);
        if sought.is_asked_in_words(now, call) || event.snapshot_start.as_deref().is_some_and(goes_on) {
            sought.endings.extend(ending(now));
            sought.words = None;
        }
        sought.was_seen = sought.is_on(now, call);
        sought
    }

    pub fn of(request: &Request) -> Result<Self> {
        let address = request.body.reply_to.as_ref().ok_or_else(|| Error::failed("The request has no address"))?;
        Ok(Self::deserialize(address)?)
    }

    pub fn is_on(&self, screen: &Screen, call: Option<&Call>) -> bool {
        call.is_some_and(|call| call.is_asked_on(screen))
            || self.endings.iter().any(|ending| ends(ending, screen, screen.lines.len()))
            || self.is_asked_in_words(screen, call)
    }

    fn is_asked_in_words(&self, screen: &Screen, call: Option<&Call>) -> bool {
        let Some(words) = &self.words else { return false };
        let Some((lines, has_them_alone)) = find(&words.question, screen) else { return false };
        let is_all = || {
            screen.lines[screen.prompt_start().min(lines.start)..lines.start].iter().all(|line| is_frame(&line.text))
        };
        let agrees_above = || is_all() || words.above.iter().any(|above| ends(above, screen, lines.start));
        screen.only_waits_from(lines.end, |_| false)
            && (words.is_enough || (has_them_alone && agrees_above()))
            && call.is_none_or(|call| !call.is_contradicted_by(screen))
    }
}

impl Words {
    /// The question is the last line that is neither an option nor CAM's advice on how to reply.
    fn of(message: &Screen, snapshot: Option<&Screen>) -> Option<Self> {
        let lines = || {
            let lines = message.lines.iter().enumerate();
            lines.filter(|(_, line)| !line.is_option() && line.text.contains(char::is_alphanumeric))
        };
        let asking = lines().rfind(|(_, line)| line.asks());
        let (at, line) = asking.or_else(|| lines().rfind(|(_, line)| !line.text.starts_with("回复")))?;
        let question = Passage::of(&loosely(0, &line.text))?;
        let in_snapshot = snapshot.and_then(|snapshot| Some((snapshot, find(&question, snapshot)?.0.start)));
        let above = in_snapshot.into_iter().chain([(message, at)]).filter_map(|(screen, at)| passage(screen, at));
        Some(Self { above: above.collect(), is_enough: snapshot.is_none() && !is_vague(&line.text), question })
    }
}

/// The last lines that end with the question, and whether they hold nothing but a frame before it.
fn find(question: &Passage, screen: &Screen) -> Option<(Range<usize>, bool)> {
    let marks: Vec<Mark> = screen.lines.iter().enumerate().flat_map(|(at, line)| loosely(at, &line.text)).collect();
    let ends_a_line = |end: &usize| marks.get(*end).is_none_or(|next| next.line != marks[end - 1].line);
    (1..=marks.len()).rev().filter(ends_a_line).take(10 * TELLING_LINES).find_map(|end| {
        let start = question.start_in(&marks[..end]).filter(|start| marks[*start].begins_a_word())?;
        let lines = marks[start].line..marks[end - 1].line + 1;
        let is_alone = begins_a_line(&marks, start) || is_frame(&screen.lines[lines.start].text);
        Some((lines, is_alone))
    })
}

/// A line without what CAM's model may write otherwise: case, quotes, a sentence's marks and the hint `[y/n]`.
fn loosely(line: usize, text: &str) -> Vec<Mark> {
    let text = text.to_lowercase().replace("**", "").replace(['`', '"', '\'', '“', '”', '‘', '’'], "");
    let text = text.trim_end_matches([':', '：', '>', '?', '？', ' ']);
    let text = YES_OR_NO.iter().find_map(|hint| text.strip_suffix(hint)).unwrap_or(text);
    let text = text.strip_suffix('.').filter(|rest| rest.ends_with(char::is_alphanumeric)).unwrap_or(text);
    let mut loose = String::new();
    for mark in text.trim_start_matches(['>', '#', '*', '-', ' ']).chars() {
        match mark {
            ',' | ':' | '?' | '!' => loose.push('\n'),
            _ if mark.is_ascii() || mark.is_whitespace() => loose.push(mark),
            // Chinese is written with spaces or without.
            _ if mark.is_alphanumeric() => loose.extend(['\n', mark, '\n']),
            _ => loose.push('\n'),
        }
    }
    Mark::all_in(line, &loose).collect()
}

fn begins_a_line(marks: &[Mark], at: usize) -> bool {
    at == 0 || marks[at - 1].line != marks[at].line
}

fn ending(screen: &Screen) -> Option<Passage> {
    passage(screen, screen.lines.len())
}

/// The prompt down to this line. Where nothing shows its start, the lines far above it may move.
fn passage(screen: &Screen, end: usize) -> Option<Passage> {
    let marks = screen.marks(screen.prompt_start().min(end)..end);
    let most = if screen.opening().is_some() { LONGEST_ENDING } else { TELLING_LENGTH };
    Passage::of(&marks[marks.len().saturating_sub(most)..])
}

/// Whether the lines before `end` end with the passage, and it is not just the end of something else.
fn ends(passage: &Passage, screen: &Screen, end: usize) -> bool {
    let marks = screen.marks(0..end);
    let Some(start) = passage.start_in(&marks) else { return false };
    let Some(first) = marks.get(start).map(|mark| mark.line) else { return false };
    if passage.length >= TELLING_LENGTH || end - first >= TELLING_LINES {
        return true;
    }
    let lines = &screen.lines;
    let left_out = &lines[screen.prompt_start().min(first)..first];
    let says_something =
        lines[first..end].iter().any(|line| !line.is_option() && !line.is_hint() && !is_vague(&line.text));
    let is_set_off = screen.opening().is_none()
        && (lines[first].above != Divider::None || left_out.last().is_none_or(|line| is_frame(&line.text)));
    begins_a_line(&marks, start)
        && (!screen.asks_vaguely()
            || left_out.iter().all(|line| is_frame(&line.text))
            || (says_something && is_set_off))
}

/// Whether the pane goes on from the start of a snapshot that was cut. It would also once it had moved on to
/// another prompt, so under a vague question, either the snapshot or the message must reach into this one.
fn goes_on_from(start: &Screen, now: &Screen, message: Option<&str>) -> bool {
    let (start, all) = (start.content(), now.content());
    let Some(at) = all.rfind(&start).filter(|_| !start.is_empty()) else { return false };
    let message = Screen::of(message.unwrap_or_default()).content();
    let mut unseen = at + start.len();
    let mut lines = now.lines.iter().enumerate().filter(|(_, line)| {
        let is_unseen = line.squashed.len() > unseen;
        unseen = unseen.saturating_sub(line.squashed.len());
        is_unseen
    });
    let asked = now.prompt_start()..now.question().unwrap_or_default();
    !now.asks_vaguely()
        || lines.all(|(at, line)| !asked.contains(&at) || is_frame(&line.text) || message.contains(&line.squashed))
}
