//! Carries out what a rule says about a command's options and operands.

use super::{State, Stream, Walk, builtins::joined};
use crate::{
    Layer,
    arg::{Arg, FOUND, TOKEN, UNKNOWN, place_of},
    languages::{self, Effect},
    paths::{Access, names},
    rules::{
        format::{Language, Prints, Role, Rule},
        matching::{Given, Match, Meaning},
    },
    verdict::{Finding, shown},
    wildcard::glob_fits,
};

impl Rule {
    /// In a reason, `{2|a branch}` is the second operand or else those words, and `{all|files}` is every operand.
    pub fn finding(&self, operands: &[&Arg]) -> Finding {
        let fill = |(before, rest): (&str, &str)| {
            let (slot, after) = rest.split_once('}')?;
            let (which, fallback) = slot.split_once('|')?;
            let chosen = match which.parse::<usize>() {
                Ok(number) => operands.get(number.checked_sub(1)?..number).unwrap_or_default(),
                Err(_) => operands,
            };
            let names: Vec<&str> = chosen.iter().map(|arg| arg.text.as_str()).collect();
            let is_short = (1..=3).contains(&names.len()) && chosen.iter().all(|arg| arg.is_certain());
            Some(format!("{before}{}{after}", if is_short { shown(&names.join(", ")) } else { fallback.to_owned() }))
        };
        let text = self.reason.split_once('{').and_then(fill).unwrap_or_else(|| self.reason.clone());
        let finding = Finding::new(self.verdict, &self.id, text);
        Finding { risk: self.risk.unwrap_or(finding.risk), detail: self.detail.clone(), ..finding }
    }
}

impl Match<'_, '_> {
    pub fn finding(&self) -> Finding {
        self.rule.finding(&self.operands)
    }

    fn roles(&self) -> impl Iterator<Item = (&Arg, Role)> {
        let last = self.rule.last_operand.filter(|_| self.operands.len() > 1);
        let lets_env_through = self.lets_env_through();
        let (first, further) = ([0, 1, 2].map(|index| self.role(index)), self.role(3));
        self.operands.iter().enumerate().map(move |(index, arg)| {
            let role =
                last.filter(|_| index + 1 == self.operands.len()).unwrap_or(*first.get(index).unwrap_or(&further));
            (*arg, filtered(role, lets_env_through))
        })
    }

    /// Whether its filters take in a `.env`. `None` if it has no filter.
    fn lets_env_through(&self) -> Option<bool> {
        let filters =
            self.options.iter().filter(|given| given.meaning == Meaning::Filter).filter_map(|given| given.value);
        let takes_env = |glob: &str| {
            let name = glob.rsplit('/').next().unwrap_or(glob);
            let starts_openly = name.starts_with(['{', UNKNOWN]) || name.contains("env");
            starts_openly || glob_fits(name, ".env") || glob_fits(name, ".env.local")
        };
        filters.filter(|glob| !glob.starts_with('!')).map(takes_env).reduce(|one, other| one || other)
    }

    /// Whatever its arguments turn out to be, it only prints them.
    fn takes_anything(&self) -> bool {
        let rule = self.rule;
        let has_no_conditions = rule.unless_flag.is_empty()
            && rule.every_operand.is_empty()
            && rule.max_operands.is_none()
            && !rule.only_known_options;
        rule.operands == [Role::Text]
            && has_no_conditions
            && rule.options.write.is_empty()
            && rule.options.run.is_empty()
            && !rule.in_project
    }
}

impl Walk<'_> {
    pub(super) fn apply(&mut self, found: &Match<'_, '_>, args: &[Arg], outer: &mut State, input: &Stream) -> Stream {
        let (rule, place) = (found.rule, place_of(args));
        let mut state = outer.clone();
        for given in found.options.iter().filter(|given| given.meaning == Meaning::Folder) {
            state.folders = self.enter(&given.arg.with(given.value.unwrap_or("\0")), &state);
        }
        if rule.verdict != Layer::Safe || found.rest.is_empty() {
            self.note(found.finding().at(place));
        }
        if rule.in_project && !self.is_in_project(&state) {
            let finding = Finding::undecided("outside-project", "Runs outside the project.");
            self.note(finding.detail("Code or settings in that folder can decide what it does.").at(place));
        }
        if !found.takes_anything() {
            found.options.iter().for_each(|given| self.option(given, rule, &state));
            let is_grave = |given: &&Given<'_>| {
                matches!(given.meaning, Meaning::Run | Meaning::Value(Role::Write | Role::Mention))
            };
            found.doubtful.iter().filter(is_grave).for_each(|given| self.option(given, rule, &state));
            self.operands(found, &args[0], &state);
        }
        if let Some(language) = rule.language {
            self.language(language, found, args, &state, input);
        }
        if rule.operands.first() == Some(&Role::Code) {
            let script: Vec<Arg> = found.operands.iter().copied().cloned().collect();
            self.grave_words(&script);
        }
        if found.rest.is_empty() {
            return self.output(found, &state, input);
        }
        let output = match found.role(found.operands.len()) {
            Role::Script => self.script(&joined(found.rest), &mut state),
            _ => self.call(found.rest, &mut state, input),
        };
        // `command cd` moves the shell, and `nice cd` does not.
        outer.merge(&state);
        output.filter(|_| found.options.is_empty())
    }

    fn option(&mut self, given: &Given<'_>, rule: &Rule, state: &State) {
        let value = given.arg.with(given.value.unwrap_or_default());
        match given.meaning {
            Meaning::Run => {
                let text = format!("With {}, it can run any other program.", shown(&given.name));
                self.note(Finding::ask("option-runs-code", text).at(given.arg.place));
            }
            Meaning::Value(Role::Write) if value.text == "-" => {}
            Meaning::Value(Role::Write) => self.access(&value, Access::Write, state),
            Meaning::Value(role) => self.value(&value, role, state),
            Meaning::Filter if !value.text.starts_with('!') => self.access(&value, Access::List, state),
            Meaning::Filter | Meaning::Folder => {}
            Meaning::Flag | Meaning::Undeclared => {
                if given.name.contains(UNKNOWN) || (!given.name.starts_with("--") && value.text.starts_with(UNKNOWN)) {
                    self.note(unknown_argument(given.arg));
                }
                if given.value.is_some() {
                    self.value(&value.with(value.text.trim_start_matches('=')), rule.default_role(), state);
                }
                if given.meaning == Meaning::Undeclared && given.arg.text.get(..2) == Some(&given.name) {
                    self.loose_value(given.arg, Access::Mention, state);
                }
            }
        }
    }

    fn operands(&mut self, found: &Match<'_, '_>, program: &Arg, state: &State) {
        let mut names_a_path = false;
        for (arg, role) in found.roles() {
            if arg.text.starts_with(UNKNOWN) && role == Role::Text && found.rule.verdict == Layer::Safe {
                self.note(unknown_argument(arg));
            }
            names_a_path |= role != Role::Text;
            self.value(arg, role, state);
        }
        if let (Some(Role::Write), [sources @ .., folder]) = (found.rule.last_operand, found.operands.as_slice()) {
            // A copy into a folder keeps its name.
            let names = sources.iter().filter_map(|source| source.text.trim_end_matches('/').rsplit('/').next());
            for name in names.filter(|name| names::guarded(name).is_some()) {
                self.access(&folder.with(format!("{}/{name}", folder.text)), Access::Write, state);
            }
        }
        // With no path, or with a word that only looked like one, it searches the folder that it is in.
        let role = found.role(found.operands.len());
        if matches!(role, Role::List | Role::Walk | Role::Search | Role::SearchHidden) {
            if !names_a_path {
                self.value(&program.with("."), filtered(role, found.lets_env_through()), state);
            } else if role != Role::List && !found.knows_every_option() {
                self.access(&program.with("."), Access::Walk, state);
            }
        }
    }

    fn value(&mut self, value: &Arg, role: Role, state: &State) {
        match role.access() {
            None => {}
            Some(Access::Build) if looks_like_code(&value.text) => {
                self.note(
                    Finding::undecided("odd-argument", "Is given an address or code, where a path is expected.")
                        .at(value.place),
                );
            }
            Some(Access::Run)
                if value.text.contains("://") || value.text.starts_with("npm:") || value.text.starts_with("jsr:") =>
            {
                self.note(Finding::ask("fetched-code", "Runs code from the network.").at(value.place));
            }
            Some(Access::Run) if value.text == "-" => {
                self.note(Finding::ask("piped-code", "Runs whatever text it is given as code.").at(value.place));
            }
            Some(access @ (Access::Mention | Access::Build)) => self.loose_value(value, access, state),
            Some(access) => self.access(value, access, state),
        }
    }

    /// Checks a word that may be a path, or have one after `=`, `@`, `file://` or an option's letter.
    pub(super) fn loose_value(&mut self, arg: &Arg, access: Access, state: &State) {
        let text = arg.text.as_str();
        let is_file_address = text.get(..7).is_some_and(|scheme| scheme.eq_ignore_ascii_case("file://"));
        let is_prose = access == Access::Mention && text.contains(char::is_whitespace) && !text.starts_with(['/', '.']);
        if is_prose || (text.contains("://") && !is_file_address) {
            return;
        }
        let after_letters =
            text.strip_prefix('-').map(|rest| rest.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric()));
        let whole = if is_file_address {
            text[7..].find('/').map(|slash| &text[7 + slash..])
        } else {
            after_letters.or(Some(text)).filter(|_| !text.starts_with("--"))
        };
        let after_signs = text.split(['=', '@', ':', ',']).skip(1).take(8);
        for path in whole.into_iter().chain(after_signs).filter(|path| !path.is_empty()) {
            // Many programs expand `~` themselves.
            let at_home = path.strip_prefix("~/").map(|rest| format!("{}/{rest}", self.paths.home()));
            self.access(&arg.with(at_home.as_deref().unwrap_or(path)), access, state);
        }
    }

    fn language(&mut self, language: Language, found: &Match<'_, '_>, args: &[Arg], state: &State, input: &Stream) {
        let place = place_of(args);
        let given = found
            .options
            .iter()
            .filter(|given| found.rule.replaces_first.has(&given.name) && given.meaning == Meaning::Value(Role::Text));
        let mut texts: Vec<&str> = given.filter_map(|given| given.value).collect();
        if language == Language::Gh {
            let filters = found.options.iter().filter(|given| given.name == "-q" || given.name.starts_with("--jq"));
            texts.extend(filters.filter_map(|given| given.value));
        } else if matches!(language, Language::Sql | Language::Request) {
            texts.extend(args[1..].iter().map(|arg| arg.text.as_str()).chain(input.as_deref()));
        } else if found.role(0) == Role::Text || language == Language::Jq {
            texts.extend(found.operands.first().map(|arg| arg.text.as_str()));
        }
        for effect in languages::effects(language, &texts.join("\n")) {
            match effect {
                Effect::Reads(path) => self.access(&Arg { text: path, place }, Access::Read, state),
                Effect::Writes(path) => self.access(&Arg { text: path, place }, Access::Write, state),
                Effect::Other(finding) => self.note(finding.at(place)),
            }
        }
    }

    fn output(&self, found: &Match<'_, '_>, state: &State, input: &Stream) -> Stream {
        let paths: Vec<&str> =
            found.roles().filter(|(_, role)| *role != Role::Text).map(|(arg, _)| arg.text.as_str()).collect();
        let has_plain_options =
            found.options.iter().all(|given| given.meaning != Meaning::Folder) && found.knows_every_option();
        match found.rule.prints.filter(|_| has_plain_options)? {
            Prints::Token => {
                found.operands.iter().all(|arg| !arg.text.starts_with(['-', '/', '.'])).then(|| TOKEN.into())
            }
            Prints::Files if paths.is_empty() => Some(format!("./{FOUND}")),
            Prints::Files => Some(paths.iter().map(|path| format!("{path}/{FOUND}")).collect::<Vec<_>>().join("\n")),
            Prints::Lines => input
                .clone()
                .filter(|lines| paths.is_empty() && lines.lines().all(|line| line.contains([FOUND, TOKEN]))),
            Prints::Operands => {
                let words: Vec<&str> = found.operands.iter().map(|arg| arg.text.as_str()).collect();
                Some(words.join(" ")).filter(|text| !text.contains('\\') && found.options.is_empty())
            }
            Prints::Folder => <&[_; 1]>::try_from(&state.folders[..]).ok().map(|[only]| format!("{only}/.")),
            Prints::GoModules => Some(format!("{}/go/pkg/mod", self.paths.home())),
            Prints::Project => self.is_in_project(state).then(|| self.paths.project().to_owned()),
        }
    }
}

fn unknown_argument(arg: &Arg) -> Finding {
    Finding::undecided("unknown-argument", "Has an argument that is not known until the command runs.").at(arg.place)
}

/// A filter decides whether a search reads `.env`, whatever the program does without one.
fn filtered(role: Role, lets_env_through: Option<bool>) -> Role {
    match (role, lets_env_through) {
        (Role::Search, Some(true)) => Role::SearchHidden,
        (Role::SearchHidden, Some(false)) => Role::Search,
        _ => role,
    }
}

/// Test runners take settings, addresses and even commands in the same places as paths.
fn looks_like_code(text: &str) -> bool {
    text.contains("://")
        || text.contains("data:")
        || text.contains([';', '`', '$', '&', '>', '"', '\n'])
        || (text.contains(' ') && !text.starts_with('/'))
}
