//! The registry of features. Each adds its actions with one line here.

mod agents;
mod backup;
mod hand_over;
mod sample;

use std::sync::Arc;

use sayso_inbox::Action;
use sayso_judge::ModelJudge;
use tokio_util::sync::CancellationToken;

use crate::{
    Options,
    desk::{self, Desk},
    upkeep,
};

pub(crate) fn all(
    options: &Options,
    judge: &Arc<ModelJudge>,
    desk: &Arc<Desk>,
    app_wants_it: &CancellationToken,
) -> Vec<Action> {
    let mut actions = Vec::new();
    actions.extend(agents::actions(options));
    actions.extend(sayso_prompts::actions(sayso_prompts::Places::from_environment()));
    actions.extend(sayso_judge::actions(judge));
    actions.extend(sayso_terminal::actions());
    actions.extend(desk::actions(options, desk));
    actions.extend(upkeep::updates::actions(desk));
    actions.push(upkeep::hooks::action(options.clone()));
    actions.push(sample::action(options.clone()));
    actions.push(backup::action(options.home.clone()));
    actions.push(hand_over::action(options.clone(), app_wants_it.clone()));
    actions
}
