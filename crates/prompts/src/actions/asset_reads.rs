use std::{collections::BTreeSet, path::Path};

use sayso_inbox::{Action, ActionSpec, Call};
use sayso_model::{Error, Policy, Result};
use sayso_store::sessions;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Places,
    assets::{self, Asset, Entry, Records},
    library::{AREA, Library, blocking},
    places::{AgentFolder, Place},
    store::{
        exports::{self, Owner},
        prompts, skills,
    },
};

/// The folders of this many recent sessions count as the user's projects.
const RECENT_SESSIONS: u32 = 200;

pub(super) fn actions(library: &Library) -> Vec<Action> {
    vec![
        ActionSpec::reads("asset.list", "List the agents' commands and skills")
            .about(
                AREA,
                "What lies in .claude/commands, .claude/skills and .agents/skills, for the user and for projects.",
            )
            .for_agents(Policy::Allow)
            .run(library.bind(list)),
        ActionSpec::reads("asset.get", "Read an agent's command or skill")
            .about(AREA, "The text of one file in an agent's folder.")
            .for_agents(Policy::Allow)
            .run(library.bind(get)),
    ]
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct List {
    /// The full path of the one project to look in. Otherwise an agent gets its own, and a person all recent ones.
    project: Option<String>,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Get {
    /// The file's full path, as asset.list shows it.
    path: String,
}

#[derive(Default, Serialize, TS)]
struct AssetList {
    assets: Vec<Asset>,
    /// The projects that were looked in.
    projects: Vec<String>,
    /// Why a folder could not be listed.
    problems: Vec<String>,
}

#[derive(Serialize, TS)]
struct AssetFile {
    /// Null if it is not UTF-8 text.
    content: Option<String>,
    executable: bool,
    /// Every file of its skill, relative to the skill's folder. Empty for a command.
    skill_files: Vec<String>,
}

async fn list(library: Library, call: Call, input: List) -> Result<AssetList> {
    let records = records(&call).await?;
    let projects = match input.project {
        Some(project) => {
            ensure_may_read(&call, &library.places, &library.places.project(&project)?).await?;
            vec![project]
        }
        None if call.caller.surface.is_agent() => Vec::from_iter(own_folder(&call).await?),
        None => {
            let recent = sessions::list(call.store().reader(), RECENT_SESSIONS).await?;
            let worked_in = recent.into_iter().filter(|session| !session.sample).filter_map(|session| session.cwd);
            worked_in.chain(records.files.iter().filter_map(|file| file.project.clone())).collect()
        }
    };
    blocking(move || Ok(look_in(&library.places, BTreeSet::from_iter(projects), &records))).await
}

fn look_in(places: &Places, projects: BTreeSet<String>, records: &Records) -> AssetList {
    let existing: BTreeSet<_> = projects.iter().filter_map(|project| places.project(project).ok()).collect();
    let projects: Vec<_> = existing.iter().map(|project| project.display().to_string()).collect();
    let (mut list, mut seen) = (AssetList::default(), Vec::new());
    // One folder can have two names: through a link, or as the project of a session in the home folder.
    let mut unseen_assets = |place: Place| {
        let root = place.root()?;
        if seen.contains(&root) {
            return Ok(Vec::new());
        }
        seen.push(root.clone());
        assets::in_place(&place, &root, records)
    };
    for project in [None].into_iter().chain(projects.iter().map(|project| Some(project.as_str()))) {
        for folder in AgentFolder::ALL {
            match places.place(folder, project).and_then(&mut unseen_assets) {
                Ok(assets) => list.assets.extend(assets),
                Err(error) => list.problems.push(error.message),
            }
        }
    }
    list.problems.dedup();
    AssetList { projects, ..list }
}

async fn get(library: Library, call: Call, input: Get) -> Result<AssetFile> {
    let (place, inner) = library.places.locate(&input.path)?;
    if let Some(project) = &place.project {
        ensure_may_read(&call, &library.places, project).await?;
    }
    blocking(move || {
        let root = place.root()?;
        let blob = root.read(&inner)?.ok_or_else(|| Error::not_found(format!("There is no file {}.", input.path)))?;
        let skill = inner.names().next().filter(|_| place.folder.holds_skills());
        Ok(AssetFile {
            content: String::from_utf8(blob.bytes).ok().filter(|text| !text.contains('\0')),
            executable: blob.executable,
            skill_files: skill.map(|skill| assets::files_of_skill(&root.folder().join(skill))).unwrap_or_default(),
        })
    })
    .await
}

/// An agent reads the user's own folders, and those of the project that it works in.
async fn ensure_may_read(call: &Call, places: &Places, project: &Path) -> Result<()> {
    let own = own_folder(call).await?.and_then(|folder| places.project(&folder).ok());
    if !call.caller.surface.is_agent() || own.is_some_and(|own| own.starts_with(project)) {
        return Ok(());
    }
    Err(Error::refused(format!("An agent may read only its own project, and {} is another.", project.display())))
}

async fn own_folder(call: &Call) -> Result<Option<String>> {
    let Some(key) = &call.caller.session_key else { return Ok(None) };
    Ok(sessions::as_stored(call.store().reader(), key).await?.and_then(|session| session.cwd))
}

async fn records(call: &Call) -> Result<Records> {
    let db = call.store().reader();
    let prompts = prompts::list(db, true, "").await?.into_iter();
    let prompts =
        prompts.map(|prompt| Entry { owner: Owner::Prompt(prompt.id), name: prompt.name, version: prompt.version });
    let skills = skills::list(db).await?.into_iter();
    let skills = skills.map(|skill| Entry { owner: Owner::Skill(skill.id), name: skill.name, version: skill.version });
    Ok(Records { files: exports::all(db).await?, entries: prompts.chain(skills).collect() })
}
