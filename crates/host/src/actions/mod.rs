//! The registry of features. Each adds its actions with one line here.

mod agents;
mod backup;
mod hand_over;
mod sample;

use std::sync::Arc;

use sayso_inbox::Action;
use sayso_judge::ModelJudge;
use sayso_link::Link;
use sayso_phone::Phone;
use sayso_rooms::Rooms;
use sayso_secrets::Secrets;
use sayso_voice::Voice;
use tokio_util::sync::CancellationToken;

use crate::{
    Options,
    desk::{self, Desk},
    upkeep,
};

/// What the actions share with the host that runs them.
pub(crate) struct Features {
    pub judge: Arc<ModelJudge>,
    pub phone: Arc<Phone>,
    pub link: Arc<Link>,
    pub rooms: Arc<Rooms>,
    pub voice: Arc<Voice>,
    pub desk: Arc<Desk>,
    pub app_wants_it: CancellationToken,
}

impl Features {
    /// Does no I/O.
    pub fn new(options: &Options) -> Self {
        let secrets = Arc::new(Secrets::of(options.home.folder()));
        Self {
            judge: Arc::new(ModelJudge::new(secrets.clone())),
            phone: Arc::new(Phone::new(secrets.clone())),
            link: Arc::new(Link::new(secrets.clone())),
            rooms: Arc::new(Rooms::new(secrets)),
            voice: Arc::new(Voice::new(options.home.folder().to_owned(), options.cli.clone())),
            desk: Arc::default(),
            app_wants_it: CancellationToken::new(),
        }
    }
}

pub(crate) fn all(
    options: &Options,
    Features { judge, phone, link, rooms, voice, desk, app_wants_it }: &Features,
) -> Vec<Action> {
    let mut actions = Vec::new();
    actions.extend(agents::actions(options));
    actions.extend(sayso_prompts::actions(sayso_prompts::Places::from_environment()));
    actions.extend(sayso_judge::actions(judge));
    actions.extend(sayso_terminal::actions());
    actions.extend(sayso_phone::actions(phone));
    actions.extend(sayso_link::actions(link));
    actions.extend(sayso_rooms::actions(rooms));
    actions.extend(sayso_voice::actions(voice));
    actions.extend(desk::actions(options, desk));
    actions.extend(upkeep::updates::actions(desk));
    actions.push(upkeep::hooks::action(options.clone()));
    actions.push(sample::action(options.clone()));
    actions.push(backup::action(options.home.clone()));
    actions.push(hand_over::action(options.clone(), app_wants_it.clone()));
    actions
}
