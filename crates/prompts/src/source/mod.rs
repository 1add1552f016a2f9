//! Where a skill comes from: a folder, a git repository, or Sayso itself.

mod folder;
mod git;
mod git_url;

use sayso_model::{Error, Result};

use crate::{
    files::{Blob, Bundle, InnerPath},
    places::Places,
};

pub const SKILL_FILE: &str = "SKILL.md";
/// The source of the one skill that comes with Sayso.
const ROOMS_SKILL: &str = "sayso:rooms";

pub struct Source<'a> {
    pub location: &'a str,
    pub subfolder: Option<&'a str>,
    pub revision: Option<&'a str>,
    /// A person chose this source, so it may be fetched without encryption.
    pub from_person: bool,
}

pub struct Fetched {
    pub files: Bundle,
    /// The name of the skill's folder, for a skill that does not name itself.
    pub folder_name: String,
    pub commit: Option<String>,
}

impl Source<'_> {
    pub fn fetch(&self, places: &Places) -> Result<Fetched> {
        let location = self.location.trim();
        let subfolder = self.subfolder.map(|folder| folder.trim().trim_start_matches("./").trim_end_matches('/'));
        let subfolder = subfolder.filter(|folder| !matches!(*folder, "" | ".")).map(InnerPath::new).transpose()?;
        let revision = self.revision.map(str::trim).filter(|revision| !revision.is_empty());
        if location == ROOMS_SKILL {
            let mut files = Bundle::default();
            add_file(&mut files, SKILL_FILE, Blob::of_text(include_str!("../../skills/sayso-rooms/SKILL.md")))?;
            return Ok(Fetched { files, folder_name: "sayso-rooms".to_owned(), commit: None });
        }
        if let Some(url) = git_url::GitUrl::parse(location, self.from_person)? {
            return git::fetch(&url.narrowed(revision, subfolder)?);
        }
        if revision.is_some() {
            return Err(Error::invalid("A revision needs a git URL. For a repository on this machine, use file://."));
        }
        let mut folder = places.absolute(location)?;
        folder.extend(subfolder.iter().flat_map(InnerPath::names));
        folder::read(&folder)
    }
}

/// What file managers, git and Python leave in a folder.
pub fn is_litter(name: &str) -> bool {
    matches!(name, ".git" | ".DS_Store" | "Thumbs.db" | "__pycache__")
}

fn is_skill_file(name: &str) -> bool {
    name.eq_ignore_ascii_case(SKILL_FILE)
}

/// Agents look for `SKILL.md` in exactly that spelling, and read it as UTF-8.
fn add_file(files: &mut Bundle, path: &str, blob: Blob) -> Result<()> {
    if !is_skill_file(path) {
        return files.add(InnerPath::new(path)?, blob);
    }
    if blob.bytes.contains(&0) || str::from_utf8(&blob.bytes).is_err() {
        return Err(Error::invalid(format!(
            "{path} is not UTF-8 text, so agents could not read it. Save it as UTF-8."
        )));
    }
    if blob.bytes.trim_ascii().is_empty() {
        return Err(Error::invalid(format!("{path} is empty, so there is no skill to install.")));
    }
    files.add(InnerPath::new(SKILL_FILE)?, blob)
}

fn not_a_file(path: &str, what: &str) -> Error {
    Error::invalid(format!("{path} in the skill is {what}. Only regular files are installed; replace it with one."))
}
