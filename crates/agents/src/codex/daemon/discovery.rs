//! Waits, without polling, for the files to change that say whether there is a daemon to join.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use futures_util::future::select_all;
use tokio::sync::Notify;

use crate::{codex::home::CodexHome, file_watch::FileWatch};

/// Made before the files are looked at, so that no change falls between the look and the wait.
pub struct Lookout {
    _watch: FileWatch,
    signals: Vec<Arc<Notify>>,
}

impl Lookout {
    pub fn for_hooks(home: &CodexHome) -> Self {
        Self::over([home.hooks()])
    }

    pub fn for_hooks_and_daemon(home: &CodexHome) -> Self {
        Self::over([home.hooks(), home.socket()])
    }

    /// A link's target is watched too: a daemon that was killed leaves its link for the next one.
    fn over<const N: usize>(paths: [PathBuf; N]) -> Self {
        let watch = FileWatch::default();
        let mut signals = Vec::new();
        for path in &paths {
            let target = fs::read_link(path).ok().map(|target| path.parent().unwrap_or(path).join(target));
            for path in std::iter::once(path).chain(&target) {
                if let Err(error) = watch_for(&watch, path, &mut signals) {
                    tracing::warn!("{} cannot be watched, so Codex's daemon may be missed: {error}", path.display());
                }
            }
        }
        Self { _watch: watch, signals }
    }

    pub async fn changed(&self) {
        if self.signals.is_empty() {
            return std::future::pending().await;
        }
        select_all(self.signals.iter().map(|signal| Box::pin(signal.notified()))).await;
    }
}

/// Watches the nearest folder that exists, for the next step towards `path` and for its own removal.
fn watch_for(watch: &FileWatch, path: &Path, signals: &mut Vec<Arc<Notify>>) -> notify::Result<()> {
    let nearest = || path.ancestors().find_map(|step| Some((step.parent().filter(|up| up.is_dir())?, step)));
    let Some((folder, step)) = nearest() else { return Ok(()) };
    for name in [step, folder].iter().filter_map(|path| path.file_name()?.to_str()) {
        signals.push(watch.signal_for(folder, name)?);
    }
    // The next folder may have been made meanwhile.
    if nearest() == Some((folder, step)) { Ok(()) } else { watch_for(watch, path, signals) }
}
