use sayso_inbox::{Action, ActionSpec, NoInput};
use sayso_model::{Error, Policy, Surface};
use tokio_util::sync::CancellationToken;

use crate::{Options, Role, app_is_open};

/// Open to an agent's descendants, since the app may be one. It does nothing unless an app is waiting.
pub(super) fn action(options: Options, app_wants_it: CancellationToken) -> Action {
    ActionSpec::writes("core.hand_over", "Hand over to the app")
        .about("Settings", "Stops `sayso serve` for as long as the desktop app is open.")
        .only_on(&[Surface::Cli])
        .on(&[Surface::SessionAgent], Policy::Allow)
        .internal()
        .run(move |_, _: NoInput| {
            let is_wanted = options.role == Role::Serve && app_is_open(&options.home);
            let handed_over = is_wanted.then(|| app_wants_it.cancel());
            std::future::ready(handed_over.ok_or_else(|| Error::refused("No desktop app is waiting to take over")))
        })
}
