//! What a notification says and offers.
//!
//! Invariant: every word that an agent chose has its secrets masked and its hidden characters spelled out.

use std::collections::BTreeSet;

use sayso_model::{
    CancelReason, Choice, Kind, Machine, Notice, NoticeKind, RequestRow, Risk, Session, State, SubjectKind,
    redaction::redact, text,
};
use serde::Serialize;

use crate::{
    button::{self, Button},
    language::{from_core, say, say_with, summary_from_core},
    opening::opening_of,
};

const NAME_LIMIT: usize = 40;
const TITLE_LIMIT: usize = 100;

/// Where the window opens. With neither a session nor a request, at the inbox.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Destination {
    pub session_key: Option<String>,
    pub request_id: Option<String>,
    /// With the session's logs showing.
    pub logs: bool,
    /// Why the person is here and not where they wanted to go.
    pub problem: Option<String>,
}

impl Destination {
    pub fn at(session_key: Option<String>, request_id: Option<String>) -> Self {
        Self { session_key, request_id, ..Self::default() }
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
    /// The session that Terminal and Resume go to.
    pub session_key: Option<String>,
}

/// In each constructor, `room` is how many columns of text the system's banner is sure to show.
impl Banner {
    /// For one request, or for the same one from several sessions. Each comes with its choices.
    pub fn request(twins: &[(&RequestRow, Vec<Choice>)], room: usize) -> Self {
        let Some((row, _)) = twins.first() else { return Self::default() };
        let whole = text::visible_line(&summary_from_core(row.subject_kind, &redact(&row.summary).value));
        let shown = fit(&whole, room);
        let is_cut = !row.summary_shows_all() || shown != whole;
        let buttons = button::for_request(twins, is_cut);
        let caution = if twins.iter().any(|(row, _)| row.risk == Some(Risk::High)) {
            Some(say("High risk"))
        } else {
            (is_cut && buttons.contains(&Button::Confirm)).then_some(say("Not shown in full"))
        };
        let asker = match &row.subagent {
            Some(subagent) => format!("{} ({})", name(&row.asker), name(subagent)),
            None => name(&row.asker),
        };
        let asked_by = match twins.len() {
            1 => row.session_title.clone(),
            count => Some(say_with("Asked {n} times; one answer for all", &[("n", &count.to_string())])),
        };
        Self {
            title: title(place(&row.machine, &row.project).as_deref(), &wish(row, &asker)),
            text: shown,
            context: joined([row.sample.then_some(say("Sample")), caution, asked_by.as_deref(), row.branch.as_deref()]),
            buttons,
            weight: Weight::Lasting,
            answers: twins.iter().map(|(row, _)| row.id.clone()).collect(),
            // The inbox shows twins as one row, where a session has only its own.
            destination: Destination::at(row.session_key.clone().filter(|_| twins.len() == 1), Some(row.id.clone())),
            session_key: row.session_key.clone(),
        }
    }

    /// For a service that can read what it carries: the project and the kind, and no Allow that answers.
    pub fn discreet(row: &RequestRow, choices: Vec<Choice>) -> Self {
        let kind = match row.kind {
            Kind::Permission => say("Permission request"),
            Kind::UserAction if row.subject_kind == SubjectKind::Plan => say("Plan"),
            Kind::UserAction => say("Question"),
            Kind::Approval => say("Approval"),
        };
        Self {
            title: title(row.project.as_deref(), kind),
            text: say("Open Sayso to read it.").to_owned(),
            buttons: button::for_request(&[(row, choices)], true),
            weight: Weight::Lasting,
            ..Self::default()
        }
    }

    /// Takes the place of a request's banner where that cannot be withdrawn.
    pub fn settled(row: &RequestRow, room: usize) -> Self {
        let fate = match (row.state, row.cancel_reason) {
            (State::Approved | State::Executed, _) if row.kind == Kind::Permission => say("Allowed"),
            (State::Approved | State::Executed, _) => say("Answered"),
            (State::Rejected, _) => say("Denied"),
            (_, Some(CancelReason::Expired)) => say("Expired"),
            (_, Some(CancelReason::AnsweredElsewhere)) => say("Answered in the terminal"),
            _ => say("No longer waiting"),
        };
        let text = line(&summary_from_core(row.subject_kind, &redact(&row.summary).value), room);
        Self {
            title: title(place(&row.machine, &row.project).as_deref(), fate),
            text,
            weight: Weight::Quiet,
            ..Self::default()
        }
    }

    pub fn test() -> Self {
        let text = say("This is how Sayso tells you that an agent needs you.").to_owned();
        Self { title: say("Notifications work").to_owned(), text, ..Self::default() }
    }

    pub fn as_reminder(&self) -> Self {
        Self { title: say_with("Still waiting: {title}", &[("title", &self.title)]), ..self.clone() }
    }

    pub fn finished(session: &Session, room: usize) -> Self {
        // Masked first, since a line that is skipped may be what marks the next one as a secret.
        let last_words = session.last_message.as_deref().and_then(|message| opening_of(&redact(message).value));
        Self {
            title: title(
                place(&session.machine, &session.project).as_deref(),
                &say_with("{agent} finished", &[("agent", &name(&session.agent_name))]),
            ),
            text: line(last_words.as_deref().unwrap_or(say("It is your turn.")), room),
            context: joined([session.title.as_deref(), session.branch.as_deref()]),
            buttons: Vec::from_iter((!session.sample && !session.unattended).then_some(Button::Terminal)),
            destination: Destination::at(Some(session.key.clone()), None),
            session_key: Some(session.key.clone()),
            ..Self::default()
        }
    }

    /// A notice's title may be an agent's own words, so it goes in the text and cannot pose as a request.
    pub fn notice(notice: &Notice, room: usize) -> Self {
        let source = name(notice.source.as_deref().unwrap_or("Sayso"));
        let of_its_session = |buttons: Vec<Button>| if notice.session_key.is_some() { buttons } else { Vec::new() };
        // A message is all its sender's, and the body of a crash or an approval quotes the agent.
        let worded = |words: &str, is_the_cores: bool| if is_the_cores { told(words) } else { words.to_owned() };
        let headline = worded(&notice.title, notice.kind != NoticeKind::Message);
        let quotes = matches!(notice.kind, NoticeKind::Message | NoticeKind::Crashed | NoticeKind::Approved);
        let is_a_death = notice.kind == NoticeKind::Crashed && notice.title == sayso_model::DEATH_TITLE;
        let body = notice.body.as_deref().map(|body| worded(body, !quotes || is_a_death));
        let plain = Self {
            title: title(
                place(&notice.machine, &notice.project).as_deref(),
                &say_with("{source}: notice", &[("source", &source)]),
            ),
            text: line(&headline, room),
            context: body.as_deref().map(|body| line(body, room)).unwrap_or_default(),
            destination: Destination::at(notice.session_key.clone(), notice.request_id.clone()),
            session_key: notice.session_key.clone(),
            ..Self::default()
        };
        match notice.kind {
            NoticeKind::Approved | NoticeKind::Shared => Self { weight: Weight::Quiet, ..plain },
            NoticeKind::Room => Self { destination: Destination::default(), ..plain },
            NoticeKind::Crashed => {
                let reason = body.as_ref().map_or(headline.clone(), |body| format!("{headline}: {body}"));
                Self {
                    title: title(
                        place(&notice.machine, &notice.project).as_deref(),
                        &say_with("{source} failed", &[("source", &source)]),
                    ),
                    text: line(&reason, room),
                    context: last_lines(notice.output.as_deref().unwrap_or_default(), room),
                    buttons: of_its_session(vec![Button::Logs, Button::Resume]),
                    weight: Weight::Lasting,
                    ..plain
                }
            }
            _ => Self { buttons: of_its_session(vec![Button::Terminal]), ..plain },
        }
    }

    /// Follows a press that did only a part of what it promised.
    pub fn press_half_done(pressed: &Self, place: &str, rest: &str, room: usize) -> Self {
        Self {
            title: line(&say_with("It is in {place}", &[("place", &told(place))]), TITLE_LIMIT),
            text: line(&told(rest), room),
            destination: pressed.destination.clone(),
            ..Self::default()
        }
    }

    /// Follows a press on `pressed` that decided nothing.
    pub fn press_lost(pressed: &Self, button: &Button, why: &str, room: usize) -> Self {
        Self {
            title: say_with("Your {button} did not apply", &[("button", button.label())]),
            text: line(&told(why), room),
            context: pressed.text.clone(),
            destination: pressed.destination.clone(),
            ..Self::default()
        }
    }

    /// Stands for the rest of a burst: for each thing, its project and whether it is a request.
    pub fn summary(folded: &[(Option<&str>, bool)], room: usize) -> Self {
        let requests = folded.iter().filter(|(_, is_request)| *is_request).count();
        let counts = [
            (requests, "1 more request", "{n} more requests"),
            (folded.len() - requests, "1 more update", "{n} more updates"),
        ]
        .into_iter()
        .filter(|(count, ..)| *count > 0)
        .map(|(count, one, many)| say_with(if count == 1 { one } else { many }, &[("n", &count.to_string())]));
        let projects: BTreeSet<&str> = folded.iter().filter_map(|(project, _)| *project).collect();
        Self {
            title: say("More is waiting in Sayso").to_owned(),
            text: counts.collect::<Vec<_>>().join(", "),
            context: line(&Vec::from_iter(projects).join(", "), room),
            weight: if requests > 0 { Weight::Lasting } else { Weight::Passing },
            ..Self::default()
        }
    }
}

fn wish(row: &RequestRow, asker: &str) -> String {
    let wish = match row.subject_kind {
        SubjectKind::Command => "{asker} wants to run a command",
        SubjectKind::Edit => "{asker} wants to edit a file",
        SubjectKind::Read => "{asker} wants to read a file",
        SubjectKind::Web => "{asker} wants to use the web",
        SubjectKind::Mcp | SubjectKind::Tool => "{asker} wants to use a tool",
        SubjectKind::Questions if row.question_count > 1 => "{asker} has {n} questions",
        SubjectKind::Questions => "{asker} has a question",
        SubjectKind::Plan => "{asker} has a plan",
        SubjectKind::Action => "{asker} needs your approval",
    };
    say_with(wish, &[("asker", asker), ("n", &row.question_count.to_string())])
}

/// The core's words. Secrets are masked first, while the text around them is as the masking expects.
fn told(words: &str) -> String {
    from_core(&redact(words).value)
}

/// A machine's name comes first, so that no project of a friend's can pass for one's own.
fn place(machine: &Option<Machine>, project: &Option<String>) -> Option<String> {
    let machine = machine.as_ref().map(|machine| machine.name.clone());
    machine.into_iter().chain(project.clone()).reduce(|machine, project| format!("{machine} · {project}"))
}

fn title(project: Option<&str>, rest: &str) -> String {
    fit(&project.map_or_else(|| rest.to_owned(), |project| format!("{} · {rest}", name(project))), TITLE_LIMIT)
}

fn joined<'a>(parts: impl IntoIterator<Item = Option<&'a str>>) -> String {
    parts.into_iter().flatten().map(name).collect::<Vec<_>>().join(" · ")
}

/// As many whole lines from the end as fit, and at least the start of the last.
fn last_lines(output: &str, room: usize) -> String {
    let mut lines = output.lines().rev().map(str::trim).filter(|line| !line.is_empty());
    let mut kept = lines.next().unwrap_or_default().to_owned();
    for earlier in lines {
        let longer = format!("{earlier}\n{kept}");
        let whole = text::visible_line(&longer);
        if fit(&whole, room) != whole {
            break;
        }
        kept = longer;
    }
    line(&kept, room)
}

fn name(words: &str) -> String {
    line(words, NAME_LIMIT)
}

fn line(words: &str, room: usize) -> String {
    fit(&text::visible_line(&text::shorten(&redact(words).value, room + 1)), room)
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
