//! Plans the copies of a prompt or a skill in the agents' folders.

use std::collections::BTreeSet;

use sayso_model::{Error, Result};

use crate::{
    files::{Blob, Bundle, FileEdit, InnerPath},
    front_matter::FrontMatter,
    names::{count, slug},
    places::{AgentFolder, Place},
    plan::Plan,
    source::SKILL_FILE,
    store::{
        exports::{ExportedFile, Owner},
        prompts::Prompt,
    },
};

/// An entry of the library, as the files that an agent would find.
pub struct Export {
    owner: Owner,
    version: u32,
    /// The command's file or the skill's folder.
    top: InnerPath,
    files: Vec<(InnerPath, Blob)>,
}

impl Export {
    pub fn of_prompt(Prompt { summary, body }: &Prompt, to: AgentFolder) -> Result<Self> {
        let (owner, version, name) = (Owner::Prompt(summary.id), summary.version, slug(&summary.name)?);
        let text = FrontMatter::of(body);
        let as_file = |text: String| Blob::of_text(if text.ends_with('\n') { text } else { text + "\n" });
        if to.holds_skills() {
            // Agents choose a skill by its description, and ignore one without.
            let description = if summary.description.is_empty() { &summary.name } else { &summary.description };
            let blob = as_file(text.with_defaults(&[("name", name.as_str()), ("description", description)]));
            return Self::of_skill(owner, version, name, &Bundle::of(InnerPath::new(SKILL_FILE)?, blob), to);
        }
        let top = InnerPath::new(&format!("{name}.md"))?;
        let blob = as_file(text.with_defaults(&[("description", &summary.description)]));
        Ok(Self { owner, version, files: vec![(top.clone(), blob)], top })
    }

    pub fn of_skill(owner: Owner, version: u32, name: InnerPath, files: &Bundle, to: AgentFolder) -> Result<Self> {
        if !to.holds_skills() {
            return Err(Error::invalid("A skill goes to claude_skills or agents_skills; a command is a single file."));
        }
        let files = files.iter().map(|(path, blob)| Ok((name.join(path)?, blob.clone()))).collect::<Result<_>>()?;
        Ok(Self { owner, version, top: name, files })
    }

    /// Adds to `plan` what brings the copy in `place` up to date.
    pub fn add_to(self, plan: &mut Plan, place: &Place, recorded: &[ExportedFile]) -> Result<()> {
        let root = place.root()?;
        let in_copy =
            |file: &&ExportedFile| file.root == root && file.path.split('/').next() == Some(self.top.as_str());
        let ours: Vec<_> = recorded.iter().filter(in_copy).filter(|file| file.owner == self.owner).collect();
        plan.targets.push(root.path_of(&self.top).display().to_string());

        for (path, blob) in &self.files {
            let last = ours.iter().find(|file| file.path == path.as_str());
            let edit = FileEdit::new(&root, path.clone(), Some(blob.clone()), last.map(|file| file.digest.as_str()))?;
            // A file that was there already stays the user's, even if it is equal, so that a removal leaves it.
            if edit.changes_something() || last.is_some() {
                let project = place.project.as_ref().map(|project| project.display().to_string());
                let (owner, version, digest) = (self.owner, self.version, blob.digest());
                plan.exports.push(ExportedFile {
                    root: root.clone(),
                    path: path.to_string(),
                    digest,
                    project,
                    owner,
                    version,
                });
            }
            plan.files.edits.push(edit);
        }
        let written = plan.files.changing().count();
        let audience = if place.project.is_some() { "for this project" } else { "for all your projects" };
        plan.steps.push(match written {
            0 => "The copy in the agent's folder is already up to date.".into(),
            _ => format!("Writes {}, {audience}.", count(written, "file")),
        });
        if root.folder() != place.path {
            plan.steps.push(format!("{} leads through a link to {}.", place.path.display(), root.folder().display()));
        }
        let current: BTreeSet<_> = self.files.iter().map(|(path, _)| path.as_str()).collect();
        add_removals(plan, ours.into_iter().filter(|file| !current.contains(file.path.as_str())))
    }

    pub fn warnings(&self) -> Vec<String> {
        warnings(self.files.iter().map(|(path, blob)| (path, blob)))
    }
}

/// Removes those of `files` that are still as Sayso wrote them. The others are the user's now.
pub fn add_removals<'a>(plan: &mut Plan, files: impl Iterator<Item = &'a ExportedFile>) -> Result<()> {
    let mut removed = 0;
    for file in files {
        let path = InnerPath::new(&file.path)?;
        match FileEdit::new(&file.root, path.clone(), None, Some(&file.digest)) {
            Ok(edit) if !edit.is_users => {
                removed += usize::from(edit.changes_something());
                plan.files.edits.push(edit);
            }
            _ => plan
                .steps
                .push(format!("Leaves {}, which was changed outside Sayso.", file.root.path_of(&path).display())),
        }
    }
    if removed > 0 {
        plan.steps.push(format!("Removes {} that Sayso wrote earlier.", count(removed, "file")));
    }
    Ok(())
}

/// What in these files can run, or can let an agent act unasked.
pub fn warnings<'a>(files: impl Iterator<Item = (&'a InnerPath, &'a Blob)>) -> Vec<String> {
    let (mut warnings, mut executables) = (Vec::new(), Vec::new());
    for (path, blob) in files {
        if blob.executable {
            executables.push(path.as_str());
        }
        if path.as_str().ends_with(".md") {
            let text = String::from_utf8_lossy(&blob.bytes);
            warnings.extend(FrontMatter::of(&text).powers().into_iter().map(|power| format!("{path} {power}.")));
        }
    }
    if !executables.is_empty() {
        warnings.push(format!("Executable: {}.", executables.join(", ")));
    }
    warnings
}
