//! A room's two closes, in plain words. A close may hold any text.

use sayso_model::{RoomRole, RoomRow};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::wall::figures_in;

#[derive(Default, Serialize, TS)]
#[ts(rename = "RoomClose")]
pub struct Close {
    /// `agreement`, `no_agreement` or `partial`. Null if the close is only text.
    pub outcome: Option<String>,
    pub summary: String,
    /// Each term with its value.
    pub terms: Vec<(String, String)>,
    /// Each item with its reason.
    pub unresolved: Vec<(String, String)>,
    /// Each step with `host`, `guest`, `both` or nothing.
    pub next_steps: Vec<(String, String)>,
}

impl Close {
    pub fn of(rows: &[RoomRow], role: RoomRole) -> Option<Self> {
        RoomRow::close_of(rows, role).map(|row| Self::read(&row.text))
    }

    fn read(text: &str) -> Self {
        let draft = serde_json::from_str::<Value>(text).unwrap_or_default();
        let Some(outcome) =
            draft["outcome"].as_str().filter(|word| ["agreement", "no_agreement", "partial"].contains(word))
        else {
            return Self { summary: text.to_owned(), ..Self::default() };
        };
        let words = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let pairs = |list: &str, first: &str, second: &str| {
            let pair = |item: &Value| (words(item.get(first).unwrap_or(item)), words(&item[second]));
            draft[list].as_array().into_iter().flatten().map(pair).filter(|(first, _)| !first.is_empty()).collect()
        };
        Self {
            outcome: Some(outcome.to_owned()),
            summary: words(&draft["owner_summary"]),
            terms: pairs("agreed_terms", "term", "value"),
            unresolved: pairs("unresolved_items", "item", "reason"),
            next_steps: pairs("next_steps", "step", "owner"),
        }
    }

    /// A sentence for each way in which the other side's differs.
    pub fn differences(&self, theirs: &Self) -> Vec<String> {
        if theirs.outcome.is_none() {
            return vec!["The other side closed with plain text, so the two cannot be compared.".to_owned()];
        }
        let outcome = (self.outcome != theirs.outcome).then(|| "The two sides report different outcomes.".to_owned());
        let plain =
            |words: &str| words.chars().filter(|letter| letter.is_alphanumeric()).collect::<String>().to_lowercase();
        let terms = self.terms.iter().filter_map(|(term, ours)| {
            let (_, value) = theirs.terms.iter().find(|(other, _)| plain(other) == plain(term))?;
            let (our_figures, their_figures) = (figures_in(ours), figures_in(value));
            // Each side words its own, and one may say more than the other.
            let agrees = match our_figures.is_empty() || their_figures.is_empty() {
                true => plain(ours).contains(&plain(value)) || plain(value).contains(&plain(ours)),
                false => our_figures.is_subset(&their_figures) || their_figures.is_subset(&our_figures),
            };
            (!agrees).then(|| format!("For “{term}”, your side has “{ours}” and theirs has “{value}”."))
        });
        outcome.into_iter().chain(terms).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn closes_differ_in_their_outcome_or_in_a_term_and_not_in_wording() {
        let close = |outcome, term, value| {
            Close::read(&json!({ "outcome": outcome, "agreed_terms": [{ "term": term, "value": value }] }).to_string())
        };
        let ours = close("agreement", "price", "EUR 940 for 500");
        let count = |theirs| ours.differences(&theirs).len();
        assert_eq!(count(close("agreement", "Price", "940.00 euros")), 0);
        assert_eq!(count(close("agreement", "price", "EUR 990 for 500")), 1);
        assert_eq!(count(close("no_agreement", "price", "open")), 2);
        assert_eq!(count(Close::read("Bye")), 1);
    }
}
