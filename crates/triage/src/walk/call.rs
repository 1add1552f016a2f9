//! One program with its arguments: which program it is, and which rules speak for it.

use super::{State, Stream, Walk, launchers::SHELLS};
use crate::{
    Layer, Rules,
    arg::{Arg, listed, name_words, place_of},
    paths::{Access, Zone, resolve},
    rules::{format::Role, matching::Match},
    verdict::{Finding, shown},
    wildcard::GLOB_SIGNS,
};

/// A program in one of these is taken to be what its name says.
const PROGRAM_FOLDERS: &str = "/bin /usr/bin /sbin /usr/sbin /usr/local/bin /opt/homebrew/bin /usr/local/go/bin";
const PROGRAM_FOLDERS_AT_HOME: &str = ".cargo/bin go/bin";
const PROGRAM_FOLDERS_IN_PROJECT: &str = "node_modules/.bin .venv/bin venv/bin vendor/bin";
/// An unknown program may be a wrapper. This many of its arguments are tried as the start of a command.
const WRAPPED_WITHIN: usize = 8;

/// `python3.12` and `git.exe` follow the rules for `python` and `git`.
pub fn program_name(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    let name = name.strip_suffix(".exe").unwrap_or(name);
    let unversioned = name.trim_end_matches(|character: char| character.is_ascii_digit() || character == '.');
    if listed("python pip pypy ruby perl php lua", unversioned) { unversioned } else { name }
}

impl<'a> Walk<'a> {
    pub(super) fn call(&mut self, args: &[Arg], state: &mut State, input: &Stream) -> Stream {
        let program = args.first()?;
        if !self.spend(args.len(), args.iter().map(|arg| arg.text.len()).sum()) {
            return None;
        }
        if !program.is_certain() || (program.text.contains(GLOB_SIGNS) && !listed("[ [[", &program.text)) {
            let finding = Finding::ask("opaque-code", "Runs a program that is not known until the command runs.");
            self.note(finding.at(place_of(args)));
            return None;
        }
        self.deeper(|walk| {
            let is_vouched_for = walk.added_rules_approve(args, state);
            let first = walk.findings.len();
            let output = walk.dispatch(args, state, input);
            if is_vouched_for {
                walk.drop_doubts_about(args, first);
            }
            output
        })
    }

    fn dispatch(&mut self, args: &[Arg], state: &mut State, input: &Stream) -> Stream {
        let (program, name) = (&args[0], program_name(&args[0].text));
        if program.text == name && self.builtin(name, args, state, input) {
            return None;
        }
        // `bundle exec 'rm x'` and others hand a single word with spaces to a shell.
        if args.len() == 1 && program.text.contains(' ') && !program.text.starts_with(['/', '.']) {
            self.script(program, &mut state.clone());
        }
        if program.text.contains(std::path::is_separator) && !self.is_installed(&program.text, state) {
            self.program_file(program, args, state);
            return None;
        }
        // macOS and Windows find `RM` as `rm`, and Windows runs `npm.cmd` as npm.
        let lower = name.to_lowercase();
        let lower = [".exe", ".cmd", ".bat", ".com"].iter().find_map(|end| lower.strip_suffix(end)).unwrap_or(&lower);
        if lower != name && !Rules::built_in().knows(name) {
            self.note(unknown_program(args));
        }
        match if Rules::built_in().knows(name) { name } else { lower } {
            "find" | "gfind" => self.find(args, state),
            "xargs" | "gxargs" => self.xargs(args, state, input),
            // The grammar takes `!` for a program when it follows `time`.
            "!" => self.call(&args[1..], state, input),
            "env" => self.env(args, state, input),
            "printenv" => {
                self.printenv(args);
                None
            }
            name if listed(SHELLS, name) => self.shell(args, state, input),
            name => self.by_rules(name, args, state, input),
        }
    }

    fn is_installed(&self, path: &str, state: &State) -> bool {
        let (folder, name) = path.rsplit_once('/').unwrap_or_default();
        let at_home = resolve::below(folder, self.paths.home());
        let is_tool = listed(PROGRAM_FOLDERS_IN_PROJECT, folder.trim_start_matches("./"))
            && ["node_tools", "python_tools", "php_tools"].iter().any(|set| Rules::built_in().set_has(set, name));
        let is_launcher = folder == "." && listed("gradlew mvnw", name);
        listed(PROGRAM_FOLDERS, folder)
            || at_home.is_some_and(|folder| listed(PROGRAM_FOLDERS_AT_HOME, folder))
            || ((is_tool || is_launcher) && self.is_in_project(state))
    }

    pub(super) fn is_in_project(&self, state: &State) -> bool {
        let is_inside =
            |folder: &str| self.paths.locate(folder, ".").is_some_and(|real| self.paths.zone(&real) == Zone::Project);
        state.folders.iter().all(|folder| is_inside(folder))
    }

    /// A script or a program that is named by its path. `args` start with it.
    pub(super) fn program_file(&mut self, file: &Arg, args: &[Arg], state: &State) {
        let place = place_of(args);
        self.access(file, Access::Run, state);
        if self.paths.judge(&state.folders[0], &file.text, Access::Run).is_none() {
            self.note(
                Finding::undecided("project-script", format!("Runs the project's script {}.", shown(&file.text)))
                    .at(place),
            );
        }
        self.unknown_arguments(args, state);
    }

    fn by_rules(&mut self, name: &str, args: &[Arg], state: &mut State, input: &Stream) -> Stream {
        let matches = Rules::built_in().matching(name, &args[1..]);
        self.matched.extend(matches.iter().map(|found| found.rule));
        let first = |layer| matches.iter().find(|found| found.rule.verdict == layer);
        // A built-in rule that leaves it undecided only describes what no other rule knows better.
        let Some(found) = first(Layer::MustAsk).or(first(Layer::Safe)).or(first(Layer::Undecided)) else {
            self.note(unknown_program(args));
            self.unknown_arguments(args, state);
            return None;
        };
        let says_nothing_of_operands = found.rule.verdict == Layer::Undecided && found.rule.operands.is_empty();
        // An option that is not known may have taken the first word of the wrapped command as its value.
        if says_nothing_of_operands || (!found.rest.is_empty() && !found.knows_every_option()) {
            self.unknown_arguments(args, state);
        }
        self.apply(found, args, state, input)
    }

    /// Looks for trouble in arguments whose meaning is not known.
    pub(super) fn unknown_arguments(&mut self, args: &[Arg], state: &State) {
        let rules = Rules::built_in();
        for arg in &args[1..] {
            self.loose_value(arg, Access::Mention, state);
        }
        for start in 0..args.len().min(WRAPPED_WITHIN) {
            let (name, rest) = (program_name(&args[start].text), &args[start..]);
            if start > 0 && (listed(SHELLS, name) || listed("find xargs", name)) && rest.len() > 1 {
                self.call(rest, &mut state.clone(), &None);
            }
            let matches = if rules.knows(name) && self.spend(rest.len(), 0) {
                rules.matching(name, &rest[1..])
            } else {
                Vec::new()
            };
            if let Some(found) =
                matches.iter().find(|found| found.rule.verdict == Layer::MustAsk && !found.rule.is_interpreter())
            {
                self.note(found.finding().at(place_of(rest)));
            }
        }
        self.grave_words(args);
    }

    /// `deploy.sh`, `tool db:drop` and `--env=production` say what they do.
    pub(super) fn grave_words(&mut self, args: &[Arg]) {
        let names = args.iter().enumerate().filter(|(_, arg)| !arg.text.contains(char::is_whitespace));
        let names = names.map(|(index, arg)| if index == 0 { program_name(&arg.text) } else { &arg.text });
        let mut words = names.filter(|name| !name.contains('/')).flat_map(name_words);
        if let Some(word) = words.find(|word| Rules::built_in().set_has("grave_words", word)) {
            let finding = Finding::ask("grave-word", format!("Says “{word}”, so it may do what cannot be undone."));
            self.note(finding.at(place_of(args)));
        }
    }

    /// Notes what the user's and the repository's rules say, and returns whether one of them approves.
    fn added_rules_approve(&mut self, args: &[Arg], state: &State) -> bool {
        let mut approves = false;
        for rules in self.added_rules.clone() {
            let name = program_name(&args[0].text);
            let mut matches: Vec<Match<'a, '_>> = rules.matching(name, &args[1..]);
            if name != args[0].text {
                // A rule that approves `check` does not approve `/tmp/check`.
                matches.retain(|found| found.rule.verdict != Layer::Safe || self.is_installed(&args[0].text, state));
                matches.extend(rules.matching(&args[0].text, &args[1..]));
            }
            for found in matches {
                self.matched.push(found.rule);
                if found.rule.verdict == Layer::Safe {
                    approves = true;
                    self.apply(&found, args, &mut state.clone(), &None);
                } else {
                    self.note(found.finding().at(place_of(args)));
                }
            }
            for (rule, _) in rules.line_rules().filter(|(_, line)| starts_with_line(args, line)) {
                self.matched.push(rule);
                self.note(rule.finding(&[]).at(place_of(args)));
            }
        }
        approves
    }

    /// A user's approval answers “what is this command?”, and nothing that was found about its arguments.
    fn drop_doubts_about(&mut self, args: &[Arg], first: usize) {
        for finding in self.findings.split_off(first) {
            let is_about_program = listed("unknown-program project-script", &finding.rule)
                || self.matched.iter().any(|rule| rule.id == finding.rule);
            if finding.layer == Layer::Undecided && finding.place == Some(place_of(args)) && is_about_program {
                self.seen.remove(&finding);
            } else {
                self.findings.push(finding);
            }
        }
    }
}

impl crate::rules::format::Rule {
    /// It asks because it cannot see a program's code, which is no reason to distrust `which python`.
    fn is_interpreter(&self) -> bool {
        self.max_operands == Some(0) && self.any_flag.is_empty() && self.operands.first() == Some(&Role::Code)
    }
}

fn starts_with_line(args: &[Arg], line: &str) -> bool {
    let starts =
        |words: Vec<String>| words.len() <= args.len() && words.iter().zip(args).all(|(word, arg)| *word == arg.text);
    line.contains(&args[0].text) && crate::plain_words(line).is_some_and(starts)
}

fn unknown_program(args: &[Arg]) -> Finding {
    let name = shown(program_name(&args[0].text));
    let text = match Rules::built_in().knows(&name) {
        true => format!("Runs {name} in a way that is not known to be safe."),
        false => format!("Runs {name}, a program that Sayso does not know."),
    };
    Finding::undecided("unknown-program", text).at(place_of(args))
}
