//! Follows a script as a shell would, without running anything, and notes a finding for every part.
//!
//! Invariant: every command in the tree is visited, whether or not it would be reached. The work is bounded, and
//! running out of it is itself a reason to ask.

mod apply;
mod builtins;
mod call;
mod expand;
mod find;
mod launchers;
mod simple;
mod state;
mod variables;

use std::collections::HashSet;

pub use call::program_name;
pub use launchers::SHELLS;
use sayso_model::{Risk, text};
use state::State;

use crate::{
    Context, Rules,
    arg::{Arg, MARKS, UNKNOWN},
    paths::{Access, Paths, resolve},
    rules::format::Rule,
    shell::{self, Node, Origin, Place, Word},
    verdict::Finding,
};

/// One step is about one word looked at.
const MAX_STEPS: usize = 40_000;
const BYTES_IN_A_STEP: usize = 64;
const MAX_DEPTH: usize = 64;

/// What a command prints or is given to read, where that is known. It may hold marks.
type Stream = Option<String>;

pub struct Walk<'a> {
    pub findings: Vec<Finding>,
    pub matched: Vec<&'a Rule>,
    /// There is more to it than one plain command, if only inside `sh -c`.
    pub is_compound: bool,
    source: &'a str,
    paths: Paths<'a>,
    cwd: String,
    /// The user's and the repository's.
    added_rules: Vec<&'a Rules>,
    seen: HashSet<Finding>,
    /// The states in which `break` or `continue` left the loop that is being followed.
    escapes: Vec<State>,
    steps_left: usize,
    glob_budget: usize,
    depth: usize,
}

impl<'a> Walk<'a> {
    pub fn new(context: &'a Context, added_rules: Vec<&'a Rules>, source: &'a str) -> Self {
        Self {
            findings: Vec::new(),
            matched: Vec::new(),
            is_compound: false,
            source,
            paths: Paths::new(context),
            cwd: resolve::join("", &resolve::text_of(&context.cwd)),
            added_rules,
            seen: HashSet::new(),
            escapes: Vec::new(),
            steps_left: MAX_STEPS,
            glob_budget: 10_000,
            depth: 0,
        }
    }

    /// Follows the whole command. `folder` is where the agent says that it runs, if not in the session's folder.
    pub fn command(&mut self, folder: Option<&str>) {
        let whole = Place { start: 0, end: self.source.len() };
        let mut state = State::new(&self.cwd);
        if let Some(folder) = folder {
            state.folders = self.enter(&Arg { text: folder.to_owned(), place: whole }, &state);
        }
        self.parse_and_follow(self.source, Origin::At(0), whole, &mut state);
        for rules in self.added_rules.clone() {
            for (rule, _) in rules.line_rules().filter(|(_, line)| line.trim() == self.source.trim()) {
                self.matched.push(rule);
                self.note(rule.finding(&[]).at(whole));
            }
        }
        if self.source.contains(|character| text::is_hidden(character) && !matches!(character, '\n' | '\t')) {
            self.note(Finding::undecided("hidden-characters", "Has characters that cannot be seen."));
        }
        if self.steps_left == 0 {
            self.note(Finding::ask("too-involved", "Is too involved for Sayso to follow to the end."));
        }
        if self.findings.is_empty() {
            self.note(Finding::safe("nothing", "Runs no program"));
        }
    }

    fn note(&mut self, finding: Finding) {
        if self.seen.insert(finding.clone()) {
            self.findings.push(finding);
        }
    }

    /// Whether there was that much work left.
    fn spend(&mut self, steps: usize, bytes: usize) -> bool {
        self.steps_left = self.steps_left.saturating_sub(steps + bytes / BYTES_IN_A_STEP);
        self.steps_left > 0
    }

    fn deeper(&mut self, follow: impl FnOnce(&mut Self) -> Stream) -> Stream {
        if self.depth >= MAX_DEPTH {
            self.steps_left = 0;
        }
        self.depth += 1;
        let output = if self.spend(1, 0) { follow(self) } else { None };
        self.depth -= 1;
        output
    }

    fn parse_and_follow(&mut self, text: &str, origin: Origin, place: Place, state: &mut State) -> Stream {
        match shell::parse(text, origin) {
            Ok(node) => {
                self.is_compound |= node.plain_words().is_none();
                self.node(&node, state, &None)
            }
            Err(error) => {
                self.note(
                    Finding::ask("unreadable", "Sayso cannot read this command.").detail(error.to_string()).at(place),
                );
                None
            }
        }
    }

    /// Follows text that a command hands to a shell.
    fn script(&mut self, script: &Arg, state: &mut State) -> Stream {
        if !script.is_certain() {
            let finding = Finding::ask("opaque-code", "Runs code that is not known until the command runs.");
            self.note(finding.at(script.place));
        }
        let text = script.text.replace(MARKS, "_");
        let written = self.source.get(script.place.start..script.place.end).and_then(|written| written.find(&text));
        let origin = written.map_or(Origin::Within(script.place), |at| Origin::At(script.place.start + at));
        self.spend(10, text.len() * 4).then(|| self.parse_and_follow(&text, origin, script.place, state))?
    }

    fn node(&mut self, node: &Node, state: &mut State, input: &Stream) -> Stream {
        state.settle();
        self.deeper(|walk| match node {
            Node::Simple { words, redirects } => walk.simple(words, redirects, state, input),
            Node::Subshell(body) => walk.node(body, &mut state.clone(), input),
            Node::Pipeline(stages) => walk.pipeline(stages, state, input),
            Node::Redirected(body, redirects) => {
                let input = walk.redirects(redirects, state, input);
                walk.node(body, state, &input).filter(|_| redirects.is_empty())
            }
            _ => {
                walk.control(node, state, input);
                None
            }
        })
    }

    fn control(&mut self, node: &Node, state: &mut State, input: &Stream) {
        match node {
            Node::Sequence(parts) => parts.iter().for_each(|part| drop(self.node(part, state, &None))),
            Node::AndOr(first, rest) => self.and_or(first, rest, state),
            Node::Maybe(body) => {
                let before = state.clone();
                self.node(body, state, &None);
                state.merge(&before);
            }
            Node::Not(body) => {
                self.node(body, state, input);
                state.settle();
            }
            Node::For { variable, values, body } => self.for_loop(variable, values.as_deref(), body, state),
            Node::While { condition, body } => self.repeat(state, |walk, state| {
                walk.node(condition, state, input);
                walk.escapes.push(state.clone());
                walk.node(body, state, &None);
            }),
            Node::Words(words) => words.iter().for_each(|word| drop(self.expand_whole(word, state))),
            Node::Function { name, body } => {
                let finding = Finding::ask("function", "Defines a function, which can stand in for any command.");
                self.note(finding.risk(Risk::Medium).at(name.place));
                self.node(body, &mut state.for_new_shell(), &None);
            }
            Node::Simple { .. } | Node::Subshell(_) | Node::Pipeline(_) | Node::Redirected(..) => {}
        }
    }

    fn pipeline(&mut self, stages: &[Node], state: &mut State, input: &Stream) -> Stream {
        let (mut stream, mut last) = (input.clone(), state.clone());
        for stage in stages {
            last = state.clone();
            stream = self.node(stage, &mut last, &stream);
        }
        // zsh runs the last stage in the shell itself.
        state.merge(&last);
        stream
    }

    fn and_or(&mut self, first: &Node, rest: &[(bool, Node)], state: &mut State) {
        self.node(first, state, &None);
        // Every state in which the chain may have stopped short.
        let mut stopped = state.clone();
        for (after_success, node) in rest {
            stopped.merge(state);
            if *after_success {
                state.folders_on_failure.clear();
                self.node(node, state, &None);
            } else {
                state.merge(&stopped);
                self.node(node, state, &None);
                state.merge(&stopped);
            }
        }
        state.merge(&stopped);
    }

    fn for_loop(&mut self, variable: &str, words: Option<&[Word]>, body: &Node, state: &mut State) {
        let mut values: Vec<Arg> = words.into_iter().flatten().flat_map(|word| self.expand(word, state)).collect();
        if values.is_empty() {
            values.push(Arg { text: UNKNOWN.into(), place: Place::default() });
        }
        for value in values {
            self.assign(variable, &value, false, state);
            self.repeat(state, |walk, state| {
                state.set(variable, &value.text);
                walk.node(body, state, &None);
            });
        }
        state.set(variable, &state::unknown());
    }

    /// Follows a loop's body until another round could change nothing.
    fn repeat(&mut self, state: &mut State, mut round: impl FnMut(&mut Self, &mut State)) {
        let outer = self.escapes.len();
        while self.spend(1, 0) {
            let before = state.clone();
            let mut after = state.clone();
            round(self, &mut after);
            // They are kept for the loops around this one, which `break 2` leaves too.
            self.spend(self.escapes.len() - outer, 0);
            self.escapes[outer..].iter().chain([&after]).for_each(|other| state.merge(other));
            if *state == before {
                break;
            }
        }
    }

    fn access(&mut self, path: &Arg, access: Access, state: &State) {
        let folders = if path.text.starts_with('/') { &state.folders[..1] } else { &state.folders };
        for folder in folders {
            let is_affordable = self.spend(4 + path.text.matches('/').count() / 4, path.text.len() + folder.len());
            if let Some(finding) = is_affordable.then(|| self.paths.judge(folder, &path.text, access)).flatten() {
                self.note(finding.at(path.place));
            }
        }
    }
}
