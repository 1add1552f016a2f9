//! Plain commands, and the prefixes that a grant may name.

use crate::{
    Layer, Rules,
    arg::{Arg, listed},
    rules::format::Role,
    shell::{self, Origin},
    walk::{SHELLS, program_name},
};

/// Whatever follows these is a program or code of its own.
const OPEN_ENDED: &str = "env xargs find eval awk gawk mawk nawk";
const MAX_WRAPPERS: usize = 4;

/// The words of one simple command, without their quotes. `None` if there is a chain, pipe, background job,
/// redirect, here-document, substitution, variable or variable prefix.
pub fn plain_words(command: &str) -> Option<Vec<String>> {
    shell::parse(command, Origin::At(0)).ok()?.plain_words()
}

/// The start of a plain command that says what it does, such as `git commit`, `npm run dev` or `touch`.
/// `None` where a prefix would cover arbitrary code, or what must always be asked about.
pub fn grant_prefix(command: &str) -> Option<String> {
    let args: Vec<Arg> = plain_words(command)?.into_iter().map(|text| Arg { text, ..Arg::default() }).collect();
    let words: Vec<&str> =
        args.get(..prefix_length(&args, MAX_WRAPPERS)?)?.iter().map(|arg| arg.text.as_str()).collect();
    let needs_no_quotes =
        |word: &&str| !word.is_empty() && word.chars().all(|sign| sign.is_alphanumeric() || "-_./:@+".contains(sign));
    words.iter().all(needs_no_quotes).then(|| words.join(" "))
}

/// Whether `command` is plain and starts with the whole words of `prefix`.
pub fn prefix_covers(prefix: &str, command: &str) -> bool {
    plain_words(prefix).zip(plain_words(command)).is_some_and(|(prefix, words)| words.starts_with(&prefix))
}

fn prefix_length(args: &[Arg], wrappers_left: usize) -> Option<usize> {
    let (program, rest) = args.split_first()?;
    let name = program_name(&program.text).to_lowercase();
    let up_to_script = || rest.first().filter(|script| !script.text.starts_with(['-', '+'])).map(|_| 2);
    let runs_in_container =
        listed("docker podman docker-compose", &name) && rest.iter().any(|arg| listed("run exec", &arg.text));
    if listed(OPEN_ENDED, &name) || runs_in_container {
        return None;
    }
    if listed(SHELLS, &name) || listed("source .", &name) {
        return up_to_script();
    }
    let matches = Rules::built_in().matching(&name, rest);
    let first = |layer| matches.iter().find(|found| found.rule.verdict == layer);
    if first(Layer::MustAsk).is_some() {
        return None;
    }
    let Some(found) = first(Layer::Safe).or(first(Layer::Undecided)) else {
        // Of a program that is not known, a first word that reads as a subcommand is kept.
        let is_word = |arg: &&Arg| {
            !arg.is_option() && arg.text.chars().all(|sign| sign.is_ascii_lowercase() || "-:".contains(sign))
        };
        return match rest.iter().take(2).take_while(is_word).count() {
            0 => (!Rules::built_in().knows(&name)).then_some(1),
            words => Some(1 + if Rules::built_in().knows(&name) { words } else { 1 }),
        };
    };
    let length = 1 + found.command_length;
    match found.role(found.operands.len()) {
        Role::Command => {
            Some(args.len() - found.rest.len() + prefix_length(found.rest, wrappers_left.checked_sub(1)?)?)
        }
        Role::Script => None,
        _ if found.role(0) == Role::Code => {
            args.get(length).filter(|script| !script.text.starts_with('-')).map(|_| length + 1)
        }
        // `git --version` and a bare `make` are no reason to trust all of git or make.
        _ if length == 1 && !found.rule.every_operand.is_empty() && !found.rule.every_operand.has("*") => {
            up_to_script()
        }
        _ if length == 1 && found.rule.max_operands == Some(0) => None,
        _ => Some(length),
    }
}
