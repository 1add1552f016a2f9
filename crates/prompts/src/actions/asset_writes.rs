use sayso_inbox::{Action, ActionSpec, Call};
use sayso_model::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::prompt_reads::living;
use crate::{
    Places,
    assets::EntryKind,
    export::{self, Export},
    files::{Blob, FILE_BYTES, FileEdit, FilePlan},
    library::{AREA, Library, Proposal, blocking},
    names::skill_name,
    places::AgentFolder,
    plan::Plan,
    store::{
        exports::{self, Owner},
        skills,
    },
};

pub(super) fn actions(library: &Library) -> Vec<Action> {
    vec![
        library.change(
            ActionSpec::writes("asset.export", "Export a prompt or skill")
                .about(AREA, "Writes a prompt or a skill from the library into an agent's folder.")
                .summary(|input: &ExportEntry| format!("Export “{}” to an agent's folder", input.name)),
        ),
        library.change(
            ActionSpec::writes("asset.update", "Change an agent's command or skill")
                .about(AREA, "Replaces the text of a file that lies in an agent's folder.")
                .summary(|input: &Update| format!("Change {}", input.path)),
        ),
    ]
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct ExportEntry {
    /// A prompt or a skill in the library.
    name: String,
    /// Needed only if a prompt and a skill have the same name.
    kind: Option<EntryKind>,
    /// claude_commands for a prompt and claude_skills for a skill, if left out.
    to: Option<AgentFolder>,
    /// The full path of a project. Without it, the copy is for all of the user's projects.
    project: Option<String>,
    /// From a preview. The call fails if the preview would now differ.
    fingerprint: Option<String>,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Update {
    /// The file's full path, as asset.list shows it.
    path: String,
    /// The whole new text.
    content: String,
    /// From a preview. The call fails if the preview would now differ.
    fingerprint: Option<String>,
}

impl Proposal for ExportEntry {
    const WRITES_FILES: bool = true;

    fn shown(&self) -> Option<&str> {
        self.fingerprint.as_deref()
    }

    async fn plan(self, call: &Call, places: &Places) -> Result<Plan> {
        let db = call.store().reader();
        let (prompt, skill) = (living(call, &self.name).await, super::skills::find(call, &self.name).await);
        let (name, version, to, export) = match (self.kind, prompt, skill) {
            (None, Ok(_), Ok(_)) => {
                return Err(Error::invalid(format!("“{}” is both a prompt and a skill. Give its kind.", self.name)));
            }
            (Some(EntryKind::Skill), _, skill) | (None, Err(_), skill @ Ok(_)) => {
                let (skill, to) = (skill?, self.to.unwrap_or(AgentFolder::ClaudeSkills));
                let files = skills::files(db, skill.id).await?;
                let export =
                    Export::of_skill(Owner::Skill(skill.id), skill.version, skill_name(&skill.name)?, &files, to)?;
                (skill.name, skill.version, to, export)
            }
            (_, prompt, _) => {
                let (prompt, to) = (prompt?, self.to.unwrap_or(AgentFolder::ClaudeCommands));
                let export = Export::of_prompt(&prompt, to)?;
                (prompt.summary.name, prompt.summary.version, to, export)
            }
        };
        let (place, recorded) = (places.place(to, self.project.as_deref())?, exports::all(db).await?);
        blocking(move || {
            let (mut plan, warnings) = (Plan { name, version: Some(version), ..Plan::default() }, export.warnings());
            export.add_to(&mut plan, &place, &recorded)?;
            plan.steps.extend(warnings);
            Ok(plan)
        })
        .await
    }
}

/// The edit is not recorded as Sayso's own, so a later export shows it before replacing it.
impl Proposal for Update {
    const WRITES_FILES: bool = true;

    fn shown(&self) -> Option<&str> {
        self.fingerprint.as_deref()
    }

    async fn plan(self, call: &Call, places: &Places) -> Result<Plan> {
        if self.content.len() as u64 > FILE_BYTES || self.content.contains('\0') {
            return Err(Error::invalid(format!("The content must be text, of {} MiB at most.", FILE_BYTES >> 20)));
        }
        let ((place, inner), recorded) = (places.locate(&self.path)?, exports::all(call.store().reader()).await?);
        blocking(move || {
            let root = place.root()?;
            let written = recorded.iter().find(|file| file.root == root && file.path == inner.as_str());
            let mut edit = FileEdit::new(&root, inner, None, written.map(|file| file.digest.as_str()))?;
            let missing = || Error::not_found(format!("There is no file {}. asset.export makes new ones.", self.path));
            let after = saved_like(edit.before.as_ref().ok_or_else(missing)?, self.content);
            let warnings = export::warnings([(&edit.inner, &after)].into_iter());
            edit.after = Some(after);
            let step = if edit.changes_something() { "Replaces the file's text." } else { "Nothing changes." };
            Ok(Plan {
                name: edit.inner.to_string(),
                targets: vec![edit.path().display().to_string()],
                steps: [step.to_owned()].into_iter().chain(warnings).collect(),
                files: FilePlan { edits: vec![edit] },
                ..Plan::default()
            })
        })
        .await
    }
}

/// A text field and a model both drop the file's CRLF line endings and its byte order mark. This puts them back.
fn saved_like(before: &Blob, mut content: String) -> Blob {
    let old = String::from_utf8_lossy(&before.bytes);
    if old.contains("\r\n") && old.matches("\r\n").count() == old.matches('\n').count() && !content.contains('\r') {
        content = content.replace('\n', "\r\n");
    }
    if old.starts_with('\u{FEFF}') && !content.starts_with('\u{FEFF}') {
        content.insert(0, '\u{FEFF}');
    }
    Blob { bytes: content.into_bytes(), executable: before.executable }
}
