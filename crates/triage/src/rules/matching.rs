//! Reads a program's arguments as one rule understands them.
//!
//! Invariant: doubt counts against the command. A rule that approves needs every word before its subcommand to be
//! known; a rule that asks skips what it does not know, and takes abbreviations and other letter case.

use super::{
    format::{Language, Options, Program, Role, Rule},
    pattern::List,
};
use crate::{
    Layer,
    arg::{Arg, UNKNOWN, listed},
    wildcard,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Flag,
    Value(Role),
    Run,
    Folder,
    Filter,
    Undeclared,
}

#[derive(Debug)]
pub struct Given<'a> {
    pub name: String,
    pub value: Option<&'a str>,
    pub meaning: Meaning,
    pub arg: &'a Arg,
}

/// A command that a rule matches, taken apart.
#[derive(Debug)]
pub struct Match<'r, 'a> {
    pub rule: &'r Rule,
    pub options: Vec<Given<'a>>,
    /// Words that were taken for an option's value, as they would be read by a program that disagrees.
    pub doubtful: Vec<Given<'a>>,
    pub operands: Vec<&'a Arg>,
    /// The command or script that this one runs.
    pub rest: &'a [Arg],
    /// How many arguments it took to reach the end of the rule's `command`.
    pub command_length: usize,
    program: Option<&'r Program>,
    is_first_replaced: bool,
}

impl Rule {
    /// `args` are those after the program's name, which the caller has matched.
    pub fn read<'r, 'a>(&'r self, program: Option<&'r Program>, args: &'a [Arg]) -> Option<Match<'r, 'a>> {
        let mut found = Match {
            rule: self,
            options: Vec::new(),
            doubtful: Vec::new(),
            operands: Vec::new(),
            rest: &[],
            command_length: 0,
            is_first_replaced: false,
            program,
        };
        found.command_length = found.read_command(args)?;
        found.read_arguments(&args[found.command_length..]);
        found.meets_conditions().then_some(found)
    }

    fn word_fits(&self, list: &List, word: &str) -> bool {
        list.fits(word)
            || (self.verdict == Layer::MustAsk && word.contains(char::is_uppercase) && list.fits(&word.to_lowercase()))
    }
}

impl Options {
    fn meaning(&self, is_named: impl Fn(&List) -> bool) -> Option<Meaning> {
        let lists = [
            (&self.run, Meaning::Run),
            (&self.write, Meaning::Value(Role::Write)),
            (&self.source, Meaning::Value(Role::Source)),
            (&self.folder, Meaning::Folder),
            (&self.read, Meaning::Value(Role::Read)),
            (&self.filter, Meaning::Filter),
            (&self.text, Meaning::Value(Role::Text)),
            (&self.flags, Meaning::Flag),
        ];
        lists.into_iter().find(|(list, _)| is_named(list)).map(|(_, meaning)| meaning)
    }
}

fn abbreviates(name: &str, full: &str) -> bool {
    name.len() > 2 && name.starts_with("--") && full.starts_with(name)
}

impl<'a> Match<'_, 'a> {
    fn read_command(&mut self, args: &'a [Arg]) -> Option<usize> {
        let is_strict = self.rule.verdict == Layer::Safe;
        let (mut at, mut skips_any) = (0, false);
        for wanted in self.rule.command.iter().skip(1) {
            if wanted.has("**") {
                skips_any = true;
                continue;
            }
            let mut may_be_value = false;
            loop {
                let arg = args.get(at);
                let names_options = wanted.entries().any(|entry| entry.starts_with('-'));
                match arg {
                    Some(arg) if (names_options || !arg.is_option()) && self.rule.word_fits(wanted, &arg.text) => {
                        if is_strict && arg.text.contains(UNKNOWN) {
                            return None;
                        }
                        at += 1;
                        break;
                    }
                    Some(arg) if arg.is_option() => {
                        let known = self.options.len();
                        at += self.read_option(&args[at..], true);
                        may_be_value = self.options.last().is_some_and(|last| last.meaning == Meaning::Undeclared);
                        if is_strict && self.options[known..].iter().any(|given| given.meaning == Meaning::Undeclared) {
                            return None;
                        }
                    }
                    // `cargo +nightly test`
                    Some(arg)
                        if at == 0 && self.program.is_some_and(|program| program.options.flags.fits(&arg.text)) =>
                    {
                        at += 1
                    }
                    _ if wanted.has("?") => break,
                    Some(_) if skips_any || std::mem::take(&mut may_be_value) => at += 1,
                    _ => return None,
                }
            }
            skips_any = false;
        }
        Some(at)
    }

    fn read_arguments(&mut self, mut args: &'a [Arg]) {
        let mut options_ended = false;
        while let Some(arg) = args.first() {
            let mut used = 1;
            if arg.text == "--" && !options_ended {
                self.add(Meaning::Flag, "--".into(), None, arg, None);
                // A test runner hands what follows to another program, for which it is options again.
                options_ended = !self.rule.runs_project_code() || self.role(self.operands.len()).takes_the_rest();
            } else if arg.is_option() && !options_ended {
                used = self.read_option(args, self.rule.command.len() == 1);
                if used == 2 {
                    self.doubt(&args[1..]);
                }
                // On macOS, `sed -i ''` means “keep no backup”.
                let is_sed = self.rule.language == Some(Language::Sed);
                used += usize::from(is_sed && arg.text == "-i" && args.len() > 3 && args[1].text.is_empty());
            } else if self.role(self.operands.len()).takes_the_rest() {
                self.rest = args;
                return;
            } else {
                // What follows a script is the script's own.
                options_ended |= self.role(self.operands.len()) == Role::Code;
                self.operands.push(arg);
            }
            args = &args[used..];
        }
    }

    /// The first of `args` was taken for a value. Another version of the program may see an option or a file in it.
    fn doubt(&mut self, args: &'a [Arg]) {
        let (arg, known) = (&args[0], self.options.len());
        if arg.is_option() {
            let was_replaced = self.is_first_replaced;
            self.read_option(args, false);
            self.is_first_replaced = was_replaced;
            self.doubtful.extend(self.options.drain(known..));
        } else if !self.operands.is_empty() && !self.rule.in_project && self.role(self.operands.len()) != Role::Text {
            // BSD programs take no options after their first operand.
            let meaning = Meaning::Value(Role::Mention);
            self.doubtful.push(Given { name: String::new(), value: Some(&arg.text), meaning, arg });
        }
    }

    /// Reads `--name`, `--name=value`, `--name value` or a bundle such as `-rnA3`. Returns how many words that took.
    fn read_option(&mut self, args: &'a [Arg], is_leading: bool) -> usize {
        let (arg, next) = (&args[0], args.get(1));
        let single_dash = self.program.is_some_and(|program| program.single_dash);
        if arg.text.starts_with("--") || single_dash {
            let (name, value) =
                arg.text.split_once('=').map_or((&*arg.text, None), |(name, value)| (name, Some(value)));
            let name = if single_dash { format!("-{}", name.trim_start_matches('-')) } else { name.to_owned() };
            let skipped = usize::from(value.is_none() && next.is_some() && self.rule.options.named.has(&name));
            return skipped + self.add(self.meaning(&name, is_leading), name, value, arg, args.get(1 + skipped));
        }
        for (at, letter) in arg.text.char_indices().skip(1) {
            let name = format!("-{letter}");
            let meaning = self.meaning(&name, is_leading);
            let rest = &arg.text[at + letter.len_utf8()..];
            if !matches!(meaning, Meaning::Flag | Meaning::Undeclared) {
                return self.add(meaning, name, Some(rest).filter(|rest| !rest.is_empty()), arg, next);
            }
            // In `-o/etc/x`, the letters end where a value starts.
            let is_last = !rest.starts_with(|next: char| next.is_ascii_alphanumeric()) || at > 32;
            self.add(meaning, name, Some(rest).filter(|rest| is_last && !rest.is_empty()), arg, None);
            if is_last {
                break;
            }
        }
        1
    }

    fn add(
        &mut self,
        meaning: Meaning,
        name: String,
        value: Option<&'a str>,
        arg: &'a Arg,
        next: Option<&'a Arg>,
    ) -> usize {
        let next = next.filter(|_| value.is_none() && !matches!(meaning, Meaning::Flag | Meaning::Undeclared));
        let value = value.or(next.map(|next| next.text.as_str()));
        let replaces = |full: &str| full == name || (meaning != Meaning::Flag && abbreviates(&name, full));
        self.is_first_replaced |= self.rule.replaces_first.entries().any(replaces);
        self.options.push(Given { name, value, meaning, arg: next.unwrap_or(arg) });
        1 + usize::from(next.is_some())
    }

    fn meaning(&self, name: &str, is_leading: bool) -> Meaning {
        let program = self.program.filter(|program| is_leading || program.anywhere).map(|program| &program.options);
        let find = |is_named: &dyn Fn(&List) -> bool| {
            let (shared, own) =
                (program.and_then(|table| table.meaning(is_named)), self.rule.options.meaning(is_named));
            if !is_leading || self.rule.command.len() == 1 {
                return own.or(shared);
            }
            // `pnpm -g add test` must not pass for `pnpm test` with the value `add`.
            shared.or(own.filter(|meaning| self.rule.verdict != Layer::Safe || *meaning == Meaning::Flag))
        };
        let abbreviated = || find(&|list| list.entries().any(|full| abbreviates(name, full)));
        let is_grave = |meaning: &Meaning| !matches!(meaning, Meaning::Flag | Meaning::Value(Role::Text));
        let is_number = name[1..].bytes().all(|byte| byte.is_ascii_digit());
        find(&|list| list.entries().any(|entry| self.is_spelling_of(entry, name)))
            .or_else(|| abbreviated().filter(is_grave))
            .unwrap_or(if is_number { Meaning::Flag } else { Meaning::Undeclared })
    }

    fn is_spelling_of(&self, entry: &str, name: &str) -> bool {
        let has_spare_dash = entry.starts_with("--") && self.program.is_some_and(|program| program.single_dash);
        wildcard::fits(&entry[usize::from(has_spare_dash)..], name)
    }

    pub fn role(&self, index: usize) -> Role {
        let skipped = usize::from(self.is_first_replaced);
        let roles = &self.rule.operands;
        roles.get(index + skipped).or(roles.last()).copied().unwrap_or(self.rule.default_role())
    }

    /// An entry is `--name`, `--name=wildcard` or `--name=!wildcard`. If `in_doubt`, what may be the flag counts.
    fn has_flag(&self, flags: &List, in_doubt: bool) -> bool {
        flags.entries().any(|entry| {
            let (name, wanted) = entry.split_once('=').map_or((entry, None), |(name, wanted)| (name, Some(wanted)));
            self.options.iter().chain(self.doubtful.iter().filter(|_| in_doubt)).any(|given| {
                let is_short_for_it = in_doubt && given.meaning != Meaning::Flag && abbreviates(&given.name, name);
                (self.is_spelling_of(name, &given.name) || is_short_for_it)
                    && match (wanted, given.value) {
                        // `--check=false` is not `--check`.
                        (None, value) => {
                            in_doubt || !value.is_some_and(|value| listed("false 0 no off f", &value.to_lowercase()))
                        }
                        (Some(_), None) => false,
                        (Some(_), Some(value)) if value.contains(UNKNOWN) => in_doubt,
                        (Some(wanted), Some(value)) => {
                            wildcard::fits(wanted.trim_start_matches('!'), &value.to_lowercase())
                                != wanted.starts_with('!')
                        }
                    }
            })
        })
    }

    fn meets_conditions(&self) -> bool {
        let rule = self.rule;
        let (approves, asks) = (rule.verdict == Layer::Safe, rule.verdict == Layer::MustAsk);
        let operands = || self.operands.iter().copied().chain(self.rest.first());
        let fits =
            |list: &List, arg: &Arg| rule.word_fits(list, &arg.text) && !(approves && arg.text.contains(UNKNOWN));
        (rule.any_flag.is_empty() || self.has_flag(&rule.any_flag, !approves))
            && !self.has_flag(&rule.unless_flag, !asks)
            && (!rule.only_known_options || self.knows_every_option())
            && (rule.first_operand.is_empty() || operands().next().is_some_and(|arg| fits(&rule.first_operand, arg)))
            && (rule.any_operand.is_empty() || operands().any(|arg| fits(&rule.any_operand, arg)))
            && (rule.every_operand.is_empty() || operands().all(|arg| fits(&rule.every_operand, arg)))
            && rule.min_operands.is_none_or(|least| operands().count() >= least)
            && rule.max_operands.is_none_or(|most| operands().count() <= most)
    }

    pub fn knows_every_option(&self) -> bool {
        self.options.iter().all(|given| given.meaning != Meaning::Undeclared)
    }
}
