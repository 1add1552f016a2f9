//! Programs that start another command in ways that a rule cannot describe: shells, `env` and `xargs`.

use super::{State, Stream, Walk, builtins::joined, variables};
use crate::{
    arg::{Arg, FOUND, UNKNOWN, listed, place_of},
    paths::Access,
    verdict::Finding,
};

pub const SHELLS: &str = "sh bash dash zsh ksh ash";

fn unknown_option(arg: &Arg) -> Finding {
    Finding::ask("unknown-option", "Starts a command with an option that Sayso cannot follow.").at(arg.place)
}

impl Walk<'_> {
    pub(super) fn shell(&mut self, args: &[Arg], state: &State, input: &Stream) -> Stream {
        let place = place_of(args);
        let (mut rest, mut letters) = (&args[1..], String::new());
        while let Some((option, after)) =
            rest.split_first().filter(|(arg, _)| arg.is_option() || arg.text.starts_with('+'))
        {
            rest = after;
            match option.text.as_str() {
                "--" => break,
                "--login" | "--norc" | "--noprofile" | "--posix" => {}
                "--version" | "--help" if args.len() == 2 => letters.push('n'),
                text if text.starts_with('-') && text[1..].chars().all(|letter| "celuxvnso".contains(letter)) => {
                    letters.push_str(text);
                    if text.contains('o') {
                        let is_known =
                            rest.first().is_some_and(|name| listed("pipefail errexit nounset xtrace", &name.text));
                        if !is_known || text.matches('o').count() > 1 {
                            self.note(unknown_option(option));
                        }
                        rest = rest.get(1..).unwrap_or_default();
                    }
                }
                _ => self.note(unknown_option(option)),
            }
        }
        let mut inner = state.for_new_shell();
        match rest.split_first().filter(|_| !letters.contains('s') || letters.contains('c')) {
            Some((script, parameters)) if letters.contains('c') => {
                for (number, parameter) in parameters.iter().enumerate().take(10) {
                    inner.set(&number.to_string(), &parameter.text);
                }
                return self.script(script, &mut inner);
            }
            _ if letters.contains('n') => {
                self.note(Finding::safe("shell-syntax", "Checks a script without running it").at(place));
                rest.iter().for_each(|script| self.access(script, Access::Read, state));
            }
            Some((script, _)) if script.text != "-" => self.program_file(script, rest, state),
            _ => {
                let finding = Finding::ask("piped-code", "Runs whatever text it is given as code.");
                self.note(finding.detail("Sayso cannot vouch for code that arrives while the command runs.").at(place));
                input.iter().for_each(|text| drop(self.script(&Arg { text: text.clone(), place }, &mut inner)));
            }
        }
        None
    }

    pub(super) fn env(&mut self, args: &[Arg], state: &State, input: &Stream) -> Stream {
        let (mut inner, mut rest) = (state.clone(), &args[1..]);
        while let Some((arg, after)) = rest.split_first() {
            match (arg.text.as_str(), after.first()) {
                ("-" | "--" | "-i" | "--ignore-environment", _) => {}
                ("-u" | "--unset", Some(_)) => rest = after,
                ("-C" | "--chdir", Some(folder)) => {
                    inner.folders = self.enter(folder, &inner);
                    rest = after;
                }
                ("-S" | "--split-string", _) => {
                    self.note(unknown_option(arg));
                    return self.script(&joined(after), &mut inner);
                }
                (text, _) if text.starts_with("--unset=") => {}
                _ if arg.is_option() => self.note(unknown_option(arg)),
                (text, _) if text.contains('=') => self.assign_text(arg, true, &mut inner),
                _ => return self.call(rest, &mut inner, input),
            }
            rest = &rest[1..];
        }
        self.note(variables::prints_environment().at(place_of(args)));
        None
    }

    pub(super) fn printenv(&mut self, args: &[Arg]) {
        let is_named = |arg: &Arg| {
            arg.is_certain() && !arg.is_option() && !variables::is_secret_variable(&arg.text.to_uppercase())
        };
        let finding = match args.len() > 1 && args[1..].iter().all(is_named) {
            true => Finding::safe("prints-variable", "Prints a variable"),
            false => variables::prints_environment(),
        };
        self.note(finding.at(place_of(args)));
    }

    pub(super) fn xargs(&mut self, args: &[Arg], state: &State, input: &Stream) -> Stream {
        let (mut rest, mut placeholder, mut input) = (&args[1..], None, input.clone());
        while let Some((option, after)) = rest.split_first().filter(|(arg, _)| arg.is_option()) {
            rest = after;
            let (name, attached) = split_option(&option.text);
            let takes_value = listed("-I -J -n -L -P -s -d -E -a --max-args --max-procs --delimiter --arg-file", &name);
            let next = rest.first().filter(|_| takes_value && attached.is_none());
            rest = &rest[usize::from(next.is_some())..];
            let value = attached.or(next.map(|next| next.text.as_str()));
            match name.as_str() {
                "--" => break,
                "-I" | "-J" | "-i" | "--replace" => {
                    placeholder = Some(value.filter(|text| !text.is_empty()).unwrap_or("{}"))
                }
                "-a" | "--arg-file" => {
                    self.access(&option.with(value.unwrap_or_default()), Access::Read, state);
                    input = None;
                }
                "-d" | "--delimiter" => input = input.filter(|_| matches!(value, Some("\n" | "\\n"))),
                known if takes_value || listed("-0 -r -t -x --null --no-run-if-empty --verbose --exit", known) => {}
                _ => self.note(unknown_option(option)),
            }
        }
        if rest.is_empty() {
            self.note(Finding::safe("prints-text", "Prints text").at(place_of(args)));
            return None;
        }
        // xargs takes quotes and backslashes out of what it reads.
        let items = input.filter(|text| !text.contains(['\'', '"', '\\'])).unwrap_or_else(|| UNKNOWN.into());
        let Some(placeholder) = placeholder else {
            let added = items
                .split_whitespace()
                .flat_map(|item| std::iter::repeat_n(item, 1 + usize::from(item.contains([FOUND, UNKNOWN]))));
            let command: Vec<Arg> = rest.iter().cloned().chain(added.map(|item| rest[0].with(item))).collect();
            return self.call(&command, &mut state.clone(), &None).filter(|output| output.contains(FOUND));
        };
        for item in items.lines().chain(items.is_empty().then_some("")) {
            self.call_for_item(rest, placeholder, item.trim_start(), state);
        }
        None
    }

    /// Follows `command` with `item` in the place of each `placeholder`.
    pub(super) fn call_for_item(&mut self, command: &[Arg], placeholder: &str, item: &str, state: &State) {
        let bytes = command.iter().map(|arg| arg.text.len() + arg.text.matches(placeholder).count() * item.len()).sum();
        if self.spend(command.len(), bytes) {
            let command: Vec<Arg> = command.iter().map(|arg| arg.with(arg.text.replace(placeholder, item))).collect();
            self.call(&command, &mut state.clone(), &None);
        }
    }
}

/// The option that counts in `-0rn1` or `--max-args=1`, and the value that is attached to it.
fn split_option(text: &str) -> (String, Option<&str>) {
    if text.starts_with("--") {
        return text.split_once('=').map_or((text.to_owned(), None), |(name, value)| (name.to_owned(), Some(value)));
    }
    let mut letters = text[1..].trim_start_matches(['0', 'r', 't', 'x']).chars();
    (format!("-{}", letters.next().unwrap_or('r')), Some(letters.as_str()).filter(|value| !value.is_empty()))
}
