//! Wires the core and the features together, once, for both binaries.

mod actions;
mod backups;
mod checks;
mod desk;
mod launcher;
mod logging;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod memory;
mod ownership;
mod purge;
mod server;
mod signals;
mod upkeep;
mod wanted;

use std::{path::PathBuf, sync::Arc, time::Duration};

use actions::Features;
pub use backups::{back_up, restore};
pub use checks::check_configuration;
use desk::Desk;
pub use desk::{NotificationTester, autostart, cli_link};
pub use launcher::Launcher;
pub use logging::start_logging;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub use memory::return_memory;
pub use ownership::{app_has_gone, app_is_open, core_is_running};
pub use purge::delete_data;
use sayso_agents::HookCommand;
use sayso_inbox::{Config, Inbox, ManagedFiles, Registry};
use sayso_ipc::{Home, Listener};
use sayso_model::{Error, Result};
use sayso_store::Store;
use sayso_voice::{Microphone, Voice};
pub use signals::exit_signal;
use tokio::task::{JoinHandle, JoinSet};
use tokio_util::sync::CancellationToken;
pub use wanted::Wanted;

/// A waiting hook looks for the core ten times a second, so this is ample even for hundreds on a busy machine.
const GRACE: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// Takes the data folder over from `sayso serve`.
    Desktop,
    /// Gives the data folder up to the desktop app.
    Serve,
}

#[derive(Clone)]
pub struct Options {
    pub home: Home,
    pub role: Role,
    /// The `sayso` program, which agents reach through the [`Launcher`].
    pub cli: PathBuf,
}

/// A running core with its socket.
pub struct Host {
    inbox: Inbox,
    server: JoinHandle<()>,
    linking: JoinHandle<()>,
    desk: Arc<Desk>,
    voice: Arc<Voice>,
    upkeep: JoinSet<()>,
    stop_serving: CancellationToken,
    app_wants_it: CancellationToken,
    _ownership: ownership::Ownership,
}

impl Host {
    pub async fn start(options: Options) -> Result<Self> {
        let home = &options.home;
        home.create()?;
        let ownership = ownership::take(home, options.role).await?;
        let features = Features::new(&options);
        let database = home.database();
        let store = Store::open(&database).await;
        let store = store.map_err(|error| Error::failed(format!("{error} ({})", database.display())))?;
        // Only now: an older copy that cannot open the database must not take the hooks over.
        if let Err(error) = options.refresh_launcher() {
            tracing::warn!(%error, "hooks may not start");
        }
        let inbox = Inbox::open(Config {
            store: store.clone(),
            data_folder: home.folder().to_owned(),
            user_home: std::env::home_dir().unwrap_or_default(),
            agents: sayso_agents::SUPPORTED.iter().map(|agent| (agent.adapter)()).collect(),
            judge: Some(features.judge.clone()),
            mirrors: Some(features.link.clone()),
            actions: actions::all(&options, &features),
            managed_files: ManagedFiles::of_this_system(),
            grace: GRACE,
        })
        .await?;
        let stop_serving = CancellationToken::new();
        let server = tokio::spawn(server::serve(Listener::bind(home)?, inbox.clone(), stop_serving.clone()));
        tracing::info!(version = env!("CARGO_PKG_VERSION"), role = ?options.role, "started");
        let Features { phone, link, rooms, voice, desk, app_wants_it, .. } = features;
        let linking = sayso_link::Service { link, inbox: inbox.clone(), store: store.clone() };
        let linking = tokio::spawn(linking.run(stop_serving.clone()));
        let mut upkeep = JoinSet::new();
        upkeep.spawn(sayso_rooms::run(rooms, inbox.clone(), store.clone()));
        upkeep.spawn(sayso_phone::Service::start(phone, inbox.clone(), store).await.run());
        upkeep.spawn(upkeep::hooks::follow(inbox.clone(), options.clone()));
        upkeep.spawn(upkeep::updates::follow(inbox.clone()));
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        upkeep.spawn(memory::return_after_changes(inbox.clone()));
        Ok(Self { inbox, server, linking, desk, voice, upkeep, stop_serving, app_wants_it, _ownership: ownership })
    }

    pub fn inbox(&self) -> &Inbox {
        &self.inbox
    }

    /// The app calls this once, so that `notification.test` reaches its notifications.
    pub fn test_notifications_with(&self, tester: NotificationTester) {
        let _ = self.desk.tester.set(tester);
    }

    /// The app calls this once, in a tokio runtime, so that `voice.talk` has something to listen with.
    pub fn listen_with(&mut self, microphone: Arc<dyn Microphone>) {
        self.upkeep.spawn(self.voice.converse(self.inbox.clone(), microphone));
    }

    /// Resolves when a desktop app asks this core to stop, so that it can take over.
    pub async fn asked_to_hand_over(&self) {
        self.app_wants_it.cancelled().await;
    }

    /// Waiting hooks are cut off and their requests stay open, for the next core to take up.
    pub async fn stop(mut self) {
        self.upkeep.shutdown().await;
        self.stop_serving.cancel();
        let _ = tokio::join!(self.server, self.linking);
        self.inbox.close().await;
        tracing::info!("stopped");
    }
}

impl Options {
    pub fn hook_command(&self) -> HookCommand {
        HookCommand { program: Launcher::of(&self.home).path(), home: self.home.chosen_folder().map(PathBuf::from) }
    }

    /// Makes [`Self::hook_command`] start this installation's `sayso`.
    pub fn refresh_launcher(&self) -> Result<()> {
        self.home.create()?;
        Launcher::of(&self.home).point_at(&self.cli)
    }

    /// Every action that a host with these options would offer, without starting one.
    pub fn registry(&self) -> Result<Registry> {
        Registry::with(actions::all(self, &Features::new(self)))
    }
}
