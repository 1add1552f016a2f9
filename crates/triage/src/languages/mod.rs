//! The small languages that programs take as arguments, read for what they do beyond printing.

mod awk;
mod sed;

use crate::{
    arg::{FOUND, MARKS, UNKNOWN, listed},
    rules::format::Language,
    verdict::Finding,
};

const MAX_SCRIPT_BYTES: usize = 16 * 1024;

pub enum Effect {
    Reads(String),
    Writes(String),
    Other(Finding),
}

pub fn effects(language: Language, text: &str) -> Vec<Effect> {
    let mut effects = match language {
        Language::Sed | Language::Awk if text.len() > MAX_SCRIPT_BYTES => {
            vec![Effect::Other(Finding::ask("too-involved", "Has a script that is longer than Sayso reads."))]
        }
        Language::Sed => sed::effects(text).unwrap_or_else(|| vec![unreadable("sed")]),
        Language::Awk => awk::effects(text).unwrap_or_else(|| vec![unreadable("awk")]),
        Language::Request => return request(text).into_iter().collect(),
        Language::Jq | Language::Gh => jq(text).into_iter().collect(),
        Language::Sql => return sql(text).map(Effect::Other).into_iter().collect(),
    };
    if text.contains(MARKS) {
        effects.push(Effect::Other(Finding::undecided(
            "unknown-argument",
            "Its script is not known until the command runs.",
        )));
    }
    effects
}

fn unreadable(program: &str) -> Effect {
    Effect::Other(Finding::ask(
        "unreadable",
        format!("Sayso cannot read this {program} script, and {program} can run commands."),
    ))
}

fn runs_commands(program: &str) -> Effect {
    Effect::Other(Finding::ask("script-runs-code", format!("Runs other commands from inside {program}.")))
}

fn reads_environment() -> Effect {
    Effect::Other(Finding::ask("environment", "Reads environment variables, which often hold secrets."))
}

/// Also for yq and for `gh --jq`. A word after a dot is a field, and no function.
fn jq(filter: &str) -> Option<Effect> {
    let is_word = |character: char| character.is_ascii_alphanumeric() || "_.".contains(character);
    let words = || filter.split(|character| !is_word(character)).map(|word| word.split('.').next().unwrap_or(word));
    if words().any(|word| listed("env ENV strenv envsubst", word)) {
        return Some(reads_environment());
    }
    let loads = ["import \"", "include \"", "import\"", "include\""].iter().any(|start| filter.contains(start))
        || (filter.contains('(') && words().any(|word| word.starts_with("load") || listed("eval system", word)));
    loads.then(|| Effect::Other(Finding::undecided("filter-loads", "Its filter loads other files or code.")))
}

fn request(text: &str) -> Option<Effect> {
    let finding = Finding::ask("sends-unknown", "Sends something that is not known until the command runs.");
    text.contains([UNKNOWN, FOUND]).then_some(Effect::Other(finding))
}

/// Statements that lose data, in SQL and in the consoles of Redis and MongoDB.
pub fn sql(text: &str) -> Option<Finding> {
    const LOSING: &str = "drop delete truncate update alter revoke flushall flushdb del unlink shutdown remove";
    let word = crate::arg::name_words(&text.replace('_', "x")).find(|word| listed(LOSING, word));
    let escapes = ["\\!", ".shell", ".system"].iter().any(|escape| text.contains(escape));
    match word {
        Some(word) => {
            Some(Finding::ask("database-loss", format!("Can lose data in a database: {}.", word.to_uppercase())))
        }
        None => {
            escapes.then(|| Finding::ask("script-runs-code", "Runs other commands from inside a database's console."))
        }
    }
}
