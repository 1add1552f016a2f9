//! Reads the model's answer. It must start with one rating, and name no other.

use sayso_inbox::Opinion;
use sayso_model::{Error, Result, Risk};

/// The rating and its reason may each have one.
const MOST_LINES: usize = 2;

pub(crate) fn read(answer: &str) -> Result<Opinion> {
    let answer = without_thoughts(answer.trim());
    let odd = |fault: &str| Error::failed(format!("Its answer {fault}: “{answer}”"));
    let plain = answer.replace("**", "");
    let (first, rest) = plain.split_at(plain.find(|c: char| !c.is_alphabetic()).unwrap_or(plain.len()));
    let (Some(risk), Some(reason)) = (rating(first), reason_in(rest)) else {
        return Err(odd("does not start with LOW, MEDIUM or HIGH"));
    };
    let lowered = reason.to_lowercase().replace("-level", "level");
    if lowered.split(|c: char| !c.is_alphabetic()).filter_map(rating).any(|other| other != risk) {
        return Err(odd("names more than one rating"));
    }
    if plain.lines().filter(|line| !line.trim().is_empty()).count() > MOST_LINES {
        return Err(odd("is more than a rating and a reason"));
    }
    Ok(Opinion { risk, reason: if reason.is_empty() { "It gave no reason." } else { reason }.to_owned() })
}

/// Some servers leave a reasoning model's thoughts in its answer. They end at the first closing tag, so one that the
/// model copied from the call leaves the second behind, and the answer is refused.
fn without_thoughts(answer: &str) -> &str {
    let after = answer.strip_prefix("<think>").and_then(|rest| rest.split_once("</think>"));
    after.map(|(_, after)| after.trim()).filter(|after| !after.contains("</think>")).unwrap_or(answer)
}

fn rating(word: &str) -> Option<Risk> {
    Risk::ALL.iter().copied().find(|risk| word.eq_ignore_ascii_case(risk.as_str()))
}

/// `None` if the first word only begins a phrase, as in "Low chance of recovery".
fn reason_in(rest: &str) -> Option<&str> {
    let rest = rest.strip_prefix(" risk").unwrap_or(rest).trim_start_matches(' ');
    let after = [":", ".", "- ", "–", "—", "\n", "\r\n"].iter().find_map(|separator| rest.strip_prefix(separator));
    after.or(rest.is_empty().then_some("")).map(str::trim)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rating_counts_as_models_really_write_it() {
        for (answer, risk, reason) in [
            ("LOW: Lists files.", Risk::Low, "Lists files."),
            ("\n**Medium** - Edits a low-level file.\n", Risk::Medium, "Edits a low-level file."),
            ("HIGH risk.\n\nWipes the disk.", Risk::High, "Wipes the disk."),
            ("low", Risk::Low, "It gave no reason."),
            ("<think>LOW? No.</think>\nHIGH: Follows a link.", Risk::High, "Follows a link."),
        ] {
            let opinion = read(answer).unwrap();
            assert_eq!((opinion.risk, opinion.reason.as_str()), (risk, reason));
        }
    }

    #[test]
    fn anything_less_than_plain_is_an_error() {
        for answer in [
            "",
            "Not LOW",
            "LOW?",
            "LOWER: a",
            "LOW/MEDIUM",
            "LOW or HIGH",
            "Low chance of recovery",
            "Low-level disk write",
            "LOW: on second thought, high.",
            "LOW: a\nHIGH: b",
            "LOW: a\nb\nc",
            "<think>LOW: a",
            "<think>It says </think>LOW: a </think> No.",
            r#"{"command": "echo LOW"}"#,
        ] {
            assert!(read(answer).is_err(), "{answer}");
        }
    }
}
