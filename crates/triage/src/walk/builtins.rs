//! The shell's own commands, which change its state or evaluate text.

use std::rc::Rc;

use super::{State, Stream, Walk, state::unknown, variables};
use crate::{
    arg::{Arg, UNKNOWN, listed, place_of},
    paths::{Access, resolve},
    verdict::Finding,
    wildcard::GLOB_SIGNS,
};

const HARMLESS_SETTINGS: &str = "pipefail errexit nounset xtrace verbose noclobber";

impl Walk<'_> {
    /// Whether `name` was one of them.
    pub(super) fn builtin(&mut self, name: &str, args: &[Arg], state: &mut State, input: &Stream) -> bool {
        let place = place_of(args);
        match name {
            "cd" | "pushd" | "popd" | "chdir" => self.change_folder(args, state),
            "read" => self.read(args, state, input),
            "set" => self.set(args, state),
            "test" | "[" | "[[" => self.test(args, state),
            "let" => args[1..].iter().for_each(|arg| self.arithmetic(arg, state)),
            "unset" => args[1..]
                .iter()
                .filter(|arg| !arg.is_option())
                .for_each(|arg| self.assign(&arg.text, &arg.with(UNKNOWN), false, state)),
            // zsh takes their numbers as arithmetic.
            "printf" | "exit" | "return" | "break" | "continue"
                if args.iter().any(|arg| variables::hides_code(&arg.text)) =>
            {
                self.note(
                    Finding::undecided("arithmetic", "Has text that some shells would run as a command.").at(place),
                );
            }
            "break" | "continue" => self.escapes.push(state.clone()),
            "eval" => {
                self.note(Finding::ask("eval", "Runs text as code.").at(place));
                self.script(&joined(&args[1..]), state);
            }
            "source" | "." => {
                self.note(Finding::undecided("project-script", "Runs a script inside the shell.").at(place));
                args[1..].iter().take(1).for_each(|script| self.access(script, Access::Run, state));
                *state = state.for_new_shell();
            }
            _ if variables::declares(name) => self.declare(args, state),
            _ => return false,
        }
        true
    }

    fn change_folder(&mut self, args: &[Arg], state: &mut State) {
        self.note(Finding::safe("changes-folder", "Changes folder").at(place_of(args)));
        let operands: Vec<&Arg> = args[1..].iter().filter(|arg| !listed("-- -L", &arg.text)).collect();
        let target = match operands[..] {
            [] if args[0].text == "cd" => args[0].with(&*self.home(state)),
            [only]
                if args[0].text != "popd" && !only.text.starts_with(['-', '+']) && !only.text.contains(GLOB_SIGNS) =>
            {
                only.clone()
            }
            _ => {
                operands.iter().for_each(|arg| self.access(arg, Access::Mention, state));
                args[0].with(UNKNOWN)
            }
        };
        let folders = self.enter(&target, state);
        let exists = |folder: &Rc<str>| self.paths.locate(folder, ".").is_some_and(|real| self.paths.is_folder(&real));
        let is_certain = folders.iter().all(exists);
        let before = std::mem::replace(&mut state.folders, folders);
        state.folders_on_failure = if is_certain { Vec::new() } else { before };
    }

    /// The folders that `target` may be.
    pub(super) fn enter(&mut self, target: &Arg, state: &State) -> Vec<Rc<str>> {
        self.access(target, Access::Mention, state);
        let mut folders: Vec<Rc<str>> = Vec::new();
        for folder in &state.folders {
            // A shell takes `..` by its spelling, and other programs after following links.
            let spelled = resolve::join(folder, &resolve::portable(&target.text));
            let real = self.paths.locate(folder, &target.text).filter(|_| target.is_certain());
            let agree = real.is_some() && (!target.text.contains("..") || self.paths.locate("", &spelled) == real);
            let next = if agree { spelled.into() } else { unknown() };
            if !folders.contains(&next) {
                folders.push(next);
            }
        }
        folders
    }

    fn set(&mut self, args: &[Arg], state: &mut State) {
        let is_harmless = |arg: &Arg| {
            let letters = arg.text.strip_prefix(['-', '+']);
            listed(HARMLESS_SETTINGS, &arg.text)
                || letters.is_some_and(|letters| letters.chars().all(|letter| "euxvoEC".contains(letter)))
        };
        let finding = if args.len() == 1 {
            variables::prints_environment()
        } else if args[1..].iter().all(is_harmless) {
            Finding::safe("shell-options", "Sets how the shell handles errors")
        } else {
            *state = state.for_new_shell();
            Finding::undecided("shell-options", "Changes how the shell behaves.")
        };
        self.note(finding.at(place_of(args)));
    }

    fn test(&mut self, args: &[Arg], state: &mut State) {
        self.note(Finding::safe("tests-condition", "Tests a condition").at(place_of(args)));
        for pair in args.windows(2) {
            let compares = |arg: &Arg| args[0].text == "[[" && listed("-eq -ne -lt -le -gt -ge", &arg.text);
            // `-v 'a[$(…)]'` evaluates the subscript, and an unknown word may be `-v`.
            let may_be_v = pair[0].text == "-v"
                || (args[0].text != "[[" && pair[0].text.starts_with(UNKNOWN) && pair[1].text.contains([UNKNOWN, '[']));
            if compares(&pair[0]) || may_be_v {
                self.arithmetic(&pair[1], state);
            } else if compares(&pair[1]) {
                self.arithmetic(&pair[0], state);
            } else if listed("-e -f -d -r -w -x -s -L -h", &pair[0].text) {
                self.access(&pair[1], Access::Mention, state);
            }
        }
    }
}

/// Words as `eval` and `ssh` put them together.
pub fn joined(args: &[Arg]) -> Arg {
    Arg { text: args.iter().map(|arg| arg.text.as_str()).collect::<Vec<_>>().join(" "), place: place_of(args) }
}
