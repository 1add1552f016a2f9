//! What a request's dialog looks like, and whether the one on screen is it.

use sayso_model::Question;
use serde::{Deserialize, Serialize};

use super::dialog::{Dialog, bare};
use crate::wrapped::rest_before;

/// A dialog cuts a long question at its end, so the start has to do.
const OPENING_CHARACTERS: usize = 60;
const HINT_CHARACTERS: usize = 12;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Look {
    Command { command: String },
    Edit { name: String, diff: String },
    Mcp { server: String, tool: String },
    Info { prompt: String },
    Questions { questions: Vec<QuestionLook> },
    Plan { approval: QuestionLook },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct QuestionLook {
    opening: String,
    pub(super) labels: Vec<String>,
    pub(super) multiple: bool,
    /// What its text field shows while that is empty.
    hint: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Likeness {
    Different,
    /// All that is shown agrees, and the dialog hides the rest.
    Cut,
    Same,
}

impl Look {
    pub(super) fn is_permission(&self) -> bool {
        !matches!(self, Self::Questions { .. } | Self::Plan { .. })
    }

    pub fn compare(&self, dialog: &Dialog) -> Likeness {
        if self.is_permission() && dialog.entry(1) != Some("Allow once") {
            return Likeness::Different;
        }
        let (title, code) = (dialog.title(), dialog.code());
        let same_if = |holds| if holds { Likeness::Same } else { Likeness::Different };
        match self {
            Self::Command { command }
                if (title.starts_with("? Shell") || dialog.has_lost_its_top())
                    && dialog.says("Allow execution of [Shell]") =>
            {
                whole_or_cut(&code, |rows| rest_before(command, rows))
            }
            Self::Edit { name, diff } if title.starts_with("? ") && dialog.says("Apply this change") => {
                let is_named = title.contains(name.as_str()) || title.contains('…') || title.contains("...");
                if is_named { whole_or_cut(&code, |rows| diff_before(diff, rows)) } else { Likeness::Different }
            }
            Self::Mcp { server, tool } if title.starts_with("Action Required") => {
                same_if(dialog.says(&format!("Allow execution of MCP tool {tool} from server {server} 1. Allow once")))
            }
            Self::Info { prompt } if title.starts_with("Action Required") && dialog.says("Do you want to proceed") => {
                let is_cut = dialog.rows.iter().any(|row| marks_hidden_lines(row));
                match prose(prompt).filter(|line| !dialog.says(line)).last() {
                    None => Likeness::Same,
                    missing if is_cut && missing != prose(prompt).last() => Likeness::Cut,
                    Some(_) => Likeness::Different,
                }
            }
            Self::Questions { questions } if title.starts_with("Answer Questions") => {
                same_if(questions.iter().any(|question| question.is_in(dialog)))
            }
            Self::Plan { approval } if title.starts_with("Ready to start") => same_if(approval.is_in(dialog)),
            _ => Likeness::Different,
        }
    }
}

impl QuestionLook {
    pub(super) fn of(question: &Question, placeholder: Option<String>) -> Self {
        let usual = if question.options.is_empty() { "Enter your response" } else { "Enter a custom value" };
        Self {
            opening: opening(&question.text),
            labels: question.options.iter().map(|option| option.label.clone()).collect(),
            multiple: question.multiple,
            hint: placeholder.unwrap_or_else(|| usual.to_owned()),
        }
    }

    pub(super) fn of_plan(markdown: &str) -> Self {
        let labels = ["Yes, automatically accept edits", "Yes, manually accept edits"].map(str::to_owned).into();
        Self { opening: opening(markdown), labels, multiple: false, hint: "Type your feedback".to_owned() }
    }

    pub(super) fn is_in(&self, dialog: &Dialog) -> bool {
        dialog.says(&self.opening)
    }

    /// Nobody has begun to answer it, so the keys will do what they are meant to.
    pub(super) fn is_untouched_in(&self, dialog: &Dialog) -> bool {
        let Some(first) = self.labels.first() else { return self.is_in(dialog) && self.has_empty_field(dialog) };
        let is_ticked = |number| dialog.entry(number).is_some_and(|entry| entry.starts_with("[x]"));
        self.is_in(dialog)
            && dialog.has_cursor_on(1)
            && dialog.entry(1).is_some_and(|entry| bare(first).starts_with(&bare(entry)))
            && !(self.multiple && (1..=self.text_entry()).any(is_ticked))
    }

    pub(super) fn has_empty_field(&self, dialog: &Dialog) -> bool {
        let field = match self.labels.len() {
            0 => dialog.rows.iter().rev().find_map(|row| row.strip_prefix('>')),
            _ => dialog.entry(self.text_entry()).map(|entry| entry.trim_start_matches("[x]")),
        };
        let hint: String = bare(self.hint.lines().next().unwrap_or_default()).chars().take(HINT_CHARACTERS).collect();
        field.is_some_and(|field| bare(field).starts_with(&hint) && bare(&self.hint).starts_with(&bare(field)))
    }

    /// The number of the entry that takes free text. Where several may be chosen, "All of the above" comes before it.
    pub(super) fn text_entry(&self) -> usize {
        self.labels.len() + usize::from(self.multiple && self.labels.len() > 1) + 1
    }
}

/// `unshown` says whether something comes before these rows, if they are the end of what is expected.
fn whole_or_cut(rows: &[&str], unshown: impl Fn(&[&str]) -> Option<bool>) -> Likeness {
    if unshown(rows) == Some(false) {
        return Likeness::Same;
    }
    let marks = rows.iter().take_while(|row| marks_hidden_lines(row)).count();
    let is_cut = marks > 0 && marks < rows.len() && unshown(&rows[marks..]).is_some();
    if is_cut { Likeness::Cut } else { Likeness::Different }
}

fn marks_hidden_lines(row: &str) -> bool {
    row.starts_with("... ") && row.contains(" hidden")
}

/// A row starts with a line number and a sign, unless it continues the one above.
fn diff_before(diff: &str, rows: &[&str]) -> Option<bool> {
    let hunks = diff.lines().skip_while(|line| !line.starts_with("@@"));
    let lines = hunks.filter_map(|line| line.strip_prefix([' ', '+', '-']));
    let expected: String = lines.flat_map(str::split_whitespace).collect();
    let is_gutter = |character: char| character.is_ascii_digit() || matches!(character, '+' | '-' | '═');

    let mut rest = expected.as_str();
    for row in rows.iter().rev() {
        let row: String = row.split_whitespace().collect();
        let content = row.trim_start_matches(is_gutter);
        if !content.is_empty() {
            rest = rest.strip_suffix(content).or_else(|| rest.trim_end_matches(is_gutter).strip_suffix(content))?;
        }
    }
    Some(!rest.trim_end_matches(is_gutter).is_empty())
}

/// The lines of Markdown that are shown with the words that they have.
fn prose(markdown: &str) -> impl Iterator<Item = &str> {
    markdown.lines().map(str::trim).filter(|line| !line.starts_with("```") && line.chars().any(char::is_alphanumeric))
}

fn opening(markdown: &str) -> String {
    bare(prose(markdown).next().unwrap_or_default()).chars().take(OPENING_CHARACTERS).collect()
}
