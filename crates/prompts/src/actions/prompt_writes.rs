use sayso_inbox::{Action, ActionSpec, Call};
use sayso_model::{Error, ErrorCode, FileChange, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::prompt_reads::{changes, find, living};
use crate::{
    Places,
    library::{AREA, Library, Proposal},
    names::{count, prompt_name, tidy},
    plan::{EntryChange, Plan},
    store::prompts::{self, NewVersion, Prompt},
};

const BODY_BYTES: usize = 256 * 1024;
const DESCRIPTION_CHARACTERS: usize = 1024;

pub(super) fn actions(library: &Library) -> Vec<Action> {
    vec![
        library.change(
            ActionSpec::writes("prompt.create", "Create a prompt")
                .about(AREA, "Saves a new prompt in the library.")
                .summary(|input: &Create| format!("Create the prompt “{}”", input.name)),
        ),
        library.change(
            ActionSpec::writes("prompt.update", "Update a prompt")
                .about(AREA, "Saves a new version of a prompt. Earlier versions are kept.")
                .summary(|input: &Update| format!("Update the prompt “{}”", input.name)),
        ),
        library.change(
            ActionSpec::destroys("prompt.delete", "Delete a prompt")
                .about(AREA, "Takes a prompt out of the library. It can be restored, and exported copies stay.")
                .summary(|input: &Delete| format!("Delete the prompt “{}”", input.name)),
        ),
        library.change(
            ActionSpec::writes("prompt.restore", "Restore a prompt")
                .about(AREA, "Brings back a deleted prompt, or saves an earlier version as the latest.")
                .summary(|input: &Restore| format!("Restore the prompt “{}”", input.name)),
        ),
    ]
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Create {
    name: String,
    body: String,
    /// One line on what the prompt is for.
    description: Option<String>,
    /// From a preview. The call fails if the preview would now differ.
    fingerprint: Option<String>,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Update {
    name: String,
    /// The whole new text.
    body: Option<String>,
    description: Option<String>,
    new_name: Option<String>,
    /// The version that was edited. The call fails if there is a later one.
    base_version: Option<u32>,
    /// From a preview. The call fails if the preview would now differ.
    fingerprint: Option<String>,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Delete {
    name: String,
    /// Erase a prompt that is already deleted, with all its versions.
    forever: Option<bool>,
    /// From a preview. The call fails if the preview would now differ.
    fingerprint: Option<String>,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Restore {
    name: String,
    /// Leave it out to bring back a deleted prompt as it was.
    version: Option<u32>,
    /// From a preview. The call fails if the preview would now differ.
    fingerprint: Option<String>,
}

impl Proposal for Create {
    fn shown(&self) -> Option<&str> {
        self.fingerprint.as_deref()
    }

    async fn plan(self, call: &Call, _: &Places) -> Result<Plan> {
        let new = checked(&self.name, &self.description.unwrap_or_default(), self.body)?;
        let deleted = prompts::find(call.store().reader(), &new.name, None).await?;
        if let Some(Prompt { summary, .. }) = deleted.as_ref().filter(|found| found.summary.deleted_at.is_none()) {
            let name = &summary.name;
            return Err(Error::invalid(format!(
                "There is a prompt named “{name}” already. Update it, or choose another name."
            )));
        }
        let entry_diffs = changes(None, &new.name, &new.description, &new.body);
        let mut plan = Plan { entry_diffs, ..saving(deleted.as_ref(), new) };
        plan.steps
            .extend(deleted.map(|_| "A deleted prompt had this name. Its versions become the earlier ones.".into()));
        Ok(plan)
    }
}

impl Proposal for Update {
    fn shown(&self) -> Option<&str> {
        self.fingerprint.as_deref()
    }

    async fn plan(self, call: &Call, _: &Places) -> Result<Plan> {
        if self.body.is_none() && self.description.is_none() && self.new_name.is_none() {
            return Err(Error::invalid("Give a body, a description or a new_name."));
        }
        let current = living(call, &self.name).await?;
        let was = &current.summary;
        if let Some(base) = self.base_version.filter(|base| *base != was.version) {
            let message = format!("“{}” is at version {} now, and this edits version {base}.", was.name, was.version);
            return Err(Error::new(ErrorCode::Changed, message));
        }
        let new = checked(
            self.new_name.as_ref().unwrap_or(&was.name),
            self.description.as_ref().unwrap_or(&was.description),
            self.body.unwrap_or_else(|| current.body.clone()),
        )?;
        let holder = prompts::find(call.store().reader(), &new.name, None).await?;
        if let Some(Prompt { summary, .. }) = holder.filter(|holder| holder.summary.id != was.id) {
            let which = if summary.deleted_at.is_some() { "A deleted" } else { "Another" };
            return Err(Error::invalid(format!("{which} prompt is named “{}”. Choose another name.", summary.name)));
        }
        if (&new.name, &new.description, &new.body) == (&was.name, &was.description, &current.body) {
            return Ok(keeping(&current, EntryChange::Nothing, "Nothing changes.".into()));
        }
        let renaming = (new.name != was.name).then(|| format!("Renames it to “{}”.", new.name));
        let mut plan = saving(Some(&current), new);
        plan.steps.extend(renaming);
        Ok(plan)
    }
}

impl Proposal for Delete {
    fn shown(&self) -> Option<&str> {
        self.fingerprint.as_deref()
    }

    async fn plan(self, call: &Call, _: &Places) -> Result<Plan> {
        let forever = self.forever == Some(true);
        let prompt = if forever { find_deleted(call, &self.name).await? } else { living(call, &self.name).await? };
        let (id, versions) = (prompt.summary.id, count(prompt.summary.version as usize, "version"));
        let plan = match forever {
            true => keeping(&prompt, EntryChange::ErasePrompt(id), format!("Erases it and its {versions} for good.")),
            false => keeping(&prompt, EntryChange::DeletePrompt(id), "Deletes it. You can restore it later.".into()),
        };
        Ok(Plan { entry_diffs: vec![FileChange::between(&plan.name, Some(&prompt.body), None)], ..plan })
    }
}

impl Proposal for Restore {
    fn shown(&self) -> Option<&str> {
        self.fingerprint.as_deref()
    }

    async fn plan(self, call: &Call, _: &Places) -> Result<Plan> {
        let current = find(call, &self.name, None).await?;
        let Some(version) = self.version.filter(|version| *version != current.summary.version) else {
            if current.summary.deleted_at.is_none() {
                return Err(Error::invalid(format!(
                    "“{}” is not deleted. Name an earlier version to restore.",
                    self.name
                )));
            }
            let plan =
                keeping(&current, EntryChange::UndeletePrompt(current.summary.id), "Brings it back as it was.".into());
            return Ok(Plan {
                entry_diffs: changes(None, &plan.name, &current.summary.description, &current.body),
                ..plan
            });
        };
        let Prompt { summary, body } = find(call, &self.name, Some(version)).await?;
        let new =
            NewVersion { name: summary.name, description: summary.description, body, restored_from: Some(version) };
        let mut plan = saving(Some(&current), new);
        plan.steps.insert(0, format!("Goes back to the text of version {version}."));
        Ok(plan)
    }
}

async fn find_deleted(call: &Call, name: &str) -> Result<Prompt> {
    let prompt = Some(find(call, name, None).await?).filter(|prompt| prompt.summary.deleted_at.is_some());
    prompt.ok_or_else(|| Error::invalid(format!("Only a deleted prompt can be erased. Delete “{name}” first.")))
}

fn checked(name: &str, description: &str, body: String) -> Result<NewVersion> {
    let (name, description) = (prompt_name(name)?, tidy(description));
    if body.trim().is_empty() {
        return Err(Error::invalid("A prompt needs some text."));
    }
    if body.len() > BODY_BYTES || body.contains('\0') {
        return Err(Error::invalid(format!("A prompt must be text, of {} KiB at most.", BODY_BYTES >> 10)));
    }
    if description.chars().count() > DESCRIPTION_CHARACTERS {
        return Err(Error::invalid(format!("A description can have {DESCRIPTION_CHARACTERS} characters at most.")));
    }
    Ok(NewVersion { name, description, body, restored_from: None })
}

/// A plan that adds a version.
fn saving(current: Option<&Prompt>, new: NewVersion) -> Plan {
    let version = current.map_or(1, |current| current.summary.version + 1);
    Plan {
        name: new.name.clone(),
        version: Some(version),
        targets: vec![format!("Prompts / {}", current.map_or(&new.name, |current| &current.summary.name))],
        steps: vec![format!("Saves it as version {version}.")],
        entry_diffs: changes(current, &new.name, &new.description, &new.body),
        entry: EntryChange::SavePrompt(current.map(|current| current.summary.id), new),
        ..Plan::default()
    }
}

/// A plan that leaves the text as it is.
fn keeping(Prompt { summary, .. }: &Prompt, entry: EntryChange, step: String) -> Plan {
    let (name, version) = (summary.name.clone(), Some(summary.version));
    Plan { targets: vec![format!("Prompts / {name}")], name, version, steps: vec![step], entry, ..Plan::default() }
}
