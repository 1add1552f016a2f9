//! How a request is known again on its pane. It is stored with the request, so it holds digests of the screen
//! rather than its text.

use sayso_inbox::fingerprint;
use sayso_model::{Error, ProcessId, Request, Result};
use serde::{Deserialize, Serialize};

use super::{dialog::Call, event::Event, screen::Screen};

const ENDING_LENGTH: usize = 600;
/// A question as short as “Do you want to proceed?” stands under every command.
const SHORTEST_TELLING_QUESTION: usize = 24;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Sought {
    /// The first process of the pane in which it was asked.
    pub pane: Option<ProcessId>,
    /// The pane showed it when the event came. A hook's event comes before its prompt.
    pub was_seen: bool,
    /// How the screen ends while it shows the request.
    endings: Vec<Ending>,
    /// The question's letters and digits, until a screen has been seen with it.
    question: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Ending {
    length: usize,
    digest: String,
}

impl Ending {
    fn of(screen: &Screen) -> Option<Self> {
        let content = screen.prompt();
        let length = content.chars().count().min(ENDING_LENGTH);
        (length > 0).then(|| Self { length, digest: digest_of_last(&content, length) })
    }

    fn ends(&self, screen: &Screen) -> bool {
        digest_of_last(&screen.content(), self.length) == self.digest
    }
}

fn digest_of_last(content: &str, length: usize) -> String {
    fingerprint([content.chars().rev().take(length).collect::<String>()])
}

fn letters(text: &str) -> String {
    text.chars().filter(|mark| mark.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Sought {
    /// `call` is what a permission request is about, and `now` what the pane shows.
    pub fn new(event: &Event, question: Option<&str>, call: Option<&Call>, now: Option<&Screen>) -> Self {
        let snapshot = event.snapshot.as_deref().map(Screen::of);
        // A snapshot that shows this very call adds nothing: its ending could be that of another one too.
        let telling = snapshot.filter(|snapshot| call.is_none_or(|call| call.is_only_mentioned_on(snapshot)));
        let is_telling = |question: &String| call.is_none() || question.len() >= SHORTEST_TELLING_QUESTION;
        let mut sought = Self {
            endings: telling.as_ref().and_then(Ending::of).into_iter().collect(),
            question: question.and_then(question_line).filter(is_telling),
            ..Self::default()
        };
        let Some(now) = now else { return sought };
        let start = event.snapshot_start.as_deref().map(|start| Screen::of(start).content());
        let goes_on_from_snapshot = start.is_some_and(|start| !start.is_empty() && now.content().contains(&start));
        if sought.is_asked_in_words(now) || (goes_on_from_snapshot && call.is_none()) {
            sought.endings.extend(Ending::of(now));
            sought.question = None;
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
            || self.endings.iter().any(|ending| ending.ends(screen))
            || self.is_asked_in_words(screen)
    }

    fn is_asked_in_words(&self, screen: &Screen) -> bool {
        let Some(question) = &self.question else { return false };
        let (mut above, mut last) = (String::new(), None);
        for (at, line) in screen.lines.iter().enumerate() {
            let own = letters(&line.text);
            above += &own;
            let mut hints = ["", "yn", "yesno"].into_iter().filter(|hint| hint.is_empty() || line.asks());
            if !own.is_empty()
                && hints.any(|hint| above.strip_suffix(hint).is_some_and(|text| text.ends_with(question)))
            {
                last = Some(at);
            }
        }
        last.is_some_and(|at| screen.only_waits_from(at + 1, |_| false))
    }
}

/// The letters of the last line that is neither an option nor CAM's advice on how to reply.
fn question_line(message: &str) -> Option<String> {
    let message = Screen::of(message);
    let lines = || message.lines.iter().filter(|line| !line.is_option() && !letters(&line.text).is_empty());
    let line = lines().rfind(|line| line.asks()).or_else(|| lines().rfind(|line| !line.text.starts_with("回复")))?;
    Some(letters(&line.text))
}
