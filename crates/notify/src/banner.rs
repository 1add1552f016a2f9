//! What a notification says and offers.
//!
//! Invariant: Allow answers only what the banner shows whole and what is not high risk. Otherwise the button opens
//! the request. Every word that an agent chose has its hidden characters spelled out.

use std::collections::BTreeSet;

use sayso_model::{Choice, Kind, Notice, NoticeKind, RequestRow, Response, Risk, Session, SubjectKind, text};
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

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Weight {
    /// Of low urgency, and without a sound.
    Quiet,
    #[default]
    Passing,
    /// Someone waits for the answer, so the banner should not time out.
    Lasting,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Banner {
    pub title: String,
    /// What is asked or told. It comes before `context`, which a small banner may lose.
    pub text: String,
    pub context: String,
    pub buttons: Vec<Button>,
    pub weight: Weight,
    /// The ids of the requests that Allow and Deny answer.
    pub answers: Vec<String>,
    pub destination: Destination,
}

/// In each constructor, `room` is how many columns of text the system's banner is sure to show.
impl Banner {
    /// For one request, or for the same one from several sessions. Each comes with its choices.
    pub fn request(twins: &[(&RequestRow, Vec<Choice>)], room: usize) -> Self {
        let Some((row, _)) = twins.first() else { return Self::default() };
        let whole = text::visible_line(&row.summary);
        let shown = fit(&whole, room);
        let is_cut = row.summary_is_cut || shown != whole;
        let buttons = buttons(twins, is_cut);
        let caution = if twins.iter().any(|(row, _)| row.risk == Some(Risk::High)) {
            Some("High risk")
        } else {
            (is_cut && buttons.contains(&Button::Confirm)).then_some("Not shown in full")
        };
        let asker = match &row.subagent {
            Some(subagent) => format!("{} ({})", name(&row.asker), name(subagent)),
            None => name(&row.asker),
        };
        let asked_by = match twins.len() {
            1 => row.session_title.clone(),
            count => Some(format!("Asked {count} times; one answer for all")),
        };
        Self {
            title: title(row.project.as_deref(), &format!("{asker} {}", wish(row))),
            text: shown,
            context: joined([row.sample.then_some("Sample"), caution, asked_by.as_deref(), row.branch.as_deref()]),
            buttons,
            weight: Weight::Lasting,
            answers: twins.iter().map(|(row, _)| row.id.clone()).collect(),
            destination: Destination {
                // The inbox shows twins as one row, where a session has only its own.
                session_key: row.session_key.clone().filter(|_| twins.len() == 1),
                request_id: Some(row.id.clone()),
            },
        }
    }

    pub fn as_reminder(&self) -> Self {
        Self { title: format!("Still waiting: {}", self.title), ..self.clone() }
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
            weight: if notice.kind == NoticeKind::Approved { Weight::Quiet } else { Weight::Passing },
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

    /// Stands for the rest of a burst: for each thing, its project and whether it is a request.
    pub fn summary(folded: &[(Option<&str>, bool)], room: usize) -> Self {
        let requests = folded.iter().filter(|(_, is_request)| *is_request).count();
        let counts = [(requests, "request"), (folded.len() - requests, "update")]
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, noun)| format!("{count} more {noun}{}", if count == 1 { "" } else { "s" }));
        let projects: BTreeSet<&str> = folded.iter().filter_map(|(project, _)| *project).collect();
        Self {
            title: "More is waiting in Sayso".to_owned(),
            text: counts.collect::<Vec<_>>().join(", "),
            context: line(&Vec::from_iter(projects).join(", "), room),
            weight: if requests > 0 { Weight::Lasting } else { Weight::Passing },
            ..Self::default()
        }
    }
}

/// What all the twins accept, with the caution that the strictest of them needs.
fn buttons(twins: &[(&RequestRow, Vec<Choice>)], is_cut: bool) -> Vec<Button> {
    if twins.iter().any(|(row, _)| row.kind == Kind::UserAction) {
        return vec![Button::Answer];
    }
    let accepting = |response: Response| -> Option<Vec<&Choice>> {
        twins.iter().map(|(_, choices)| choices.iter().find(|choice| choice.accepts(&response))).collect()
    };
    let is_high_risk = twins.iter().any(|(row, _)| row.risk == Some(Risk::High));
    let allow = accepting(Response::approve()).map(|choices| {
        if is_cut || is_high_risk || choices.iter().any(|choice| choice.confirm) {
            Button::Confirm
        } else {
            Button::Allow
        }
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
