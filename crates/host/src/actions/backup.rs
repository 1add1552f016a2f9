use std::path::PathBuf;

use sayso_inbox::{Action, ActionSpec};
use sayso_ipc::Home;
use sayso_model::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(super) fn action(home: Home) -> Action {
    ActionSpec::writes("data.backup", "Back up Sayso's data")
        .about("Settings", "Writes the history, settings, grants, prompts and rules to one file. Keys are left out.")
        .only_at_the_desk()
        .reserved_for_people()
        .run(move |_, input| back_up(home.clone(), input))
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Backup {
    /// The absolute path of a new file, or of a folder. The default is `backups` in the data folder.
    to: Option<PathBuf>,
}

#[derive(Serialize, TS)]
struct BackedUp {
    path: PathBuf,
}

async fn back_up(home: Home, input: Backup) -> Result<BackedUp> {
    if input.to.as_ref().is_some_and(|to| !to.is_absolute()) {
        return Err(Error::invalid("`to` must be an absolute path"));
    }
    Ok(BackedUp { path: crate::back_up(&home, input.to.as_deref()).await? })
}
