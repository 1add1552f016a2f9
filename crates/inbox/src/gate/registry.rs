use std::collections::HashMap;

use sayso_model::{ActionInfo, Error, Result, typescript::Declarations};

use crate::{Action, actions, policy::Rules};

pub struct Registry {
    actions: Vec<Action>,
    by_name: HashMap<String, usize>,
}

impl Registry {
    /// The core's actions and these.
    pub fn with(more: Vec<Action>) -> Result<Self> {
        let actions: Vec<Action> = actions::all().into_iter().chain(more).collect();
        let mut by_name = HashMap::new();
        for (index, action) in actions.iter().enumerate() {
            let facts = &action.facts;
            if facts.reserved_for_people && facts.defaults.keys().any(|surface| surface.is_agent()) {
                return Err(Error::failed(format!("{} is reserved for people, yet offered to agents", facts.id)));
            }
            for name in aliases(action).into_iter().chain([facts.id.to_owned()]) {
                if by_name.insert(name.clone(), index).is_some_and(|other| other != index) {
                    return Err(Error::failed(format!("Two actions are called {name}")));
                }
            }
        }
        Ok(Self { actions, by_name })
    }

    /// Finds an action by its id or an alias, in any letter case.
    pub(crate) fn resolve(&self, name: &str) -> Result<&Action> {
        let index = self.by_name.get(&name.trim().to_lowercase());
        let unknown = || Error::not_found(format!("There is no action “{name}”. `sayso actions` lists them"));
        index.map(|index| &self.actions[*index]).ok_or_else(unknown)
    }

    /// The actions that have a policy, as they are before anyone sets one.
    pub fn describe_defaults(&self) -> Vec<ActionInfo> {
        self.describe(&Rules::default())
    }

    pub(crate) fn describe(&self, rules: &Rules) -> Vec<ActionInfo> {
        let describe = |action: &Action| {
            let facts = &action.facts;
            let cells = rules.cells(facts);
            ActionInfo {
                id: facts.id.to_owned(),
                title: facts.title.to_owned(),
                description: facts.description.to_owned(),
                area: facts.area.to_owned(),
                effect: facts.effect,
                aliases: aliases(action),
                input_schema: (action.input_schema)(),
                policies: cells.iter().map(|cell| (cell.surface, cell.policy)).collect(),
                cells,
            }
        };
        self.actions.iter().filter(|action| !action.facts.internal).map(describe).collect()
    }

    /// The interface that types the window's calls. What it refers to is added to `declarations`.
    pub fn typescript(&self, declarations: &mut Declarations) -> String {
        let entries = self.actions.iter().map(|action| {
            let (input, output) = (action.typescript)(declarations);
            format!("  \"{}\": {{ input: {input}; output: {output} }};\n", action.facts.id)
        });
        format!("export interface Actions {{\n{}}}\n", entries.collect::<String>())
    }
}

fn aliases(action: &Action) -> Vec<String> {
    let declared = action.facts.aliases.iter().map(|alias| (*alias).to_owned());
    declared.chain([action.facts.id.replace('.', "_")]).collect()
}
