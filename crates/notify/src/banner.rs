//! What a notification says and offers.
//!
//! Invariant: Allow answers only what the banner shows whole and what is not high risk. Otherwise the button opens
//! the request. Every word that an agent chose has its hidden characters spelled out.

use sayso_model::{Choice, Kind, Notice, RequestRow, Response, Risk, Session, SubjectKind, text};
use serde::Serialize;

const NAME_LIMIT: usize = 40;
const TITLE_LIMIT: usize = 100;

/// Where the window opens. With neither field, at the inbox.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Destination {
    pub session_key: Option<String>,
    pub request_id: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Button {
    Allow,
    /// Stands in for `Allow` where the person must see the whole request first.
    Confirm,
    Deny,
    Answer,
}

impl Button {
    pub fn id(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Confirm => "confirm",
            Self::Deny => "deny",
            Self::Answer => "answer",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Allow => "Allow",
            Self::Confirm => "Allow…",
            Self::Deny => "Deny",
            Self::Answer => "Answer",
        }
    }

    /// What a press answers. A button without a response opens the window.
    pub fn response(self) -> Option<Response> {
        match self {
            Self::Allow => Some(Response::approve()),
            Self::Deny => Some(Response::reject(None)),
            Self::Confirm | Self::Answer => None,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Banner {
    pub title: String,
    /// What is asked or told. It comes before `context`, which a small banner may lose.
    pub text: String,
    pub context: String,
    pub buttons: Vec<Button>,
    /// Someone waits for the answer, so the banner should not time out.
    pub stays: bool,
    pub destination: Destination,
}

/// In each constructor, `room` is how many columns of text the system's banner is sure to show.
impl Banner {
    pub fn request(row: &RequestRow, choices: &[Choice], room: usize) -> Self {
        let whole = text::visible_line(&row.summary);
        let shown = fit(&whole, room);
        let is_cut = row.summary_is_cut || shown != whole;
        let buttons = buttons(row, choices, is_cut);
        let caution = match row.risk {
            Some(Risk::High) => Some("High risk"),
            _ if is_cut && buttons.contains(&Button::Confirm) => Some("Not shown in full"),
            _ => None,
        };
        let asker = match &row.subagent {
            Some(subagent) => format!("{} ({})", name(&row.asker), name(subagent)),
            None => name(&row.asker),
        };
        Self {
            title: title(row.project.as_deref(), &format!("{asker} {}", wish(row))),
            text: shown,
            context: joined([
                row.sample.then_some("Sample"),
                caution,
                row.session_title.as_deref(),
                row.branch.as_deref(),
            ]),
            buttons,
            stays: true,
            destination: Destination { session_key: row.session_key.clone(), request_id: Some(row.id.clone()) },
        }
    }

    pub fn finished(session: &Session, room: usize) -> Self {
        let last_words = session.last_message.as_deref().and_then(text::first_line);
        Self {
            title: title(session.project.as_deref(), &format!("{} finished", name(&session.agent_name))),
            text: line(last_words.unwrap_or("It is your turn."), room),
            context: joined([session.title.as_deref(), session.branch.as_deref()]),
            destination: Destination { session_key: Some(session.key.clone()), request_id: None },
            ..Self::default()
        }
    }

    /// A notice's title may be an agent's own words, so it goes in the text and cannot pose as a request.
    pub fn notice(notice: &Notice, room: usize) -> Self {
        let source = name(notice.source.as_deref().unwrap_or("Sayso"));
        Self {
            title: title(notice.project.as_deref(), &format!("{source}: notice")),
            text: line(&notice.title, room),
            context: notice.body.as_deref().map(|body| line(body, room)).unwrap_or_default(),
            destination: Destination { session_key: notice.session_key.clone(), request_id: notice.request_id.clone() },
            ..Self::default()
        }
    }

    /// Follows a press on `pressed` that decided nothing.
    pub fn press_lost(pressed: &Self, button: Button, why: &str, room: usize) -> Self {
        Self {
            title: format!("Your {} did not apply", button.label()),
            text: line(why, room),
            context: pressed.text.clone(),
            destination: pressed.destination.clone(),
            ..Self::default()
        }
    }

    pub fn overflow() -> Self {
        Self {
            title: "More is waiting in Sayso".to_owned(),
            text: "Open the inbox to see all of it.".to_owned(),
            ..Self::default()
        }
    }
}

fn buttons(row: &RequestRow, choices: &[Choice], is_cut: bool) -> Vec<Button> {
    if row.kind == Kind::UserAction {
        return vec![Button::Answer];
    }
    let accepting = |response: Response| choices.iter().find(|choice| choice.accepts(&response));
    let allow = accepting(Response::approve()).map(|choice| {
        if is_cut || choice.confirm || row.risk == Some(Risk::High) { Button::Confirm } else { Button::Allow }
    });
    let deny = accepting(Response::reject(None)).map(|_| Button::Deny);
    allow.into_iter().chain(deny).collect()
}

fn wish(row: &RequestRow) -> String {
    let wish = match row.subject_kind {
        SubjectKind::Command => "wants to run a command",
        SubjectKind::Edit => "wants to edit a file",
        SubjectKind::Read => "wants to read a file",
        SubjectKind::Web => "wants to use the web",
        SubjectKind::Mcp | SubjectKind::Tool => "wants to use a tool",
        SubjectKind::Questions if row.question_count > 1 => return format!("has {} questions", row.question_count),
        SubjectKind::Questions => "has a question",
        SubjectKind::Plan => "has a plan",
        SubjectKind::Action => "needs your approval",
    };
    wish.to_owned()
}

fn title(project: Option<&str>, rest: &str) -> String {
    fit(&project.map_or_else(|| rest.to_owned(), |project| format!("{} · {rest}", name(project))), TITLE_LIMIT)
}

fn joined<'a>(parts: impl IntoIterator<Item = Option<&'a str>>) -> String {
    parts.into_iter().flatten().map(name).collect::<Vec<_>>().join(" · ")
}

fn name(words: &str) -> String {
    line(words, NAME_LIMIT)
}

fn line(words: &str, room: usize) -> String {
    fit(&text::visible_line(&text::shorten(words, room + 1)), room)
}

/// Cuts to `room` columns. Whatever is not ASCII counts as two, which errs towards opening the window.
fn fit(shown: &str, room: usize) -> String {
    let mut used = 0;
    let fitting = shown.chars().take_while(|character| {
        used += if character.is_ascii() { 1 } else { 2 };
        used <= room
    });
    text::shorten(shown, fitting.count())
}
