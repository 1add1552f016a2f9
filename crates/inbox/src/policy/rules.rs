//! The policy in force for an action on a surface: the stricter of the person's choice and an administrator's
//! floor, within what the invariants permit.

use std::collections::BTreeMap;

use sayso_model::{Caller, Effect, Policy, PolicyCell, ShareLevel, Surface};

use super::managed::Managed;
use crate::action::Facts;

pub(crate) type Table = BTreeMap<(String, Surface), Policy>;

#[derive(Default, Clone)]
pub(crate) struct Rules {
    pub chosen: Table,
    pub managed: Managed,
}

pub(crate) struct Ruling {
    pub policy: Policy,
    /// Why it asks or is off, as a sentence.
    pub reason: String,
}

/// The policies that a cell can ever have, loosest first, and why it lacks the others.
pub(crate) fn possible_policies(action: &Facts, surface: Surface) -> (&'static [Policy], Option<String>) {
    let (id, label) = (action.id, surface.label());
    let (policies, why): (&[Policy], String) = if surface.is_agent() && action.reserved_for_people {
        (&[Policy::Disabled], format!("An agent can never use {id}: only a person answers, grants or configures."))
    } else if !action.defaults.contains_key(&surface) {
        (&[Policy::Disabled], format!("{id} is never available from {label}."))
    } else if surface.is_agent() && action.gives_access {
        (&[Policy::Ask, Policy::Disabled], format!("An agent can at most propose {id}, since it lets someone in."))
    } else if action.internal {
        (&[Policy::Allow], format!("{id} is part of how Sayso works, and has no policy."))
    } else if surface == Surface::App && action.always_in_app {
        (&[Policy::Allow], format!("{id} is always allowed in the app, so that you cannot be locked out."))
    } else if !action.can_ask {
        (&[Policy::Allow, Policy::Disabled], format!("{id} is either allowed or off; it cannot ask."))
    } else {
        return (Policy::ALL, None);
    };
    (policies, Some(why))
}

impl Rules {
    /// What the person chose or the default, before any floor.
    pub fn preferred(&self, action: &Facts, surface: Surface) -> Policy {
        self.chosen.get(&(action.id.to_owned(), surface)).copied().unwrap_or_else(|| default(action, surface))
    }

    fn floor(&self, action: &Facts, surface: Surface) -> Policy {
        let set = self.managed.floors.get(&(action.id.to_owned(), surface)).copied().unwrap_or(Policy::Allow);
        let in_doubt = self.managed.problem.is_some() && action.effect != Effect::Reads && action.can_ask;
        set.max(if in_doubt { Policy::Ask } else { Policy::Allow })
    }

    pub fn cell(&self, action: &Facts, surface: Surface) -> PolicyCell {
        let (possible, mut restriction) = possible_policies(action, surface);
        let nearest = |wanted: Policy| possible.iter().copied().find(|policy| *policy >= wanted).unwrap_or(possible[0]);
        let floor = nearest(self.floor(action, surface));
        let managed = floor != possible[0];
        if managed {
            restriction = Some(match &self.managed.problem {
                Some(problem) => format!("Your administrator's policy cannot be read, so changes ask first. {problem}"),
                None => format!("Your administrator sets {} from {} to {}.", action.id, surface.label(), floor.label()),
            });
        }
        PolicyCell {
            surface,
            policy: nearest(self.preferred(action, surface)).max(floor),
            default: default(action, surface),
            offered: action.defaults.contains_key(&surface),
            options: possible.iter().copied().filter(|policy| *policy >= floor).collect(),
            managed,
            restriction,
        }
    }

    pub fn cells(&self, action: &Facts) -> Vec<PolicyCell> {
        Surface::ALL.iter().map(|surface| self.cell(action, *surface)).collect()
    }

    /// The policy of the caller's surface, narrowed for a call from a linked inbox.
    pub fn ruling_for(&self, action: &Facts, caller: &Caller) -> Ruling {
        let is_shared = |shares: &BTreeMap<_, ShareLevel>| {
            action.shared_from.is_some_and(|least| shares.values().any(|level| *level >= least))
        };
        let reason = if caller.peer.is_some() && caller.origin().is_agent() {
            "An agent gains nothing on another machine.".to_owned()
        } else if caller.shares().is_some_and(|shares| !is_shared(shares)) {
            format!("What is shared with you does not include {}.", action.id)
        } else {
            return self.ruling(action, caller.surface);
        };
        Ruling { policy: Policy::Disabled, reason }
    }

    pub fn ruling(&self, action: &Facts, surface: Surface) -> Ruling {
        let cell = self.cell(action, surface);
        let is_imposed = cell.options.first() == Some(&cell.policy);
        let reason = cell.restriction.filter(|_| is_imposed).unwrap_or_else(|| {
            format!("Your policy for {} sets {} to {}.", surface.label(), action.id, cell.policy.label())
        });
        Ruling { policy: cell.policy, reason }
    }
}

fn default(action: &Facts, surface: Surface) -> Policy {
    action.defaults.get(&surface).copied().unwrap_or(Policy::Disabled)
}
