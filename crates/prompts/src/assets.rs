//! What lies in the agents' folders, whoever put it there. Links are listed and never followed.

use std::{
    fs,
    io::{self, ErrorKind, Read},
    path::Path,
};

use sayso_agents::regular_file;
use sayso_model::{Result, text};
use serde::Serialize;
use ts_rs::TS;

use crate::{
    files::{InnerPath, Root, unreadable},
    front_matter::FrontMatter,
    places::{AgentFolder, Place},
    source::{SKILL_FILE, is_litter},
    store::exports::{ExportedFile, Owner},
};

const HEADER_BYTES: u64 = 16 * 1024;
const DESCRIPTION_CHARACTERS: usize = 300;
/// A walk ends after this many entries.
const MOST_ENTRIES: usize = 2_000;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, serde::Deserialize, schemars::JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    Prompt,
    Skill,
}

/// A command or a skill in an agent's folder.
#[derive(Serialize, TS)]
pub struct Asset {
    pub name: String,
    pub description: String,
    /// The command's file, or the skill's `SKILL.md`.
    pub path: String,
    pub folder: AgentFolder,
    /// Null for the user's own folders.
    pub project: Option<String>,
    /// Where it leads, if it is a link.
    pub link: Option<String>,
    /// Null unless Sayso wrote it.
    pub origin: Option<AssetOrigin>,
}

#[derive(Serialize, TS)]
pub struct AssetOrigin {
    pub kind: EntryKind,
    pub name: String,
    /// The library has a later version.
    pub outdated: bool,
    /// It is no longer as Sayso wrote it.
    pub changed: bool,
}

pub struct Entry {
    pub owner: Owner,
    pub name: String,
    pub version: u32,
}

/// What the library knows about the files that it wrote.
pub struct Records {
    pub files: Vec<ExportedFile>,
    pub entries: Vec<Entry>,
}

pub fn in_place(place: &Place, root: &Root, records: &Records) -> Result<Vec<Asset>> {
    let depth = if place.folder.holds_skills() { Depth::Top } else { Depth::All };
    let tops = match walk(root.folder(), depth) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        found => found.map_err(|error| unreadable(&place.path, error))?,
    };
    Ok(tops.iter().filter_map(|top| asset(place, root, top, records)).collect())
}

/// The files of the skill in `folder`, relative to it.
pub fn files_of_skill(folder: &Path) -> Vec<String> {
    walk(folder, Depth::All).unwrap_or_default().iter().map(InnerPath::to_string).collect()
}

fn asset(place: &Place, root: &Root, top: &InnerPath, records: &Records) -> Option<Asset> {
    let (name, main) = match place.folder.holds_skills() {
        true => (top.as_str(), top.join(&InnerPath::new(SKILL_FILE).ok()?).ok()?),
        false => (top.as_str().strip_suffix(".md")?, top.clone()),
    };
    let link = [top, &main].into_iter().find_map(|path| fs::read_link(root.path_of(path)).ok());
    let description = if link.is_some() { String::new() } else { describe(&root.path_of(&main)).ok()? };
    Some(Asset {
        name: name.to_owned(),
        description,
        path: main.names().fold(place.path.clone(), |path, name| path.join(name)).display().to_string(),
        folder: place.folder,
        project: place.project.as_ref().map(|project| project.display().to_string()),
        link: link.map(|target| target.display().to_string()),
        origin: origin(root, top, records),
    })
}

fn origin(root: &Root, top: &InnerPath, records: &Records) -> Option<AssetOrigin> {
    let in_copy = |file: &&ExportedFile| file.root == *root && file.path.split('/').next() == Some(top.as_str());
    let files: Vec<_> = records.files.iter().filter(in_copy).collect();
    let main = files.iter().find(|file| file.path == format!("{top}/{SKILL_FILE}")).or(files.first())?;
    let entry = records.entries.iter().find(|entry| entry.owner == main.owner)?;
    let digest_now = |file: &ExportedFile| Some(root.read(&InnerPath::new(&file.path).ok()?).ok()??.digest());
    let mut current = files.iter().filter(|file| file.owner == main.owner && file.version == main.version);
    Some(AssetOrigin {
        kind: if matches!(entry.owner, Owner::Prompt(_)) { EntryKind::Prompt } else { EntryKind::Skill },
        name: entry.name.clone(),
        outdated: main.version < entry.version,
        changed: current.any(|file| digest_now(file).as_ref() != Some(&file.digest)),
    })
}

fn describe(path: &Path) -> io::Result<String> {
    let mut start = Vec::new();
    regular_file::open(path)?.take(HEADER_BYTES).read_to_end(&mut start)?;
    Ok(description_of(&String::from_utf8_lossy(&start)))
}

/// The header's description, or else the first line.
pub fn description_of(markdown: &str) -> String {
    let file = FrontMatter::of(markdown);
    let first_line = || text::first_line(file.body).unwrap_or_default().trim_start_matches(['#', ' ']).to_owned();
    text::shorten(&file.get("description").unwrap_or_else(first_line), DESCRIPTION_CHARACTERS)
}

#[derive(PartialEq)]
enum Depth {
    /// What the folder itself holds, folders included.
    Top,
    /// Everything but folders, at any depth.
    All,
}

fn walk(folder: &Path, depth: Depth) -> io::Result<Vec<InnerPath>> {
    let (mut found, mut pending, mut room) = (Vec::new(), vec![String::new()], MOST_ENTRIES);
    while let Some(prefix) = pending.pop() {
        for entry in fs::read_dir(folder.join(&prefix))?.take(room) {
            room -= 1;
            let entry = entry?;
            let name = entry.file_name().into_string().ok().filter(|name| !is_litter(name));
            let Some(path) = name.and_then(|name| InnerPath::new(&format!("{prefix}{name}")).ok()) else { continue };
            if depth == Depth::All && entry.file_type()?.is_dir() {
                pending.push(format!("{path}/"));
            } else {
                found.push(path);
            }
        }
    }
    found.sort();
    Ok(found)
}
