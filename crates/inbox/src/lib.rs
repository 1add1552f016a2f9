//! The core. Its API has three verbs: [`Inbox::invoke`] an action, [`Inbox::subscribe`] to changes, and
//! [`Inbox::report`] an agent's event.

mod action;
mod actions;
pub mod agent;
mod automatic;
mod call;
mod changes;
mod gate;
mod mirrors;
mod notices;
mod policy;
mod project;
mod requests;
mod retention;
mod sessions;
mod storage_faults;

use std::{path::PathBuf, sync::Arc, time::Duration};

pub use action::{Action, ActionSpec, NoInput};
pub use automatic::{Judge, Opinion, Rater, USER_RULES};
pub use call::{Call, fingerprint};
pub use changes::Changes;
pub use gate::Registry;
pub use mirrors::{Mirrored, Mirrors, Target};
pub use notices::notice;
pub use policy::ManagedFiles;
pub use project::Project;
pub use requests::{held_hook::Wait, standing::StandingQuestion};
use sayso_model::{Error, Result};
use sayso_store::Store;
pub use sessions::reports::Receipt;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::agent::Agent;

/// How long closing waits for running actions. One that takes longer is treated as a crash would treat it.
const CLOSING_TIME: Duration = Duration::from_secs(5);

pub struct Config {
    /// Holds the database. Triage treats it as sensitive.
    pub data_folder: PathBuf,
    pub store: Store,
    pub user_home: PathBuf,
    pub agents: Vec<Arc<dyn Agent>>,
    pub judge: Option<Arc<dyn Judge>>,
    pub mirrors: Option<Arc<dyn Mirrors>>,
    /// The features' actions, beside the core's own.
    pub actions: Vec<Action>,
    pub managed_files: ManagedFiles,
    /// How long after a start a hook has to come back for its request.
    pub grace: Duration,
}

#[derive(Clone)]
pub struct Inbox(Arc<Core>);

struct Core {
    rater: Rater,
    judging: automatic::Judging,
    user_home: PathBuf,
    store: Store,
    agents: Vec<Arc<dyn Agent>>,
    mirrors: Option<Arc<dyn Mirrors>>,
    registry: Registry,
    preferences: policy::Preferences,
    changes: changes::Publisher,
    waiters: requests::waiting::Waiters,
    live: sessions::LiveSessions,
    approvals: gate::Approvals,
    storage_fault: storage_faults::Latest,
    tasks: TaskTracker,
    closing: CancellationToken,
}

impl Inbox {
    /// Only one inbox may have a data folder open: it takes whatever it finds unfinished for the remains of a crash.
    pub async fn open(config: Config) -> Result<Self> {
        let inbox = Self(Arc::new(Core {
            preferences: policy::Preferences::load(&config.store, config.managed_files).await?,
            registry: Registry::with(config.actions)?,
            rater: Rater::new(config.data_folder, config.user_home.clone()),
            judging: automatic::Judging::by(config.judge),
            user_home: config.user_home,
            store: config.store,
            agents: config.agents,
            mirrors: config.mirrors,
            changes: changes::Publisher::default(),
            waiters: Default::default(),
            live: Default::default(),
            approvals: Default::default(),
            storage_fault: Default::default(),
            tasks: TaskTracker::new(),
            closing: CancellationToken::new(),
        }));
        // Loads the rules now, so that the first request does not wait for them.
        tokio::task::spawn_blocking(sayso_triage::Rules::built_in);
        inbox.recover_requests(config.grace).await?;
        inbox.resume_sessions().await?;
        inbox.start_adapters().await;
        inbox.in_background("forgetting old history", inbox.clone().forget_daily());
        Ok(inbox)
    }

    /// Open requests stay open, for the next core to take up.
    pub async fn close(&self) {
        self.0.closing.cancel();
        self.0.tasks.close();
        let _ = tokio::time::timeout(CLOSING_TIME, async {
            self.0.tasks.wait().await;
            self.0.store.close().await;
        })
        .await;
    }

    fn store(&self) -> &Store {
        &self.0.store
    }

    fn agent(&self, id: &str) -> Result<&Arc<dyn Agent>> {
        let found = self.0.agents.iter().find(|agent| agent.id() == id);
        found.ok_or_else(|| Error::not_found(format!("Sayso does not know the agent “{id}”")))
    }

    /// Runs `work` until it ends or the inbox closes.
    fn in_background(
        &self,
        what: &'static str,
        work: impl Future<Output = Result<()>> + Send + 'static,
    ) -> tokio::task::JoinHandle<()> {
        let closing = self.0.closing.clone();
        self.0.tasks.spawn(async move {
            if let Some(Err(error)) = closing.run_until_cancelled(work).await
                && !closing.is_cancelled()
            {
                tracing::error!(%error, "failed while {what}");
            }
        })
    }
}

fn new_id() -> String {
    uuid::Uuid::new_v4().to_string()
}
