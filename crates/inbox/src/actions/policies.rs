//! Changing policies. One cell, several, and a whole file all become the same list of checked changes.

use sayso_model::{Error, Policy, Preview, Result, Surface};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use ts_rs::TS;

use crate::{
    Action, ActionSpec, Call, Inbox, NoInput,
    policy::{PolicyChange, file},
};

pub(super) fn actions() -> Vec<Action> {
    vec![
        changing(
            ActionSpec::writes("policy.set", "Change a policy")
                .about("Settings", "Sets whether one action is allowed, asks or is off on one surface.")
                .summary(|cell: &Cell| format!("Set {}", cell.describe())),
            |inbox, cell| check_all(inbox, vec![cell]),
        ),
        changing(
            ActionSpec::writes("policy.update", "Change several policies")
                .about("Settings", "Sets or resets several policies at once, all or none.")
                .summary(|input: &Update| {
                    format!("Set {}", input.changes.iter().map(Cell::describe).collect::<Vec<_>>().join("; "))
                }),
            |inbox, input| check_all(inbox, input.changes),
        ),
        changing(
            ActionSpec::writes("policy.import", "Import policies")
                .about("Settings", "Replaces all policies with those of an exported file.")
                .summary(|input: &PolicyText| {
                    let lines =
                        input.text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
                    format!("Import policies: {}", lines.collect::<Vec<_>>().join(" "))
                }),
            import,
        ),
        ActionSpec::reads("policy.export", "Export policies")
            .about("Settings", "The policies that differ from the defaults, as a TOML file.")
            .run(|call, _: NoInput| {
                std::future::ready(Ok(PolicyText { text: file::write(&call.inbox.rules().chosen) }))
            }),
    ]
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(rename = "PolicyEdit")]
struct Cell {
    /// An id or an alias.
    action: String,
    surface: Surface,
    /// Null resets it to the default.
    #[serde(deserialize_with = "Option::deserialize")]
    policy: Option<Policy>,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Update {
    changes: Vec<Cell>,
}

#[derive(Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct PolicyText {
    text: String,
}

#[derive(Serialize, TS)]
struct PoliciesChanged {
    /// A sentence for each cell that changed.
    changed: Vec<String>,
}

impl Cell {
    fn describe(&self) -> String {
        format!("{} from {} to {}", self.action, self.surface.label(), self.policy.map_or("its default", Policy::label))
    }
}

struct Checked {
    change: PolicyChange,
    from: Policy,
    to: Policy,
}

fn changing<I>(spec: ActionSpec<I>, changes: fn(&Inbox, I) -> Result<Vec<Checked>>) -> Action
where
    I: DeserializeOwned + JsonSchema + TS + Send + 'static,
{
    spec.on(&[Surface::Voice, Surface::Remote], Policy::Disabled)
        .reserved_for_people()
        .always_in_app()
        .unrecorded()
        .asks_when(move |call, input| async move { Ok(loosens_its_own(&call, &changes(&call.inbox, input)?)) })
        .preview(move |call, input| async move {
            Ok(Preview { steps: sentences(&changes(&call.inbox, input)?), ..Preview::default() })
        })
        .run(move |call, input| async move {
            // `policy.set` governs all three, or its policy could be sidestepped.
            call.ensure_enabled("policy.set").await?;
            let checked = changes(&call.inbox, input)?;
            let changed = sentences(&checked);
            let changes: Vec<PolicyChange> = checked.into_iter().map(|checked| checked.change).collect();
            call.inbox.set_policies(&(&call.caller).into(), &changes, &changed).await?;
            Ok(PoliciesChanged { changed })
        })
}

fn loosens_its_own(call: &Call, changes: &[Checked]) -> Option<String> {
    let surface = call.caller.surface;
    let loosens = changes.iter().any(|checked| checked.change.surface == surface && checked.to < checked.from);
    if loosens && surface != Surface::App {
        return Some(format!("{} cannot loosen its own policies without approval.", surface.label()));
    }
    let governing = &call.inbox.0.registry.resolve("policy.set").ok()?.facts;
    let ruling = call.inbox.rules().ruling(governing, surface);
    (ruling.policy == Policy::Ask).then_some(ruling.reason)
}

fn sentences(changes: &[Checked]) -> Vec<String> {
    let sentence = |Checked { change, from, to }: &Checked| {
        format!("{} from {}: {} becomes {}.", change.action, change.surface.label(), from.label(), to.label())
    };
    changes.iter().filter(|checked| checked.from != checked.to).map(sentence).collect()
}

fn check_all(inbox: &Inbox, cells: Vec<Cell>) -> Result<Vec<Checked>> {
    cells.iter().map(|cell| check(inbox, &cell.action, cell.surface, cell.policy)).collect()
}

fn check(inbox: &Inbox, action: &str, surface: Surface, policy: Option<Policy>) -> Result<Checked> {
    let (rules, facts) = (inbox.rules(), &inbox.0.registry.resolve(action)?.facts);
    let (cell, from) = (rules.cell(facts, surface), rules.preferred(facts, surface));
    let is_no_change = |policy| policy == from && policy == cell.policy;
    if policy.is_some_and(|policy| !cell.options.contains(&policy) && !is_no_change(policy)) {
        return Err(Error::refused(cell.restriction.unwrap_or_default()));
    }
    let change = PolicyChange { action: facts.id, surface, policy: policy.filter(|policy| *policy != cell.default) };
    Ok(Checked { change, from, to: policy.unwrap_or(cell.default) })
}

fn import(inbox: &Inbox, input: PolicyText) -> Result<Vec<Checked>> {
    // A failed export leaves an empty file, and importing that would reset every policy.
    if input.text.trim_start_matches('\u{FEFF}').trim().is_empty() {
        return Err(Error::invalid("The file is empty, so nothing was imported"));
    }
    let mut file = file::parse(&input.text, &inbox.0.registry);
    let misplaced =
        file.settings.iter().map(|set| format!("line {}: only an administrator's file caps settings", set.line));
    file.problems.extend(misplaced);
    let mut changes = Vec::new();
    for set in &file.policies {
        match check(inbox, set.action, set.surface, Some(set.policy)) {
            Ok(checked) => changes.push(checked),
            Err(error) => file.problems.push(format!("line {}: {error}", set.line)),
        }
    }
    if !file.problems.is_empty() {
        return Err(Error::invalid(format!("Nothing was imported.\n{}", file.problems.join("\n"))));
    }
    for (action, surface) in inbox.rules().chosen.keys() {
        if !file.policies.iter().any(|set| (set.action, set.surface) == (action, *surface)) {
            changes.extend(check(inbox, action, *surface, None).ok());
        }
    }
    Ok(changes)
}
