use std::collections::BTreeSet;

use sayso_inbox::{Action, ActionSpec, Call};
use sayso_model::{Error, FileChange, Result, now};
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use crate::{
    Places,
    assets::description_of,
    export::{self, Export},
    files::{Blob, Bundle, InnerPath},
    front_matter::FrontMatter,
    library::{AREA, Library, Proposal, blocking},
    names::skill_name,
    places::AgentFolder,
    plan::{EntryChange, Plan},
    source::{Fetched, SKILL_FILE, Source},
    store::{
        exports::{self, Owner},
        skills::{self, Skill},
    },
};

pub(super) fn actions(library: &Library) -> Vec<Action> {
    let description = "Copies a skill from a folder or a git URL into the library and into an agent's folder. \
                       Installing it again updates it.";
    let spec = ActionSpec::writes("skill.install", "Install a skill").about(AREA, description);
    vec![library.change(spec.summary(|input: &Install| match &input.name {
        Some(name) => format!("Install the skill “{name}”"),
        None => format!("Install a skill from {}", input.source),
    }))]
}

#[derive(Clone, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Install {
    /// The full path of a folder with a SKILL.md, a git URL, or `sayso:rooms`.
    source: String,
    /// The skill's folder within the source, if that holds several.
    subfolder: Option<String>,
    /// A branch, a tag or a full commit id.
    revision: Option<String>,
    /// The name in its SKILL.md, if left out.
    name: Option<String>,
    /// claude_skills, if left out.
    to: Option<AgentFolder>,
    /// The full path of a project. Without it, the skill is for all of the user's projects.
    project: Option<String>,
    /// Write to no agent's folder.
    library_only: Option<bool>,
    /// From a preview. The call fails if the preview would now differ.
    fingerprint: Option<String>,
}

impl Proposal for Install {
    const WRITES_FILES: bool = true;

    fn shown(&self) -> Option<&str> {
        self.fingerprint.as_deref()
    }

    async fn plan(self, call: &Call, places: &Places) -> Result<Plan> {
        let place = match (self.library_only == Some(true), self.to, &self.project) {
            (true, None, None) => None,
            (true, ..) => return Err(Error::invalid("library_only cannot go with to or project.")),
            (false, to, project) => Some(places.place(to.unwrap_or(AgentFolder::ClaudeSkills), project.as_deref())?),
        };
        let Fetched { files, folder_name, commit } = self.fetch(call, places).await?;
        let instructions = files.get(SKILL_FILE).and_then(Blob::text).unwrap_or_default().into_owned();
        let name = skill_name(&self.name.or(FrontMatter::of(&instructions).get("name")).unwrap_or(folder_name))?;

        let db = call.store().reader();
        let old = skills::find(db, name.as_str()).await?;
        let old_files = match &old {
            Some(old) => skills::files(db, old.id).await?,
            None => Bundle::default(),
        };
        let recorded = exports::all(db).await?;
        let skill = Skill {
            id: old.as_ref().map_or(0, |old| old.id),
            name: name.to_string(),
            description: description_of(&instructions),
            source: self.source.trim().to_owned(),
            subfolder: self.subfolder,
            revision: self.revision,
            commit: commit.clone(),
            version: old.as_ref().map_or(1, |old| old.version + u32::from(old_files != files)),
            installed_at: now(),
        };
        let mut plan = Plan {
            name: skill.name.clone(),
            version: Some(skill.version),
            targets: vec![format!("Skills / {name}")],
            steps: steps(&skill, old.as_ref(), &instructions),
            commit,
            ..Plan::default()
        };
        blocking(move || {
            if let Some(place) = place {
                let export =
                    Export::of_skill(Owner::Skill(skill.id), skill.version, name.clone(), &files, place.folder)?;
                export.add_to(&mut plan, &place, &recorded)?;
            }
            plan.steps.extend(export::warnings(files.iter()));
            plan.entry_diffs = library_diffs(&plan, &name, &old_files, &files);
            Ok(Plan { entry: EntryChange::SaveSkill(Box::new(skill), files), ..plan })
        })
        .await
    }
}

impl Install {
    /// Once there has been a preview, this fetches the commit that it showed, wherever the branch is by now.
    async fn fetch(&self, call: &Call, places: &Places) -> Result<Fetched> {
        let approved = call.approved_preview().and_then(|preview| preview.fingerprint.as_deref());
        let pinned = approved.or(self.shown()).and_then(Plan::commit_of).map(str::to_owned);
        let (input, places, from_person) = (self.clone(), places.clone(), !call.caller.surface.is_agent());
        blocking(move || {
            let (subfolder, revision) = (input.subfolder.as_deref(), pinned.as_deref().or(input.revision.as_deref()));
            Source { location: &input.source, subfolder, revision, from_person }.fetch(&places)
        })
        .await
    }
}

fn steps(skill: &Skill, old: Option<&Skill>, instructions: &str) -> Vec<String> {
    let at = skill.commit.as_ref().map(|commit| format!(", at commit {commit}")).unwrap_or_default();
    let mut steps = vec![format!("Keeps “{}” in the library, from {}{at}.", skill.name, skill.source)];
    match old {
        Some(old) if old.source != skill.source => {
            steps.push(format!("Replaces the skill of that name from {}.", old.source))
        }
        Some(old) if old.version == skill.version => steps.push("Its files are the same as those installed.".into()),
        _ => {}
    }
    if FrontMatter::of(instructions).get("description").is_none() {
        steps.push(format!("Its {SKILL_FILE} has no description in a header, so some agents will ignore it."));
    }
    steps
}

/// What changes in the library and is not already shown as a file on disk.
fn library_diffs(plan: &Plan, name: &InnerPath, old: &Bundle, new: &Bundle) -> Vec<FileChange> {
    let on_disk: BTreeSet<_> = plan.files.changing().map(|edit| edit.inner.as_str()).collect();
    let paths: BTreeSet<_> = old.iter().chain(new.iter()).map(|(path, _)| path.as_str()).collect();
    let diff = |path: &str| {
        let (label, before, after) = (format!("{name}/{path}"), old.get(path), new.get(path));
        (before != after && !on_disk.contains(label.as_str())).then(|| Blob::change(label, before, after))
    };
    paths.into_iter().filter_map(diff).collect()
}
