//! One app for each data folder. A second launch rings the first, which opens its window or follows a link.

use std::time::{Duration, Instant};

use sayso_host::{Host, Options, app_is_open};
use sayso_ipc::{BlockingConnection, Client, Connection, FromClient, FromCore, Home, Listener, Origin};
use sayso_model::{Error, ErrorCode, Outcome, Result};
use serde_json::Value;
use tauri::AppHandle;

use crate::{
    link, shortcut,
    talk::{Gesture, Talk},
    window,
};

/// How long the other app may take to finish starting, or stopping.
const PATIENCE: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_millis(50);

const FOLLOW_LINK: &str = "link.follow";
const TOGGLE_TALK: &str = "talk.toggle";
const OPEN_OLDEST: &str = "oldest.open";

/// What a launch is to show.
pub enum Opening {
    Nothing,
    Window,
    Oldest,
    Talk,
    Link(String),
}

pub struct Instance {
    pub home: Home,
    pub host: Host,
    /// A bare connection asks for the window.
    pub doorbell: Listener,
}

/// The app's own corner of the data folder, for its doorbell and the window's storage.
pub fn corner(home: &Home) -> Home {
    Home::at(home.folder().join("desktop"))
}

impl Instance {
    /// Starts the core, or gives `None` if another app has it. That one then shows the `opening`.
    pub async fn claim(options: Options, opening: &Opening) -> Result<Option<Self>> {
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
            } else if ring(&home, opening).await? {
                return Ok(None);
            }
            tokio::time::sleep(PAUSE).await;
        }
        let folder = home.folder().display();
        Err(Error::unavailable(format!("Another Sayso is using {folder} and does not respond. End it and try again")))
    }
}

/// Whether the other app heard. An error is its word on the link.
async fn ring(home: &Home, opening: &Opening) -> Result<bool> {
    let (action, args) = match opening {
        Opening::Nothing => return Ok(true),
        Opening::Window => return Ok(BlockingConnection::open(&corner(home)).is_ok()),
        Opening::Oldest => (OPEN_OLDEST, Value::Null),
        Opening::Talk => (TOGGLE_TALK, Value::Null),
        Opening::Link(link) => (FOLLOW_LINK, link.as_str().into()),
    };
    match Client::new(corner(home), Origin::default()).invoke(action, args).await {
        Err(error) if error.code == ErrorCode::Unavailable => Ok(false),
        heard => heard.map(|_| true),
    }
}

pub async fn answer(doorbell: Listener, app: AppHandle) {
    loop {
        match doorbell.accept().await {
            Ok(connection) => drop(tokio::spawn(let_in(connection, app.clone()))),
            Err(error) => {
                tracing::warn!(%error, "could not hear a second launch");
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
        }
    }
}

async fn let_in(mut connection: Connection, app: AppHandle) -> std::io::Result<()> {
    let Ok(Some(FromClient::Invoke { action, args, .. })) = connection.receive().await else {
        window::open(&app);
        return Ok(());
    };
    connection.send(&FromCore::Accepted).await?;
    let done = if action == OPEN_OLDEST {
        shortcut::open_oldest(&app);
        Ok(())
    } else if action == TOGGLE_TALK {
        Talk::make(&app, Gesture::Toggle);
        Ok(())
    } else {
        link::follow(app, args.as_str().unwrap_or_default().to_owned()).await
    };
    let done = done.map(|()| Outcome::Executed { result: Value::Null });
    connection.send(&done.map_or_else(FromCore::Error, FromCore::Outcome)).await
}
