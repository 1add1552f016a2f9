//! What the other side should not learn from a text.

use std::{collections::BTreeSet, sync::LazyLock};

use regex_lite::Regex;
use sayso_model::redaction::redact;
use serde_json::Value;

use super::Finding;
use crate::record::Mandate;

pub const PRIVATE_FIGURE: &str = "private_figure";
/// A shorter one may well be a phrase of the negotiation itself.
const SHORTEST_TELLING_MANDATE: usize = 12;
/// Their digits are not figures, unless they hold a phrase.
const BOOKKEEPING: [&str; 3] = ["provenance", "ts", "question_id"];

fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns are constants, and the tests compile them")
}

static FIGURE: LazyLock<Regex> =
    LazyLock::new(|| compiled(r"(\d+(?:[,.'\u{A0}\u{202F}]\d{3}\b)*)(?:[.,](\d{1,2}))?([kK]\b)?"));
static SENSITIVE: LazyLock<Regex> =
    LazyLock::new(|| compiled(r"[0-9a-fA-F]{32,}|/(?:home|Users)/\w|[A-Z]:\\Users\\|(?i:\bpid\b)[ :=]*\d{2,}"));

/// In hundredths, however they are written: 1,200, 1.200,00 and 1.2k are one figure. Single digits are left out.
pub fn figures_in(text: &str) -> BTreeSet<u128> {
    let read = |found: regex_lite::Captures| {
        let whole: u128 = found[1].chars().filter(char::is_ascii_digit).collect::<String>().parse().ok()?;
        let fraction: u128 = format!("{:0<2}", found.get(2).map_or("", |digits| digits.as_str())).parse().ok()?;
        let figure = whole.checked_mul(100)?.checked_add(fraction)?.checked_mul(if found.get(3).is_some() {
            1000
        } else {
            1
        })?;
        (figure >= 1000 || fraction > 0).then_some(figure)
    };
    FIGURE.captures_iter(text).filter_map(read).collect()
}

/// `said` is what the other side knows already.
pub fn leaks(mandates: &[Mandate], said: &str, text: &str) -> Vec<Finding> {
    let plain =
        |words: &str| words.split_whitespace().collect::<Vec<_>>().join(" ").trim_end_matches('.').to_lowercase();
    let new_figures = &figures_in(text) - &figures_in(said);
    let of_mandate = |Mandate { text: limit, label }: &Mandate| {
        if limit.len() >= SHORTEST_TELLING_MANDATE && plain(text).contains(&plain(limit)) {
            return Some(Finding::error("mandate_disclosed", format!("It quotes a mandate. Say “{label}” instead")));
        }
        let message = format!(
            "It tells the other side a figure of the mandate “{label}”. If you mean to, add --allow-private-figure"
        );
        (!new_figures.is_disjoint(&figures_in(limit))).then(|| Finding::warning(PRIVATE_FIGURE, message))
    };
    let is_sensitive = SENSITIVE.is_match(text) || redact(text).value != text;
    let sensitive = is_sensitive
        .then(|| Finding::warning("sensitive_leak", "It seems to hold a key, a home folder or a process id"));
    mandates.iter().filter_map(of_mandate).chain(sensitive).collect()
}

/// Each with its path.
pub fn strings_of(draft: &Value) -> Vec<(String, String)> {
    fn collect(value: &Value, path: String, found: &mut Vec<(String, String)>) {
        match value {
            Value::String(text) => found.push((path, text.clone())),
            Value::Number(number) => found.push((path, number.to_string())),
            Value::Array(all) => {
                all.iter().enumerate().for_each(|(index, one)| collect(one, format!("{path}[{index}]"), found))
            }
            Value::Object(fields) => {
                let is_phrase = |field: &Value| field.to_string().contains(' ');
                for (name, field) in
                    fields.iter().filter(|(name, field)| !BOOKKEEPING.contains(&name.as_str()) || is_phrase(field))
                {
                    collect(field, if path.is_empty() { name.clone() } else { format!("{path}.{name}") }, found);
                }
            }
            _ => {}
        }
    }
    let mut found = Vec::new();
    collect(draft, String::new(), &mut found);
    found
}
