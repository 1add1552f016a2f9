//! A relay for rooms. It keeps what two roles write, in turn, and never interprets it.
//!
//! Invariants: a write is on disk before it is acknowledged. Tokens and invite codes are stored as hashes.

mod creation;
mod invite;
mod refusal;
mod request;
mod routes;
mod store;
mod waiting;

use std::{net::SocketAddr, path::PathBuf, sync::Arc, time::Duration};

use sayso_model::{Error, Result};
use tokio::net::TcpListener;

#[derive(Clone)]
pub struct Options {
    pub listen: SocketAddr,
    pub database: PathBuf,
    /// The origin in invites. Without it, that of the request which made the room.
    pub public_url: Option<url::Url>,
    pub create_key: Option<String>,
    /// Of a room that is not closed, from its creation.
    pub life: Duration,
    pub most_rows: u32,
    pub longest_text: u32,
    /// For all callers together. With 0, no room can be made.
    pub rooms_per_minute: u32,
}

struct Shared {
    options: Options,
    store: store::Store,
    waiting: waiting::Waiting,
    creations: tokio::sync::Mutex<creation::Recent>,
}

pub struct Relay {
    listener: TcpListener,
    shared: Arc<Shared>,
}

impl Relay {
    pub async fn start(options: Options) -> Result<Self> {
        allow_many_connections();
        let store = store::Store::open(&options.database).await;
        let store =
            store.map_err(|error| Error::failed(format!("Cannot open {}: {error}", options.database.display())))?;
        let listener = TcpListener::bind(options.listen).await;
        let listener =
            listener.map_err(|error| Error::failed(format!("Cannot listen on {}: {error}", options.listen)))?;
        Ok(Self {
            listener,
            shared: Arc::new(Shared { options, store, waiting: Default::default(), creations: Default::default() }),
        })
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.listener.local_addr().unwrap_or(self.shared.options.listen))
    }

    pub async fn serve(self) -> Result<()> {
        let app = axum::Router::new().fallback(routes::respond).with_state(self.shared);
        axum::serve(self.listener, app).await.map_err(|error| Error::failed(error.to_string()))
    }
}

/// Each long poll holds a connection, and the usual soft limit is 1,024 files.
fn allow_many_connections() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let limit = getrlimit(Resource::Nofile);
        let _ = setrlimit(Resource::Nofile, Rlimit { current: limit.maximum.or(Some(10_240)), ..limit });
    }
}

fn now_ms() -> i64 {
    sayso_model::now().timestamp_millis()
}

fn hash(secret: &str) -> String {
    use sha2::Digest;
    format!("{:x}", sha2::Sha256::digest(secret))
}
