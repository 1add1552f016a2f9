mod asset_reads;
mod asset_writes;
mod prompt_reads;
mod prompt_writes;
mod skill_install;
mod skills;

use sayso_inbox::Action;

use crate::{Places, library::Library};

/// This feature's part of the registry.
pub fn actions(places: Places) -> Vec<Action> {
    // Apart, so that saving a prompt never waits for a slow git server.
    let (prompts, files) = (Library::new(places.clone()), Library::new(places));
    [
        prompt_reads::actions(),
        prompt_writes::actions(&prompts),
        skill_install::actions(&files),
        skills::actions(&files),
        asset_reads::actions(&files),
        asset_writes::actions(&files),
    ]
    .into_iter()
    .flatten()
    .collect()
}
