//! Native notifications that follow the inbox: shown on arrival, answerable, withdrawn once settled anywhere.
//!
//! Invariant: nothing here can hold up the inbox. It is one more caller of the gate, and a notification service that
//! is missing, slow or restarted costs only notifications.

mod attention;
mod backend;
mod banner;
mod button;
mod notifier;
mod reading;
mod screen;
mod source;

use std::time::Duration;

pub use banner::Destination;
use notifier::Notifier;
pub use reading::{Reading, Readings};
use sayso_inbox::Inbox;
use sayso_model::Timestamp;
use tokio::{
    sync::{mpsc, oneshot},
    task::JoinHandle,
};

const STOP_WITHIN: Duration = Duration::from_secs(2);
/// A timer stands still while the computer sleeps, so a long one is set again from the clock.
const LONGEST_TIMER: Duration = Duration::from_secs(300);

pub struct Notifications {
    stop: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

impl Notifications {
    /// Needs a tokio runtime. `open` is called when a press asks for the window, and at no other time.
    pub fn start(inbox: Inbox, readings: Readings, open: impl Fn(Destination) + Send + Sync + 'static) -> Self {
        let (stop, stopped) = oneshot::channel();
        Self { stop, task: tokio::spawn(run(inbox, readings, Box::new(open), stopped)) }
    }

    /// Withdraws what is on screen, since nobody would hear a press on it.
    pub async fn stop(self) {
        drop(self.stop);
        if tokio::time::timeout(STOP_WITHIN, self.task).await.is_err() {
            tracing::warn!("the notification service did not answer in time; some notifications may stay");
        }
    }
}

async fn run(inbox: Inbox, mut readings: Readings, open: notifier::Open, mut stopped: oneshot::Receiver<()>) {
    let (sender, mut events) = mpsc::unbounded_channel();
    let backend = match backend::Native::connect(sender).await {
        Ok(backend) => backend,
        Err(error) => return tracing::warn!(%error, "notifications are unavailable"),
    };
    let mut notifier = Notifier::new(inbox, backend, open);
    loop {
        let reading = readings.borrow_and_update().clone();
        let due = match &reading {
            Some(reading) => notifier.reconcile(reading, chrono::Local::now().fixed_offset()).await,
            None => None,
        };
        tokio::select! {
            biased;
            _ = &mut stopped => break,
            Some(event) = events.recv() => notifier.handle(event).await,
            Some(Ok(trip)) = notifier.trips.join_next() => notifier.report(trip).await,
            Ok(()) = readings.changed() => {}
            () = sleep_until(due) => {}
        }
    }
    notifier.withdraw_all().await;
}

async fn sleep_until(due: Option<Timestamp>) {
    let Some(due) = due else { return std::future::pending().await };
    tokio::time::sleep((due - sayso_model::now()).to_std().unwrap_or_default().min(LONGEST_TIMER)).await;
}
