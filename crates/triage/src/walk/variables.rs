//! Variables: what they hold, which ones are secret, and which ones change what programs do.

use std::rc::Rc;

use super::{State, Stream, Walk, state::unknown};
use crate::{
    Rules,
    arg::{Arg, FOUND, TOKEN, UNKNOWN, listed, name_words, place_of},
    paths::{Access, names},
    shell::{Place, Word, is_name},
    verdict::{Finding, shown},
};

pub fn declares(name: &str) -> bool {
    listed("export declare typeset local readonly", name)
}

pub fn is_secret_variable(name: &str) -> bool {
    let is_secret_word = |word: String| listed("key pass pat auth dsn cookie", &word);
    let is_capitals = !name.contains(|character: char| character.is_ascii_lowercase());
    is_capitals
        && (names::has_secret_word(name)
            || name_words(name).any(is_secret_word)
            || name.ends_with("DATABASE_URL")
            || name.ends_with("PASSWORD"))
}

/// Text that a shell runs when it meets it in arithmetic or in the environment: `a[$(…)]`, `() { …`.
pub fn hides_code(text: &str) -> bool {
    text.starts_with("() {")
        || text.split_once('[').is_some_and(|(_, subscript)| subscript.contains("$(") || subscript.contains('`'))
}

impl Walk<'_> {
    pub(super) fn variable(&mut self, name: &str, place: Place, state: &State) -> Rc<str> {
        if let Some(value) = state.variable(name) {
            return value;
        }
        match (name, state.folders.as_slice()) {
            ("HOME", _) => self.home(state),
            ("PWD", [only]) => {
                if only.is_empty() {
                    "/".into()
                } else {
                    only.clone()
                }
            }
            ("TMPDIR", _) => self.paths.temporary().map_or_else(unknown, Rc::from),
            ("?" | "$" | "#" | "!" | "RANDOM" | "UID" | "PPID" | "SECONDS" | "LINENO", _) => TOKEN.to_string().into(),
            _ => {
                if is_secret_variable(name) {
                    self.note(
                        Finding::ask("secret-variable", format!("Uses ${}, which may be a secret.", shown(name)))
                            .at(place),
                    );
                }
                unknown()
            }
        }
    }

    pub(super) fn assignment(&mut self, word: &Word, exported: bool, state: &mut State) {
        let arg = self.expand_whole(word, state);
        self.assign_text(&arg, exported, state);
    }

    /// Takes `name=value` or `name+=value`.
    pub(super) fn assign_text(&mut self, arg: &Arg, exported: bool, state: &mut State) {
        let (name, value) = arg.text.split_once('=').unwrap_or((&arg.text, "\0"));
        match name.strip_suffix('+') {
            Some(name) => {
                let start = state.variable(name).unwrap_or_else(unknown);
                self.assign(name, &arg.with(format!("{start}{value}")), exported, state);
            }
            None => self.assign(name, &arg.with(value), exported, state),
        }
    }

    pub(super) fn assign(&mut self, name: &str, value: &Arg, exported: bool, state: &mut State) {
        let rules = Rules::built_in();
        let is_harmless = rules.set_has("harmless_variables", name);
        let setting = format!("{name}={}", value.text);
        let finding = if rules.set_has("harmless_settings", &setting) {
            None
        } else if !is_name(name) || hides_code(&value.text) || (!is_harmless && rules.set_has("code_variables", name)) {
            Some(Finding::ask(
                "code-variable",
                format!("Sets {}, which can make a program run other code.", shown(name)),
            ))
        } else if exported && listed("prod production", &value.text.to_lowercase()) && name != "NODE_ENV" {
            Some(Finding::ask("production", "Aims at production."))
        } else if !is_harmless && (exported || rules.set_has("inherited_variables", name)) {
            Some(Finding::undecided("variable", format!("Sets {}, which may change what a program does.", shown(name))))
        } else {
            None
        };
        finding.into_iter().for_each(|finding| self.note(finding.at(value.place)));
        if exported || value.text.starts_with('/') {
            self.access(value, Access::Mention, state);
        }
        state.set(name, &value.text);
    }

    pub(super) fn call_with_variables(
        &mut self,
        assignments: &[Word],
        args: &[Arg],
        state: &mut State,
        input: &Stream,
    ) -> Stream {
        // `IFS=… read` only changes how the line is cut up.
        if args[0].text == "read"
            && assignments.iter().all(|word| word.assigns() == Some("IFS") && word.literal().is_some())
        {
            let is_whole = assignments.iter().all(|word| word.bare() == Some("IFS="));
            return self.call(args, state, if is_whole { input } else { &None });
        }
        let mut inner = state.clone();
        assignments.iter().for_each(|word| self.assignment(word, true, &mut inner));
        let output = self.call(args, &mut inner, input);
        state.merge(&inner);
        output
    }

    /// `export`, `declare` and their kin.
    pub(super) fn declare(&mut self, args: &[Arg], state: &mut State) {
        let place = place_of(args);
        let (options, names): (Vec<&Arg>, Vec<&Arg>) =
            args[1..].iter().partition(|arg| arg.text.starts_with(['-', '+']));
        if names.is_empty() || options.iter().any(|option| option.text.contains('p')) {
            return self.note(prints_environment().at(place));
        }
        // `-n` makes one name stand for another, `-i` evaluates what is assigned, and `-u` changes it.
        if options.iter().any(|option| !listed("-x -r -a -g --", &option.text)) {
            self.note(Finding::ask("variable-attribute", "Changes how a variable behaves.").at(place));
        }
        self.note(Finding::safe("sets-variable", "Sets a variable").at(place));
        let exported = args[0].text == "export" || options.iter().any(|option| option.text.contains('x'));
        for arg in names {
            if arg.text.contains("=(") || (arg.text.contains("=\0") && options.iter().any(|option| option.text == "-a"))
            {
                self.note(
                    Finding::undecided("variable", "Sets an array from text that the shell expands again.").at(place),
                );
            }
            self.assign_text(arg, exported, state);
        }
        // `local` fails outside a function, and what is read-only keeps its value whatever is assigned later.
        if args[0].text != "export" {
            self.note(Finding::undecided("variable", "Declares a variable, which Sayso does not follow.").at(place));
        }
    }

    pub(super) fn read(&mut self, args: &[Arg], state: &mut State, input: &Stream) {
        self.note(Finding::safe("reads-line", "Reads a line").at(place_of(args)));
        let names: Vec<&Arg> = args[1..].iter().filter(|arg| arg.text != "-r").collect();
        // With several names or other options the line is cut up.
        let whole_line =
            input.as_deref().filter(|line| names.len() == 1 && line.contains([FOUND, TOKEN]) && !line.contains('\n'));
        state.set("REPLY", &unknown());
        for name in names {
            if name.is_option() {
                self.note(
                    Finding::undecided("variable", "Reads into a variable in a way that Sayso does not follow.")
                        .at(name.place),
                );
            } else if !name.text.is_empty() {
                self.assign(&name.text, &name.with(whole_line.unwrap_or("\0")), false, state);
            }
        }
    }

    /// A shell evaluates the value of each name in arithmetic too, and `a[$(…)]` in one runs a command.
    pub(super) fn arithmetic(&mut self, expression: &Arg, state: &mut State) {
        let is_number = |text: &str| text.chars().all(|character| character.is_ascii_digit() || character == TOKEN);
        let names = expression.text.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
        if hides_code(&expression.text) {
            self.note(Finding::ask("opaque-code", "Hides a command in a subscript.").at(expression.place));
        }
        let mut is_plain = !expression.text.contains([UNKNOWN, FOUND, '[']);
        let assigns = expression.text.contains('=') || expression.text.contains("++") || expression.text.contains("--");
        for name in names.filter(|name| is_name(name)) {
            is_plain &= state.variable(name).is_none_or(|value| is_number(&value)) && name != "_";
            if assigns {
                self.assign(name, &expression.with(TOKEN), false, state);
            }
        }
        if !is_plain {
            let finding =
                Finding::undecided("arithmetic", "Calculates with text that is not known, which can run a command.");
            self.note(finding.at(expression.place));
        }
    }
}

pub fn prints_environment() -> Finding {
    Finding::ask("environment", "Prints environment variables, which often hold secrets.")
}
