//! Native notifications that follow the inbox: shown on arrival, answerable, withdrawn once settled anywhere.
//!
//! Invariant: nothing here can hold up the inbox. It is one more caller of the gate, and a notification service that
//! is missing, slow or restarted costs only notifications.

mod backend;
mod banner;
mod notifier;
mod source;

use std::{sync::Arc, time::Duration};

use sayso_inbox::Inbox;
use sayso_model::{Caller, Topic};
use tokio::{
    sync::{Notify, mpsc, oneshot},
    task::JoinHandle,
};

pub use banner::Destination;
use notifier::Notifier;

/// Changes within this time of a reading share the next one, so that a burst of them costs little.
const GATHER: Duration = Duration::from_millis(50);
const STOP_WITHIN: Duration = Duration::from_secs(2);

pub struct Notifications {
    stop: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

impl Notifications {
    /// Needs a tokio runtime. `open` is called when a press asks for the window, and at no other time.
    pub fn start(inbox: Inbox, open: impl Fn(Destination) + Send + Sync + 'static) -> Self {
        let (stop, stopped) = oneshot::channel();
        Self { stop, task: tokio::spawn(run(inbox, Box::new(open), stopped)) }
    }

    /// Withdraws what is on screen, since nobody would hear a press on it.
    pub async fn stop(self) {
        drop(self.stop);
        if tokio::time::timeout(STOP_WITHIN, self.task).await.is_err() {
            tracing::warn!("the notification service did not answer in time; some notifications may stay");
        }
    }
}

async fn run(inbox: Inbox, open: notifier::Open, mut stopped: oneshot::Receiver<()>) {
    let (sender, mut events) = mpsc::unbounded_channel();
    let backend = match backend::Native::connect(sender).await {
        Ok(backend) => backend,
        Err(error) => return tracing::warn!(%error, "notifications are unavailable"),
    };
    let stale = Arc::new(Notify::new());
    let watcher = tokio::spawn(watch(inbox.subscribe(&Caller::app()), Arc::clone(&stale)));
    let mut notifier = Notifier::new(inbox, backend, open);
    notifier.refresh().await;
    loop {
        tokio::select! {
            biased;
            _ = &mut stopped => break,
            Some(event) = events.recv() => notifier.handle(event).await,
            () = stale.notified() => {
                notifier.refresh().await;
                tokio::time::sleep(GATHER).await;
            }
        }
    }
    watcher.abort();
    notifier.withdraw_all().await;
}

async fn watch(mut changes: sayso_inbox::Changes, stale: Arc<Notify>) {
    loop {
        let topic = changes.next().await.topic;
        if matches!(topic, Topic::Requests | Topic::Sessions | Topic::Notices | Topic::Settings | Topic::All) {
            stale.notify_one();
        }
    }
}
