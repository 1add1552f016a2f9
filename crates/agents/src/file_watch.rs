//! Wakes a task when a file changes. All files share one watcher, of which a user may have only so many.

use std::{
    collections::HashMap,
    ffi::OsString,
    path::Path,
    sync::{Arc, Mutex, Weak},
};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use sayso_model::lock;
use tokio::sync::Notify;

/// By file name, since the system may report a folder under another path than it was given.
type Signals = Mutex<HashMap<OsString, Vec<Weak<Notify>>>>;

#[derive(Default)]
pub struct FileWatch {
    watcher: Mutex<Option<RecommendedWatcher>>,
    signals: Arc<Signals>,
}

impl FileWatch {
    /// The folder must exist; the file need not. The signal may also fire when nothing has changed.
    pub fn signal_for(&self, folder: &Path, name: &str) -> notify::Result<Arc<Notify>> {
        let mut watcher = lock(&self.watcher);
        let watcher = match &mut *watcher {
            Some(watcher) => watcher,
            none => {
                let signals = self.signals.clone();
                none.insert(notify::recommended_watcher(move |event| wake(&signals, event))?)
            }
        };
        watcher.watch(folder, RecursiveMode::NonRecursive)?;

        let signal = Arc::new(Notify::new());
        let mut signals = lock(&self.signals);
        signals.retain(|_, waiting| {
            waiting.retain(|signal| signal.strong_count() > 0);
            !waiting.is_empty()
        });
        signals.entry(name.into()).or_default().push(Arc::downgrade(&signal));
        Ok(signal)
    }
}

fn wake(signals: &Signals, event: notify::Result<notify::Event>) {
    // Our own reading is an event too.
    let Some(event) = event.ok().filter(|event| !event.kind.is_access()) else { return };
    let signals = lock(signals);
    let waiting = event.paths.iter().filter_map(|path| signals.get(path.file_name()?)).flatten();
    waiting.filter_map(Weak::upgrade).for_each(|signal| signal.notify_one());
}
