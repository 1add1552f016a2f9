//! A notification's buttons.
//!
//! Invariant: a button answers only with one of the request's own choices, and approves only what the banner shows
//! whole and what is not high risk. Otherwise it opens the request.

use sayso_model::{
    Choice, Kind, RequestBody, RequestRow, Response, ResponseKind, Risk, Subject, SubjectKind, redaction::redact, text,
};

use crate::language::{from_core, say};

const LONGEST_LABEL: usize = 20;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Button {
    Allow,
    /// Stands in for `Allow` where the person must see the whole request first.
    Confirm,
    Deny,
    /// The two sides of a confirmation, under the labels of its choices.
    Yes(String),
    No(String),
    Answer,
    Terminal,
    Logs,
    Resume,
}

impl Button {
    pub fn id(&self) -> &'static str {
        match self {
            Self::Allow | Self::Yes(_) => "allow",
            Self::Confirm => "confirm",
            Self::Deny | Self::No(_) => "deny",
            Self::Answer => "answer",
            Self::Terminal => "terminal",
            Self::Logs => "logs",
            Self::Resume => "resume",
        }
    }

    pub fn label(&self) -> &str {
        match self {
            Self::Allow => say("Allow"),
            Self::Confirm => say("Allow…"),
            Self::Deny => say("Deny"),
            Self::Yes(label) | Self::No(label) => label,
            Self::Answer => say("Answer"),
            Self::Terminal => say("Terminal"),
            Self::Logs => say("Logs"),
            Self::Resume => say("Resume"),
        }
    }

    /// What a press answers.
    pub fn response(&self) -> Option<Response> {
        match self {
            Self::Allow | Self::Yes(_) => Some(Response::approve()),
            Self::Deny | Self::No(_) => Some(Response::reject(None)),
            Self::Confirm | Self::Answer | Self::Terminal | Self::Logs | Self::Resume => None,
        }
    }
}

/// A request's choices, as a notification must treat them.
pub fn choices_of(body: RequestBody) -> Vec<Choice> {
    // The question is somewhere in the terminal's text, which only the window shows.
    let is_unread =
        matches!(&body.subject, Subject::Questions { questions } if questions.iter().any(|one| one.context.is_some()));
    body.choices.into_iter().map(|choice| if is_unread { choice.confirmed() } else { choice }).collect()
}

/// At most three, which is what GNOME shows.
pub fn for_request(twins: &[(&RequestRow, Vec<Choice>)], is_cut: bool) -> Vec<Button> {
    let Some((row, _)) = twins.first() else { return Vec::new() };
    let mut buttons = answering(twins, is_cut);
    // Twins have several terminals. Where only a terminal can answer, the oldest one's comes first.
    let has_one_terminal = twins.len() == 1 || buttons.is_empty();
    let is_a_friends = row.machine.as_ref().is_some_and(|machine| machine.share.is_some());
    if has_one_terminal && !is_a_friends && row.session_key.is_some() && row.kind != Kind::Approval && !row.sample {
        buttons.push(Button::Terminal);
    }
    buttons
}

/// What all the twins accept, with the caution that the strictest of them needs.
fn answering(twins: &[(&RequestRow, Vec<Choice>)], is_cut: bool) -> Vec<Button> {
    let accepting = |response: Response| -> Option<Vec<&Choice>> {
        twins.iter().map(|(_, choices)| choices.iter().find(|choice| choice.accepts(&response))).collect()
    };
    let (approving, rejecting) = (accepting(Response::approve()), accepting(Response::reject(None)));
    let must_be_opened = is_cut
        || twins.iter().any(|(row, _)| row.risk == Some(Risk::High))
        || approving.iter().flatten().any(|choice| choice.confirm);
    let (row, choices) = &twins[0];
    let label = |choices: &[&Choice]| {
        text::visible_line(&text::shorten(&from_core(&redact(&choices[0].label).value), LONGEST_LABEL))
    };
    let direct = match (row.kind, &approving, &rejecting) {
        (Kind::UserAction, Some(yes), Some(no)) if row.subject_kind == SubjectKind::Questions && !must_be_opened => {
            vec![Button::Yes(label(yes)), Button::No(label(no))]
        }
        (Kind::UserAction, ..) => Vec::new(),
        _ => {
            let allow = approving.map(|_| if must_be_opened { Button::Confirm } else { Button::Allow });
            allow.into_iter().chain(rejecting.map(|_| Button::Deny)).collect()
        }
    };
    let window_can_answer = choices.iter().any(|choice| choice.response != ResponseKind::HandBack);
    if direct.is_empty() && window_can_answer { vec![Button::Answer] } else { direct }
}
