//! The policy file, in TOML: what `policy export` writes, and what an import or an administrator supplies.

use sayso_model::{Error, Policy, Result, Surface};
use serde_json::Value;
use toml::de::{DeTable, DeValue};

use super::{possible_policies, rules::Table};
use crate::Registry;

const HEADER: &str = "\
# Sayso's policies, where they differ from the defaults. Importing this file resets every other cell.
# Surfaces: app, cli, session_agent, mcp, voice, remote. Policies: allow, ask, disabled.
#
# [actions.\"session.stop\"]
# mcp = \"disabled\"
";

/// What could be read of a file, and a line for each thing that could not.
#[derive(Default)]
pub(crate) struct PolicyFile {
    pub policies: Vec<PolicyLine>,
    pub settings: Vec<SettingLine>,
    pub problems: Vec<String>,
}

pub(crate) struct PolicyLine {
    pub line: usize,
    pub action: &'static str,
    pub surface: Surface,
    pub policy: Policy,
}

pub(crate) struct SettingLine {
    pub line: usize,
    pub key: String,
    pub value: Value,
}

pub(crate) fn write(chosen: &Table) -> String {
    let mut text = HEADER.to_owned();
    let mut previous = None;
    for ((action, surface), policy) in chosen {
        if previous.replace(action) != Some(action) {
            text += &format!("\n[actions.\"{action}\"]\n");
        }
        text += &format!("{surface} = \"{policy}\"\n");
    }
    text
}

pub(crate) fn parse(text: &str, registry: &Registry) -> PolicyFile {
    let text = text.trim_start_matches('\u{FEFF}');
    let line_at = |offset: usize| text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
    let mut file = PolicyFile::default();
    let mut leaves = Vec::new();
    match DeTable::parse(text) {
        Ok(table) => flatten(table.get_ref(), "", &mut leaves),
        Err(error) => {
            let line = line_at(error.span().map_or(0, |span| span.start));
            file.problems.push(format!("line {line}: this is not TOML: {}", error.message()));
        }
    }
    leaves.sort_by_key(|leaf| leaf.offset);
    for leaf in leaves {
        let line = line_at(leaf.offset);
        if let Err(error) = file.add(line, leaf, registry) {
            file.problems.push(format!("line {line}: {error}"));
        }
    }
    file
}

/// A value under its dotted path, so that `[actions."a.b"]` and `[actions.a.b]` mean the same.
struct Leaf {
    path: String,
    offset: usize,
    /// `None` for a table with nothing in it.
    value: Option<Value>,
}

fn flatten(table: &DeTable<'_>, prefix: &str, leaves: &mut Vec<Leaf>) {
    for (key, value) in table {
        let path = format!("{prefix}{}", key.get_ref().trim().to_lowercase());
        let value = match value.get_ref() {
            DeValue::Table(inner) if inner.is_empty() => None,
            DeValue::Table(inner) => {
                flatten(inner, &format!("{path}."), leaves);
                continue;
            }
            DeValue::String(text) => Some(Value::from(text.as_ref())),
            DeValue::Boolean(flag) => Some(Value::from(*flag)),
            other => Some(Value::from(format!("a value of type {}", other.type_str()))),
        };
        leaves.push(Leaf { path, offset: key.span().start, value });
    }
}

impl PolicyFile {
    fn add(&mut self, line: usize, leaf: Leaf, registry: &Registry) -> Result<()> {
        match (leaf.path.split_once('.'), leaf.value) {
            (Some(("actions", action)), None) => registry.resolve(action).map(drop),
            (None, None) if matches!(leaf.path.as_str(), "actions" | "settings") => Ok(()),
            (Some(("actions", cell)), Some(value)) => self.add_policy(line, cell, &value, registry),
            (Some(("settings", key)), Some(value)) => {
                self.settings.push(SettingLine { line, key: key.to_owned(), value });
                Ok(())
            }
            _ => Err(Error::invalid(format!("“{}” belongs under [actions.\"…\"] or [settings]", leaf.path))),
        }
    }

    fn add_policy(&mut self, line: usize, cell: &str, value: &Value, registry: &Registry) -> Result<()> {
        let needs_surface = || Error::invalid(format!("“{cell}” needs a surface, as in: cli = \"ask\""));
        let (name, surface) =
            cell.rsplit_once('.').filter(|_| registry.resolve(cell).is_err()).ok_or_else(needs_surface)?;
        let action = &registry.resolve(name)?.facts;
        let surface: Surface = surface.parse()?;
        let policy = Policy::from_words(&value.as_str().map_or_else(|| value.to_string(), str::to_owned))?;
        if let (possible, Some(why)) = possible_policies(action, surface)
            && !possible.contains(&policy)
        {
            return Err(Error::invalid(why));
        }
        if let Some(earlier) = self.policies.iter().find(|set| (set.action, set.surface) == (action.id, surface)) {
            return Err(Error::invalid(format!(
                "{} from {surface} is already set on line {}",
                action.id, earlier.line
            )));
        }
        self.policies.push(PolicyLine { line, action: action.id, surface, policy });
        Ok(())
    }
}
