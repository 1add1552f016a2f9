//! A file of rules, as it is written. docs/triage.md describes each key.

use std::collections::HashMap;

use sayso_model::Risk;
use serde::Deserialize;
use toml::Spanned;

use super::pattern::List;
use crate::{Layer, paths::Access};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    #[serde(default)]
    pub sets: HashMap<String, List>,
    #[serde(default)]
    pub program: Vec<Spanned<Program>>,
    #[serde(default)]
    pub rule: Vec<Spanned<Rule>>,
}

/// The options that a program takes before its subcommand.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Program {
    pub names: List,
    /// They are taken after the subcommand too.
    #[serde(default)]
    pub anywhere: bool,
    /// `-name` is one option, the same as `--name`, and not four.
    #[serde(default)]
    pub single_dash: bool,
    #[serde(default)]
    pub options: Options,
}

/// What options mean. All but `flags` take a value.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub flags: List,
    pub text: List,
    pub read: List,
    pub write: List,
    /// Names a program to run, or a setting that can.
    pub run: List,
    /// Names a file of the project that is run or obeyed.
    pub source: List,
    pub folder: List,
    /// A glob that narrows a search.
    pub filter: List,
    /// Takes a name before its value, as in `jq --arg name value`.
    pub named: List,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: String,
    #[serde(default)]
    pub command: Vec<List>,
    /// A command as typed, in place of `command`.
    pub line: Option<String>,
    #[serde(default)]
    pub any_flag: List,
    #[serde(default)]
    pub unless_flag: List,
    #[serde(default)]
    pub only_known_options: bool,
    #[serde(default)]
    pub first_operand: List,
    #[serde(default)]
    pub any_operand: List,
    #[serde(default)]
    pub every_operand: List,
    pub min_operands: Option<usize>,
    pub max_operands: Option<usize>,
    pub verdict: Layer,
    pub risk: Option<Risk>,
    pub reason: String,
    pub detail: Option<String>,
    #[serde(default)]
    pub in_project: bool,
    #[serde(default)]
    pub options: Options,
    /// The last role stands for all further operands.
    #[serde(default)]
    pub operands: Vec<Role>,
    pub last_operand: Option<Role>,
    /// With one of these, the first role of `operands` is dropped: `grep -e x file`.
    #[serde(default)]
    pub replaces_first: List,
    pub language: Option<Language>,
    pub prints: Option<Prints>,
    #[serde(default)]
    pub matches: Vec<String>,
    #[serde(default)]
    pub does_not_match: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Text,
    List,
    Walk,
    Read,
    Search,
    SearchHidden,
    Source,
    Code,
    Write,
    Mention,
    /// The rest of the line is another command.
    Command,
    /// The rest of the line is text for a shell.
    Script,
}

impl Role {
    pub fn access(self) -> Option<Access> {
        Some(match self {
            Self::Text | Self::Command | Self::Script => return None,
            Self::List => Access::List,
            Self::Walk => Access::Walk,
            Self::Read => Access::Read,
            Self::Search => Access::Search,
            Self::SearchHidden => Access::SearchHidden,
            Self::Source => Access::Build,
            Self::Code => Access::Run,
            Self::Write => Access::Write,
            Self::Mention => Access::Mention,
        })
    }

    pub fn takes_the_rest(self) -> bool {
        matches!(self, Self::Command | Self::Script)
    }
}

/// A small language in a program's arguments, which triage reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    Sed,
    Awk,
    Jq,
    /// The filter in `gh --jq`.
    Gh,
    Sql,
    /// Everything that is sent to a server.
    Request,
}

/// What a command prints, for when that becomes another's arguments.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prints {
    /// A number, a hash or the name of a branch.
    Token,
    /// Paths below its operands.
    Files,
    /// Some of the lines that it is given.
    Lines,
    Operands,
    Folder,
    Project,
    /// Where Go keeps downloaded modules, unless it is told otherwise.
    GoModules,
}

impl Options {
    pub fn lists_mut(&mut self) -> [&mut List; 9] {
        let Self { flags, text, read, write, run, source, folder, filter, named } = self;
        [flags, text, read, write, run, source, folder, filter, named]
    }
}

impl Rule {
    pub fn lists_mut(&mut self) -> impl Iterator<Item = &mut List> {
        let conditions = [
            &mut self.any_flag,
            &mut self.unless_flag,
            &mut self.first_operand,
            &mut self.any_operand,
            &mut self.every_operand,
        ];
        self.command.iter_mut().chain(conditions).chain(self.options.lists_mut())
    }

    /// It is approved as a test or a build is, and not as a reader of files.
    pub fn runs_project_code(&self) -> bool {
        let is_no_reader = |role: &Role| matches!(role, Role::Text | Role::Source | Role::Command);
        self.verdict == Layer::Safe && self.in_project && self.operands.iter().all(is_no_reader)
    }

    /// For an operand or an option's value that the rule says nothing about.
    pub fn default_role(&self) -> Role {
        match self.verdict {
            Layer::Safe if self.runs_project_code() => Role::Source,
            Layer::Safe => Role::Read,
            _ => Role::Mention,
        }
    }
}
