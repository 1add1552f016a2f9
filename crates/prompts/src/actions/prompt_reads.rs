use sayso_inbox::{Action, ActionSpec, Call};
use sayso_model::{Error, FileChange, Policy, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    library::AREA,
    store::prompts::{self, Prompt, PromptSummary},
};

pub(super) fn actions() -> Vec<Action> {
    vec![
        ActionSpec::reads("prompt.list", "List saved prompts")
            .about(AREA, "The saved prompts, by name, without their text.")
            .for_agents(Policy::Allow)
            .run(list),
        ActionSpec::reads("prompt.get", "Read a saved prompt")
            .about(AREA, "A saved prompt with its text.")
            .for_agents(Policy::Allow)
            .run(get),
        ActionSpec::reads("prompt.history", "Read a prompt's versions")
            .about(AREA, "Every version of a prompt, and what one of them changed.")
            .run(history),
    ]
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct List {
    /// Only prompts with this in their name, description or text.
    search: Option<String>,
    /// Include deleted prompts, which can be restored.
    deleted: Option<bool>,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Get {
    name: String,
    /// The latest, if left out.
    version: Option<u32>,
}

#[derive(Serialize, TS)]
struct PromptHistory {
    /// Newest first.
    versions: Vec<PromptSummary>,
    /// From the version before to the one that was asked for.
    changes: Vec<FileChange>,
}

async fn list(call: Call, input: List) -> Result<Vec<PromptSummary>> {
    let search = input.search.unwrap_or_default();
    let with_deleted = input.deleted == Some(true) && !call.caller.surface.is_agent();
    Ok(prompts::list(call.store().reader(), with_deleted, search.trim()).await?)
}

/// What a person deleted is gone as far as agents can read.
async fn get(call: Call, input: Get) -> Result<Prompt> {
    if input.version.is_none() || call.caller.surface.is_agent() {
        living(&call, &input.name).await?;
    }
    find(&call, &input.name, input.version).await
}

async fn history(call: Call, input: Get) -> Result<PromptHistory> {
    let Prompt { summary, body } = find(&call, &input.name, input.version).await?;
    let before = prompts::find(call.store().reader(), &input.name, Some(summary.version - 1)).await?;
    Ok(PromptHistory {
        versions: prompts::versions(call.store().reader(), summary.id).await?,
        changes: changes(before.as_ref(), &summary.name, &summary.description, &body),
    })
}

/// Deleted or not.
pub(super) async fn find(call: &Call, name: &str, version: Option<u32>) -> Result<Prompt> {
    let found = prompts::find(call.store().reader(), name, version).await?;
    found.ok_or_else(|| {
        let version = version.map(|version| format!("version {version} of a ")).unwrap_or_default();
        Error::not_found(format!("There is no {version}prompt named “{name}”. prompt.list shows those that there are."))
    })
}

pub(super) async fn living(call: &Call, name: &str) -> Result<Prompt> {
    let prompt = find(call, name, None).await?;
    match prompt.summary.deleted_at {
        Some(_) => Err(Error::not_found(format!("The prompt “{name}” was deleted. prompt.restore brings it back."))),
        None => Ok(prompt),
    }
}

/// The diffs of the text and of the description, where they differ.
pub(super) fn changes(before: Option<&Prompt>, name: &str, description: &str, body: &str) -> Vec<FileChange> {
    let diff = |label: String, before: Option<&str>, after: &str| {
        // Otherwise a line added at the end would mark the one before it as changed too.
        let ended =
            |text: &str| if text.is_empty() || text.ends_with('\n') { text.into() } else { format!("{text}\n") };
        Some(FileChange::between(label, before.map(ended).as_deref(), Some(&ended(after))))
            .filter(|diff| !diff.hunks.is_empty())
    };
    let text = diff(name.to_owned(), before.map(|before| before.body.as_str()), body);
    let old_description = before.map_or("", |before| &before.summary.description);
    text.into_iter().chain(diff(format!("{name} (description)"), Some(old_description), description)).collect()
}
