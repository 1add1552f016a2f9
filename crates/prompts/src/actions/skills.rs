use std::collections::BTreeSet;

use sayso_inbox::{Action, ActionSpec, Call, NoInput};
use sayso_model::{Error, Policy, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Places,
    export::add_removals,
    files::Blob,
    front_matter::FrontMatter,
    library::{AREA, Library, Proposal, blocking},
    names::skill_name,
    plan::{EntryChange, Plan},
    source::SKILL_FILE,
    store::{
        exports::{self, Owner},
        skills::{self, Skill},
    },
};

pub(super) fn actions(library: &Library) -> Vec<Action> {
    vec![
        library.change(
            ActionSpec::destroys("skill.remove", "Remove a skill")
                .about(AREA, "Removes a skill from the library, with the copies that are still as Sayso wrote them.")
                .summary(|input: &Remove| format!("Remove the skill “{}”", input.name)),
        ),
        ActionSpec::reads("skill.list", "List skills")
            .about(AREA, "The skills in the library. asset.list has those in the agents' folders.")
            .for_agents(Policy::Allow)
            .run(list),
        ActionSpec::reads("skill.get", "Read a skill")
            .about(AREA, "A skill's instructions and the names of its files.")
            .for_agents(Policy::Allow)
            .run(get),
    ]
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Get {
    name: String,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Remove {
    name: String,
    /// From a preview. The call fails if the preview would now differ.
    fingerprint: Option<String>,
}

#[derive(Serialize, TS)]
struct SkillContents {
    /// Its `SKILL.md`, without the header.
    instructions: String,
    files: Vec<SkillFile>,
}

#[derive(Serialize, TS)]
struct SkillFile {
    path: String,
    bytes: u32,
    executable: bool,
}

async fn list(call: Call, _: NoInput) -> Result<Vec<Skill>> {
    Ok(skills::list(call.store().reader()).await?)
}

async fn get(call: Call, input: Get) -> Result<SkillContents> {
    let files = skills::files(call.store().reader(), find(&call, &input.name).await?.id).await?;
    let text = files.get(SKILL_FILE).and_then(Blob::text).unwrap_or_default();
    let listed = files.iter().map(|(path, blob)| SkillFile {
        path: path.to_string(),
        bytes: blob.bytes.len() as u32,
        executable: blob.executable,
    });
    Ok(SkillContents { instructions: FrontMatter::of(&text).body.to_owned(), files: listed.collect() })
}

impl Proposal for Remove {
    fn shown(&self) -> Option<&str> {
        self.fingerprint.as_deref()
    }

    async fn plan(self, call: &Call, _: &Places) -> Result<Plan> {
        let skill = find(call, &self.name).await?;
        let mut copies = exports::all(call.store().reader()).await?;
        copies.retain(|file| file.owner == Owner::Skill(skill.id));
        let folders: BTreeSet<_> =
            copies.iter().map(|file| file.root.folder().join(&skill.name).display().to_string()).collect();
        let mut plan = Plan {
            targets: [format!("Skills / {}", skill.name)].into_iter().chain(folders).collect(),
            steps: vec![format!("Removes it from the library. It came from {}.", skill.source)],
            name: skill.name,
            version: Some(skill.version),
            entry: EntryChange::RemoveSkill(skill.id),
            ..Plan::default()
        };
        blocking(move || add_removals(&mut plan, copies.iter()).map(|()| plan)).await
    }
}

pub(super) async fn find(call: &Call, name: &str) -> Result<Skill> {
    let missing =
        || Error::not_found(format!("The library has no skill named “{name}”. skill.list shows those that it has."));
    let folder = skill_name(name).map_err(|_| missing())?;
    skills::find(call.store().reader(), folder.as_str()).await?.ok_or_else(missing)
}
