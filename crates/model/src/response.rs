//! The one response type, and the choices through which a request says which responses it accepts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Remember, keyword::keywords};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Response {
    Approve {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        variant: Option<String>,
        /// Runs this in place of the command that was asked for.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        edited_command: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        remember: Option<Remember>,
    },
    Reject {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        variant: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        note: Option<String>,
    },
    RequestChanges {
        text: String,
    },
    /// One list of strings for each question: option labels or free text.
    Answer {
        answers: Vec<Vec<String>>,
    },
    HandBack,
}

keywords!(ResponseKind {
    Approve = "approve",
    Reject = "reject",
    RequestChanges = "request_changes",
    Answer = "answer",
    HandBack = "hand_back",
});

keywords!(
    /// What the person supplies with a choice.
    ChoiceInput { Note = "note", EditedCommand = "edited_command", Text = "text", Answers = "answers" }
);

/// A button, as data. Every surface draws its controls from these.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Choice {
    pub label: String,
    pub response: ResponseKind,
    pub variant: Option<String>,
    pub input: Option<ChoiceInput>,
    /// What follows from choosing it.
    pub consequence: Option<String>,
    /// It takes a second step on screen, whatever the request's risk.
    pub confirm: bool,
}

impl Response {
    pub fn approve() -> Self {
        Self::Approve { variant: None, edited_command: None, remember: None }
    }

    pub fn reject(note: Option<String>) -> Self {
        Self::Reject { variant: None, note }
    }

    pub fn kind(&self) -> ResponseKind {
        match self {
            Self::Approve { .. } => ResponseKind::Approve,
            Self::Reject { .. } => ResponseKind::Reject,
            Self::RequestChanges { .. } => ResponseKind::RequestChanges,
            Self::Answer { .. } => ResponseKind::Answer,
            Self::HandBack => ResponseKind::HandBack,
        }
    }

    pub fn variant(&self) -> Option<&str> {
        match self {
            Self::Approve { variant, .. } | Self::Reject { variant, .. } => variant.as_deref(),
            _ => None,
        }
    }

    pub fn edited_command(&self) -> Option<&str> {
        match self {
            Self::Approve { edited_command, .. } => edited_command.as_deref(),
            _ => None,
        }
    }

    pub fn input(&self) -> Option<ChoiceInput> {
        match self {
            Self::Approve { edited_command: Some(_), .. } => Some(ChoiceInput::EditedCommand),
            Self::Reject { note: Some(_), .. } => Some(ChoiceInput::Note),
            Self::RequestChanges { .. } => Some(ChoiceInput::Text),
            Self::Answer { .. } => Some(ChoiceInput::Answers),
            _ => None,
        }
    }

    /// The person's own words, if the response has any.
    pub fn words(&self) -> Option<String> {
        match self {
            Self::Approve { edited_command, .. } => edited_command.clone(),
            Self::Reject { note, .. } => note.clone(),
            Self::RequestChanges { text } => Some(text.clone()),
            Self::Answer { answers } => Some(answers.iter().map(|one| one.join(", ")).collect::<Vec<_>>().join("; ")),
            Self::HandBack => None,
        }
    }
}

impl Choice {
    pub fn new(response: ResponseKind, label: &str) -> Self {
        let input = match response {
            ResponseKind::RequestChanges => Some(ChoiceInput::Text),
            ResponseKind::Answer => Some(ChoiceInput::Answers),
            _ => None,
        };
        Self { label: label.to_owned(), response, variant: None, input, consequence: None, confirm: false }
    }

    pub fn variant(self, variant: &str) -> Self {
        Self { variant: Some(variant.to_owned()), ..self }
    }

    pub fn taking(self, input: ChoiceInput) -> Self {
        Self { input: Some(input), ..self }
    }

    pub fn consequence(self, consequence: &str) -> Self {
        Self { consequence: Some(consequence.to_owned()), ..self }
    }

    pub fn confirmed(self) -> Self {
        Self { confirm: true, ..self }
    }

    pub fn accepts(&self, response: &Response) -> bool {
        self.response == response.kind()
            && self.variant.as_deref() == response.variant()
            && self.input == response.input()
    }
}
