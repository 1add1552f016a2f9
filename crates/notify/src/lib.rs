//! Native notifications that follow the inbox: shown on arrival, answerable, withdrawn once settled anywhere.
//!
//! Invariant: nothing here can hold up the inbox. It is one more caller of the gate, and a notification service that
//! is missing, slow or restarted costs only notifications.

mod backend;
#[cfg(all(unix, not(target_os = "macos")))]
mod badge;
mod notifier;
mod screen;
mod source;

use std::time::Duration;

#[cfg(all(unix, not(target_os = "macos")))]
pub use badge::keep_launcher_badge;
use notifier::Notifier;
use sayso_attention::{Readings, banner::Destination, sleep_until};
use sayso_inbox::Inbox;
use sayso_model::{Caller, Result};
use serde_json::json;
use tokio::{
    sync::{mpsc, oneshot},
    task::JoinHandle,
};

const STOP_WITHIN: Duration = Duration::from_secs(2);

/// A wish for a test notification, which is told how it went.
type Test = oneshot::Sender<Result<()>>;

pub struct Notifications {
    pub tester: mpsc::UnboundedSender<Test>,
    stop: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

impl Notifications {
    /// Needs a tokio runtime. `open` is called when a press asks for the window, and at no other time.
    pub fn start(inbox: Inbox, readings: Readings, open: impl Fn(Destination) + Send + Sync + 'static) -> Self {
        let (stop, stopped) = oneshot::channel();
        let (tester, tests) = mpsc::unbounded_channel();
        Self { tester, stop, task: tokio::spawn(run(inbox, readings, Box::new(open), tests, stopped)) }
    }

    /// Withdraws what is on screen, since nobody would hear a press on it.
    pub async fn stop(self) {
        drop(self.stop);
        if tokio::time::timeout(STOP_WITHIN, self.task).await.is_err() {
            tracing::warn!("the notification service did not answer in time; some notifications may stay");
        }
    }
}

async fn run(
    inbox: Inbox,
    mut readings: Readings,
    open: notifier::Open,
    mut tests: mpsc::UnboundedReceiver<Test>,
    mut stopped: oneshot::Receiver<()>,
) {
    let (sender, mut events) = mpsc::unbounded_channel();
    let (mut reported, mut test): (_, Option<Test>) = (None, None);
    // The person may give permission later, so it is tried again whenever there is something to show.
    let backend = loop {
        let error = match backend::Native::connect(sender.clone()).await {
            Ok(backend) => break backend,
            Err(error) => error,
        };
        report(&inbox, &mut reported, Some(error.message.clone())).await;
        drop(test.take().map(|test| test.send(Err(error))));
        tokio::select! {
            _ = &mut stopped => return,
            Some(wish) = tests.recv() => test = Some(wish),
            Ok(()) = readings.changed() => {}
        }
    };
    let mut notifier = Notifier::new(inbox.clone(), backend, open);
    notifier.probe().await;
    loop {
        let reading = readings.borrow_and_update().clone();
        let due = match &reading {
            Some(reading) => notifier.reconcile(reading, chrono::Local::now().fixed_offset()).await,
            None => None,
        };
        let tested = match test.take() {
            Some(test) => Some((test, notifier.test().await)),
            None => None,
        };
        report(&inbox, &mut reported, notifier.problem()).await;
        drop(tested.map(|(test, outcome)| test.send(outcome)));
        tokio::select! {
            biased;
            _ = &mut stopped => break,
            Some(event) = events.recv() => notifier.handle(event).await,
            Some(wish) = tests.recv() => test = Some(wish),
            Some(Ok(trip)) = notifier.trips.join_next() => notifier.report(trip).await,
            Ok(()) = readings.changed() => {}
            () = sleep_until(due) => {}
        }
    }
    notifier.withdraw_all().await;
}

/// The window and `sayso doctor` show the problem for as long as it lasts.
async fn report(inbox: &Inbox, reported: &mut Option<String>, problem: Option<String>) {
    if *reported == problem {
        return;
    }
    problem.iter().for_each(|problem| tracing::warn!(problem, "notifications are unavailable"));
    let args = json!({ "report": { "about": "notifications", "problem": problem } });
    if inbox.invoke(&Caller::app(), "desktop.report", args).await.is_ok() {
        *reported = problem;
    }
}
