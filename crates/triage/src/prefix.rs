//! Plain commands, and the prefixes that a grant may name.

use crate::shell::{self, Node, Origin};

/// The words of one simple command, without their quotes. `None` if there is a chain, pipe, background job,
/// redirect, here-document, substitution, variable or variable prefix.
pub fn plain_words(command: &str) -> Option<Vec<String>> {
    match shell::parse(command, Origin::At(0)).ok()? {
        Node::Simple { words, redirects } if redirects.is_empty() && words.first()?.assigns().is_none() => {
            words.iter().map(shell::Word::literal).collect()
        }
        _ => None,
    }
}

/// The start of a plain command that says what it does, such as `git commit` or `npm run dev`.
pub fn grant_prefix(command: &str) -> Option<String> {
    let words = plain_words(command)?;
    let length = match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["npm" | "pnpm" | "yarn", "run", ..] => 3,
        ["git" | "cargo" | "npm" | "pnpm" | "yarn" | "go" | "make", ..] => 2,
        ["touch" | "mkdir" | "cp" | "mv" | "ls" | "cat" | "echo", ..] => 1,
        _ => return None,
    };
    let prefix = words.get(..length)?;
    prefix.iter().all(|word| shell::is_name(word)).then(|| prefix.join(" "))
}

/// Whether `command` is plain and starts with the whole words of `prefix`.
pub fn prefix_covers(prefix: &str, command: &str) -> bool {
    plain_words(prefix).zip(plain_words(command)).is_some_and(|(prefix, words)| words.starts_with(&prefix))
}
