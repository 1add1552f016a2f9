//! One core owns a data folder. The system releases these locks however their holder ends.

use std::{
    fs::{File, TryLockError},
    time::Duration,
};

use sayso_ipc::{Client, Home, Origin};
use sayso_model::{Error, Result};
use tokio::time::{Instant, sleep};

use crate::Role;

const CORE_LOCK: &str = "core.lock";
/// Held by the desktop app from before it asks for the core's lock until after it lets that go.
const APP_LOCK: &str = "app.lock";
const RETRY_PAUSE: Duration = Duration::from_millis(50);
/// Covers a holder that is just exiting, or only looking.
const SHORT_WAIT: Duration = Duration::from_secs(1);
const HAND_OVER_TIME: Duration = Duration::from_secs(20);

/// The fields drop in this order.
pub(crate) struct Ownership {
    _core: File,
    _app: Option<File>,
}

pub(crate) async fn take(home: &Home, role: Role) -> Result<Ownership> {
    let folder = home.folder().display();
    if role == Role::Serve {
        let core = lock_within(home, CORE_LOCK, SHORT_WAIT, async || ()).await?;
        let taken =
            || Error::unavailable(format!("An inbox is already running for {folder}. Stop it, or set SAYSO_HOME"));
        return Ok(Ownership { _core: core.ok_or_else(taken)?, _app: None });
    }
    let app = lock_within(home, APP_LOCK, SHORT_WAIT, async || ()).await?;
    let app = app.ok_or_else(|| Error::unavailable(format!("Another Sayso app is open for {folder}")))?;
    let client = Client::new(home.clone(), Origin::default());
    let ask = || {
        let client = client.clone();
        async move { drop(client.invoke("core.hand_over", serde_json::Value::Null).await) }
    };
    let core = lock_within(home, CORE_LOCK, HAND_OVER_TIME, ask).await?;
    let kept =
        || Error::unavailable(format!("The `sayso serve` for {folder} does not hand over. Stop it and try again"));
    Ok(Ownership { _core: core.ok_or_else(kept)?, _app: Some(app) })
}

async fn lock_within<F: Future<Output = ()>>(
    home: &Home,
    name: &str,
    time: Duration,
    meanwhile: impl Fn() -> F,
) -> Result<Option<File>> {
    let unusable = |error| Error::failed(format!("Cannot lock {}: {error}", home.folder().join(name).display()));
    let file = open(home, name).map_err(unusable)?;
    let deadline = Instant::now() + time;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(Some(file)),
            Err(TryLockError::Error(error)) => return Err(unusable(error)),
            Err(TryLockError::WouldBlock) if Instant::now() >= deadline => return Ok(None),
            Err(TryLockError::WouldBlock) => meanwhile().await,
        }
        sleep(RETRY_PAUSE).await;
    }
}

fn open(home: &Home, name: &str) -> std::io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(home.folder().join(name))
}

fn is_held(home: &Home, name: &str) -> bool {
    File::open(home.folder().join(name))
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

pub fn app_is_open(home: &Home) -> bool {
    is_held(home, APP_LOCK)
}

pub fn core_is_running(home: &Home) -> bool {
    is_held(home, CORE_LOCK)
}

pub async fn app_has_gone(home: &Home) {
    let Ok(file) = open(home, APP_LOCK) else { return };
    let (gone, has_gone) = tokio::sync::oneshot::channel();
    // Not on the runtime's own threads, which it would wait for when the process is told to exit.
    std::thread::spawn(move || {
        let _ = file.lock_shared();
        drop(file);
        let _ = gone.send(());
    });
    let _ = has_gone.await;
}
