//! What deserves a notification and what it says, on the desktop and on a phone. Nothing here shows one.

pub mod banner;
pub mod button;
pub mod items;
pub mod language;
mod opening;
mod reading;

use std::time::Duration;

pub use reading::{Reading, Readings};
use sayso_model::Timestamp;

/// A timer stands still while the computer sleeps, so a long one is set again from the clock.
const LONGEST_TIMER: Duration = Duration::from_secs(300);

/// It may end early, so look at the clock afterwards. Without a time it never ends.
pub async fn sleep_until(due: Option<Timestamp>) {
    let Some(due) = due else { return std::future::pending().await };
    tokio::time::sleep((due - sayso_model::now()).to_std().unwrap_or_default().min(LONGEST_TIMER)).await;
}
