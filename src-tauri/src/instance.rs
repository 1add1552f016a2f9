//! One app for each data folder. A second launch rings the first, which opens its window.

use std::time::{Duration, Instant};

use sayso_host::{Host, Options, app_is_open};
use sayso_ipc::{BlockingConnection, Home, Listener};
use sayso_model::{Error, Result};

/// How long the other app may take to finish starting, or stopping.
const PATIENCE: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_millis(50);

pub struct Instance {
    pub home: Home,
    pub host: Host,
    /// A connection is the whole message.
    pub doorbell: Listener,
}

/// The app's own corner of the data folder, for its doorbell and the window's storage.
pub fn corner(home: &Home) -> Home {
    Home::at(home.folder().join("desktop"))
}

impl Instance {
    /// Starts the core, or gives `None` if another app has it. With `ring`, that one opens its window.
    pub async fn claim(options: Options, ring: bool) -> Result<Option<Self>> {
        let home = options.home.clone();
        let give_up_at = Instant::now() + PATIENCE;
        while Instant::now() < give_up_at {
            if !app_is_open(&home) {
                match Host::start(options.clone()).await {
                    Ok(host) => {
                        corner(&home).create()?;
                        return Ok(Some(Self { doorbell: Listener::bind(&corner(&home))?, home, host }));
                    }
                    Err(error) if !app_is_open(&home) => return Err(error),
                    Err(_lost_to_a_launch_at_the_same_moment) => {}
                }
            } else if !ring || BlockingConnection::open(&corner(&home)).is_ok() {
                return Ok(None);
            }
            tokio::time::sleep(PAUSE).await;
        }
        let folder = home.folder().display();
        Err(Error::unavailable(format!("Another Sayso is using {folder} and does not respond. End it and try again")))
    }
}

pub async fn answer(doorbell: Listener, on_ring: impl Fn()) {
    loop {
        match doorbell.accept().await {
            Ok(_) => on_ring(),
            Err(error) => {
                tracing::warn!(%error, "could not hear a second launch");
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        }
    }
}
