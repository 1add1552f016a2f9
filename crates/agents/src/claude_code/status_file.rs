//! `sessions/<pid>.json`, the only sign that a dialog was answered while its tool still runs, or that Esc ended a
//! turn. The file is internal to Claude Code, so whatever is odd about it is ignored.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use sayso_inbox::agent::{Observation, Observer};
use sayso_model::{Session, Timestamp};
use serde::Deserialize;

use crate::{file_watch::FileWatch, regular_file};

/// The status passes through `busy` between two dialogs. Only one that lasts this long counts.
const SETTLING_TIME: Duration = Duration::from_millis(500);
/// On a first run, the folder appears only after the session has started.
const RETRY_SECONDS: [u64; 6] = [0, 1, 2, 4, 15, 60];
const LARGEST_FILE: u64 = 64 * 1024;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StatusFile {
    session_id: String,
    status: String,
    status_updated_at: i64,
}

fn locate(session: &Session) -> Option<(PathBuf, String)> {
    let configuration = Path::new(session.transcript_path.as_ref()?).ancestors().nth(3)?;
    Some((configuration.join("sessions"), format!("{}.json", session.process?.pid)))
}

pub(super) fn read(session: &Session) -> Option<Observation> {
    let (folder, name) = locate(session)?;
    let file: StatusFile = serde_json::from_slice(&regular_file::read(&folder.join(name), LARGEST_FILE).ok()??).ok()?;
    let since =
        Timestamp::from_timestamp_millis(file.status_updated_at).filter(|_| file.session_id == session.session_id)?;
    match file.status.as_str() {
        "waiting" => Some(Observation::Waiting),
        "busy" => Some(Observation::Working { since }),
        "idle" => Some(Observation::Idle { since }),
        _ => None,
    }
}

pub(super) async fn follow(files: &FileWatch, session: &Session, observer: &Observer) {
    let Some((folder, name)) = locate(session) else { return };
    for seconds in RETRY_SECONDS {
        tokio::time::sleep(Duration::from_secs(seconds)).await;
        let Ok(changed) = files.signal_for(&folder, &name) else { continue };
        loop {
            while tokio::time::timeout(SETTLING_TIME, changed.notified()).await.is_ok() {}
            if let Some(observation) = read(session) {
                observer.saw(observation).await;
            }
            changed.notified().await;
        }
    }
    tracing::debug!("a session's status file cannot be watched");
}
