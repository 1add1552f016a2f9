//! Rooms: this inbox's agent works something out with another person's, on a relay that speaks ClawRoom's API.
//!
//! Invariants: only a person's answer becomes an approval. A mandate's words never leave this inbox. What the other
//! side writes is never put into a command or a terminal, and Sayso writes nothing in a room by itself.

mod actions;
mod asking;
mod clawroom;
mod invite;
mod monitor;
mod outcome;
mod record;
mod relay;
mod stored;
mod tokens;
mod wall;

use std::sync::{Arc, OnceLock};

pub use actions::actions;
pub use invite::Invite;
pub use monitor::run;
use sayso_inbox::Inbox;
use sayso_model::{Change, Error, Result, Topic};
use sayso_secrets::Secrets;
use sayso_store::Store;
use tokio::sync::watch;

/// The version of ClawRoom's command whose flags and output `sayso room` has.
pub const CLAWROOM_VERSION: &str = "0.7.0";

/// What the actions and the monitor share.
pub struct Rooms {
    tokens: tokens::Tokens,
    http: sayso_http::Http,
    /// The running core. The monitor holds it, since the core in turn holds this.
    core: OnceLock<std::sync::Weak<Core>>,
    started: watch::Sender<bool>,
}

struct Core {
    rooms: Arc<Rooms>,
    inbox: Inbox,
    store: Store,
}

impl Rooms {
    /// Does no I/O.
    pub fn new(secrets: Arc<Secrets>) -> Self {
        Self {
            tokens: tokens::Tokens::kept_in(secrets),
            http: Default::default(),
            core: OnceLock::new(),
            started: Default::default(),
        }
    }

    async fn core(&self) -> Result<Arc<Core>> {
        let _ = self.started.subscribe().wait_for(|started| *started).await;
        self.core.get().and_then(std::sync::Weak::upgrade).ok_or_else(|| Error::unavailable("Sayso is closing"))
    }
}

impl Core {
    /// The actions work from now on, for as long as this is held.
    fn start(rooms: Arc<Rooms>, inbox: Inbox, store: Store) -> Arc<Self> {
        let core = Arc::new(Self { rooms, inbox, store });
        let _ = core.rooms.core.set(Arc::downgrade(&core));
        core.rooms.started.send_replace(true);
        core
    }

    fn publish(&self, key: &str) {
        self.inbox.publish(Change { id: Some(key.to_owned()), ..Change::of(Topic::Rooms) });
    }
}

/// In hex, as ClawRoom makes its idempotency keys.
fn digest(text: &str) -> String {
    use sha2::Digest;
    format!("{:x}", sha2::Sha256::digest(text))
}
