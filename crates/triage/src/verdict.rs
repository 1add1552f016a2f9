//! The verdict, and the findings that it is made from.

use sayso_model::{Reason, Risk, Span, text};

use crate::shell::Place;

/// More would not be read, and the riskiest come first.
const MAX_REASONS: usize = 24;
pub(crate) const PROJECT_WRITE: &str = "project-write";

/// Ordered from loose to strict, so that `max` is the stricter of two.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Layer {
    /// Known to be safe: approve it.
    Safe,
    /// A grant, a repeat or the judge may settle it. Otherwise the person does.
    Undecided,
    /// Only the person may settle it.
    #[serde(rename = "ask")]
    MustAsk,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    pub layer: Layer,
    pub risk: Risk,
    /// Riskiest first, and never empty.
    pub reasons: Vec<Reason>,
}

/// One thing that triage noticed.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Finding {
    pub layer: Layer,
    pub risk: Risk,
    pub rule: String,
    pub text: String,
    pub detail: Option<String>,
    pub place: Option<Place>,
}

impl Finding {
    pub fn new(layer: Layer, rule: &str, text: impl Into<String>) -> Self {
        let risk = match layer {
            Layer::Safe => Risk::Low,
            Layer::Undecided => Risk::Medium,
            Layer::MustAsk => Risk::High,
        };
        Self { layer, risk, rule: rule.to_owned(), text: text.into(), detail: None, place: None }
    }

    pub fn safe(rule: &str, text: impl Into<String>) -> Self {
        Self::new(Layer::Safe, rule, text)
    }

    pub fn undecided(rule: &str, text: impl Into<String>) -> Self {
        Self::new(Layer::Undecided, rule, text)
    }

    pub fn ask(rule: &str, text: impl Into<String>) -> Self {
        Self::new(Layer::MustAsk, rule, text)
    }

    pub fn risk(self, risk: Risk) -> Self {
        Self { risk, ..self }
    }

    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }

    pub fn at(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }

    /// “Changes a in the project” adds nothing to “Creates a”.
    fn only_repeats(&self, other: &Self, command: &str) -> bool {
        let (Some(word), Some(call)) = (self.place, other.place) else { return false };
        let path = command.get(word.start..word.end).unwrap_or_default();
        self.rule == PROJECT_WRITE
            && other.layer == self.layer
            && (call.start < word.start && word.end <= call.end)
            && other.text.ends_with(&format!(" {path}."))
    }
}

/// The agent's own text, made fit to stand in a reason.
pub(crate) fn shown(text: &str) -> String {
    text::visible_line(&text::shorten(text, 80).replace(['\0', '\x01', '\x02', '\x03'], "…"))
}

impl Verdict {
    /// The verdict on both together.
    pub fn stricter(mut self, other: Self) -> Self {
        let new: Vec<Reason> = other.reasons.into_iter().filter(|reason| !self.reasons.contains(reason)).collect();
        self.reasons.extend(new);
        self.reasons.sort_by_key(|reason| std::cmp::Reverse(reason.risk));
        self.reasons.truncate(MAX_REASONS);
        Self { layer: self.layer.max(other.layer), risk: self.risk.max(other.risk), reasons: self.reasons }
    }

    /// The strictest finding wins. `command` is the text that their places refer to.
    pub(crate) fn of(mut findings: Vec<Finding>, command: &str) -> Self {
        findings.sort_by_key(|finding| std::cmp::Reverse((finding.risk, finding.layer)));
        let layer = findings.iter().map(|finding| finding.layer).max().unwrap_or(Layer::MustAsk);
        let risk = findings.first().map_or(Risk::High, |finding| finding.risk);
        let mut kept: Vec<&Finding> = Vec::new();
        for finding in &findings {
            // “Prints text” says nothing beside a graver reason for the same words.
            let is_covered = |graver: &&Finding| {
                (graver.place == finding.place && (graver.rule == finding.rule || finding.layer == Layer::Safe))
                    || finding.only_repeats(graver, command)
            };
            if kept.len() < MAX_REASONS && !kept.iter().any(is_covered) {
                kept.push(finding);
            }
        }
        let code_points = |byte: usize| command.get(..byte).unwrap_or(command).chars().count() as u32;
        let reasons = kept.into_iter().map(|finding| Reason {
            rule: finding.rule.clone(),
            risk: finding.risk,
            text: finding.text.clone(),
            detail: finding.detail.clone(),
            span: finding.place.map(|place| Span { start: code_points(place.start), end: code_points(place.end) }),
        });
        Self { layer, risk, reasons: reasons.collect() }
    }
}
