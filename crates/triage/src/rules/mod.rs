//! Rules as data: the built-in ones, a user's and a repository's.

mod always_ask;
pub mod format;
pub mod matching;
pub mod pattern;

use std::{
    collections::HashMap,
    io::{ErrorKind, Read},
    path::Path,
    sync::{Arc, LazyLock},
};

pub use always_ask::always_ask;
use format::{File, Program, Rule};
use matching::Match;
use pattern::{List, Sets};

use crate::{Context, Layer, NoFiles, arg::Arg, walk::Walk};

/// Where a repository keeps its rules, from its root.
pub const REPOSITORY_RULES: &str = ".sayso/rules.toml";
const MAX_FILE_BYTES: usize = 256 * 1024;

macro_rules! built_in_files {
    ($($name:literal)+) => { [$(($name, include_str!(concat!("../../rules/", $name)))),+] };
}

const BUILT_IN_FILES: [(&str, &str); 12] = built_in_files!(
    "sets.toml" "reading.toml" "files.toml" "system.toml" "wrappers.toml" "git.toml" "forges.toml" "tasks.toml"
    "builds.toml" "packages.toml" "network.toml" "services.toml"
);

static BUILT_IN: LazyLock<Rules> = LazyLock::new(|| {
    let mut rules = Rules::default();
    let added = BUILT_IN_FILES.iter().try_for_each(|(name, text)| rules.add(text, name, None).map(drop));
    added.map_or_else(Rules::unreadable, |()| rules)
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    User,
    /// Comes with code that the person may not have read, so it can only tighten.
    Repository,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file}{}: {message}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct RulesError {
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
}

#[derive(Debug, Default)]
pub struct Rules {
    rules: Vec<Rule>,
    by_name: HashMap<String, Vec<usize>>,
    /// Those whose program is a wildcard.
    for_any_name: Vec<usize>,
    programs: Vec<Program>,
    sets: Sets,
    problem: Option<RulesError>,
}

impl Rules {
    /// Loaded on first use. Their examples are checked by a test.
    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    /// Reads a file of rules. A missing file has none. One that cannot be read has a [`problem`](Self::problem),
    /// and while a context holds it, nothing is safe.
    pub fn read(path: &Path, source: Source) -> Self {
        let name = path.display().to_string();
        let failed = |message: String| Self::unreadable(RulesError { file: name.clone(), line: None, message });
        let mut bytes = Vec::new();
        // Opening a pipe would wait for ever.
        let read = path.metadata().and_then(|found| match found.is_file() {
            true => std::fs::File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes),
            false => Err(std::io::Error::other("it is not a regular file")),
        });
        match (read, String::from_utf8(bytes)) {
            (Err(error), _) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => Self::default(),
            (Err(error), _) if error.kind() == ErrorKind::NotADirectory => Self::default(),
            (Err(error), _) => failed(error.to_string()),
            (_, Err(_)) => failed("it is not UTF-8 text; save it as UTF-8".into()),
            (_, Ok(text)) => Self::parse(&text, &name, source).unwrap_or_else(Self::unreadable),
        }
    }

    /// Reads rules from text, and checks their examples. `file` names it in errors.
    pub fn parse(text: &str, file: &str, source: Source) -> Result<Self, RulesError> {
        let error = |line, message| RulesError { file: file.to_owned(), line, message };
        if text.len() > MAX_FILE_BYTES {
            return Err(error(None, format!("it is larger than {} KiB", MAX_FILE_BYTES / 1024)));
        }
        let mut rules = Self::default();
        let lines = rules.add(text, file, Some(Self::built_in()))?;
        for (rule, line) in rules.rules.iter().zip(lines) {
            if source == Source::Repository && rule.verdict == Layer::Safe {
                let message = format!("“{}” approves, and a repository's rules can only tighten", rule.id);
                return Err(error(Some(line), message));
            }
            rules.check_examples(rule).map_err(|message| error(Some(line), message))?;
        }
        Ok(rules)
    }

    pub fn problem(&self) -> Option<&RulesError> {
        self.problem.as_ref()
    }

    fn unreadable(problem: RulesError) -> Self {
        Self { problem: Some(problem), ..Self::default() }
    }

    /// Returns the line of each new rule.
    fn add(&mut self, text: &str, name: &str, inherited: Option<&Self>) -> Result<Vec<usize>, RulesError> {
        let text = text.trim_start_matches('\u{FEFF}');
        let line_starts: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
        let line = |at: usize| line_starts.partition_point(|end| *end < at) + 1;
        let error =
            |at: Option<usize>, message: String| RulesError { file: name.to_owned(), line: at.map(line), message };
        let file: File = toml::from_str(text)
            .map_err(|cause| error(cause.span().map(|span| span.start), cause.message().to_owned()))?;
        self.sets.extend(file.sets);
        let sets = &self.sets;
        let find = |name: &str| sets.get(name).or_else(|| inherited?.sets.get(name)).cloned();
        for program in file.program {
            let (at, mut program) = (program.span().start, program.into_inner());
            let mut lists = program.options.lists_mut().into_iter().chain([&mut program.names]);
            lists.try_for_each(|list| list.fill_in(&find)).map_err(|message| error(Some(at), message))?;
            drop(lists);
            self.programs.push(program);
        }
        let mut lines = Vec::new();
        for rule in file.rule {
            let (at, mut rule) = (rule.span().start, rule.into_inner());
            let filled = rule.lists_mut().try_for_each(|list| list.fill_in(&find));
            filled.and_then(|()| check_shape(&rule, &self.rules)).map_err(|message| error(Some(at), message))?;
            match rule.command.first() {
                Some(names) if names.entries().any(|name| name.contains('*')) => {
                    self.for_any_name.push(self.rules.len())
                }
                Some(names) => names
                    .entries()
                    .for_each(|name| self.by_name.entry(name.to_owned()).or_default().push(self.rules.len())),
                None => {}
            }
            self.rules.push(rule);
            lines.push(line(at));
        }
        Ok(lines)
    }

    fn check_examples(&self, rule: &Rule) -> Result<(), String> {
        let context = example_context();
        let added = if std::ptr::eq(self, Self::built_in()) { Vec::new() } else { vec![self] };
        let is_matched = |example: &str| {
            let mut walk = Walk::new(&context, added.clone(), example);
            walk.command(None);
            walk.matched.iter().any(|matched| std::ptr::eq(*matched, rule))
        };
        if let Some(example) = rule.matches.iter().find(|example| !is_matched(example)) {
            return Err(format!("“{}” does not match its example: {example}", rule.id));
        }
        match rule.does_not_match.iter().find(|example| is_matched(example)) {
            Some(example) => Err(format!("“{}” matches what it should not: {example}", rule.id)),
            None => Ok(()),
        }
    }

    pub(crate) fn set_has(&self, set: &str, word: &str) -> bool {
        self.sets.get(set).is_some_and(|set| set.fits(word))
    }

    pub(crate) fn line_rules(&self) -> impl Iterator<Item = (&Rule, &str)> {
        self.rules.iter().filter_map(|rule| Some((rule, rule.line.as_deref()?)))
    }

    /// The rules that match a program and its arguments, in the order in which they are written.
    pub(crate) fn matching<'a>(&self, name: &str, args: &'a [Arg]) -> Vec<Match<'_, 'a>> {
        let mut indexes = self.by_name.get(name).cloned().unwrap_or_default();
        indexes.extend(self.for_any_name.iter().filter(|index| self.rules[**index].command[0].fits(name)));
        indexes.sort_unstable();
        let program = self.programs.iter().chain(&Self::built_in().programs).find(|program| program.names.has(name));
        indexes.into_iter().filter_map(|index| self.rules[index].read(program, args)).collect()
    }

    /// Whether some rule names this program.
    pub(crate) fn knows(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }
}

fn example_context() -> Context {
    let context = Context::new("/home/user/project", "/home/user/project", "/home/user");
    Context { files: Arc::new(NoFiles), temp_folders: vec!["/tmp".into()], ..context }
}

fn check_shape(rule: &Rule, earlier: &[Rule]) -> Result<(), String> {
    let mut flags = rule.any_flag.entries().chain(rule.unless_flag.entries());
    let problem = if earlier.iter().any(|other| other.id == rule.id) {
        "has the same id as an earlier rule"
    } else if rule.command.is_empty() == rule.line.is_none() {
        "needs either `command` or `line`"
    } else if rule.command.iter().any(List::is_empty) {
        "has an empty word in `command`"
    } else if rule.line.is_some() && rule.verdict == Layer::Safe {
        "approves a `line`; use `command` for that"
    } else if flags.any(|flag| !flag.starts_with('-')) {
        "has a flag that does not start with a dash"
    } else if rule.matches.is_empty() && rule.line.is_none() {
        "needs at least one example in `matches`"
    } else {
        return Ok(());
    };
    Err(format!("“{}” {problem}", rule.id))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_rule_matches_its_examples_and_gives_them_its_verdict() {
        let rules = Rules::built_in();
        assert_eq!(rules.problem(), None);
        let mut failures = Vec::new();
        for rule in &rules.rules {
            failures.extend(rules.check_examples(rule).err());
            for example in &rule.matches {
                let verdict = crate::judge_command(example, &example_context());
                if verdict.layer != rule.verdict {
                    failures
                        .push(format!("“{}”: {example} is {:?}: {}", rule.id, verdict.layer, verdict.reasons[0].text));
                }
            }
        }
        assert!(failures.is_empty(), "{}", failures.join("\n"));
    }
}
