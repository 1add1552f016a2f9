//! Forgetting old history. A clock that has jumped ahead must not make all of it look old.

use std::time::Duration;

use sayso_model::{Result, Timestamp};
use sayso_store::{Durability, marks};

use crate::Inbox;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const TRUSTED_TIME: &str = "trusted_time";
/// How far the clock is believed to have moved between two rounds. A longer absence takes a few to be believed.
const LONGEST_STEP: chrono::Duration = chrono::Duration::days(14);

impl Inbox {
    pub(crate) async fn forget_daily(self) -> Result<()> {
        loop {
            if let Err(error) = self.forget(sayso_model::now()).await {
                tracing::error!(%error, "could not forget old history");
            }
            tokio::time::sleep(DAY).await;
        }
    }

    async fn forget(&self, now: Timestamp) -> Result<()> {
        let trusted = match marks::get(self.store().reader(), TRUSTED_TIME).await? {
            // A clock that is behind forgets nothing early, and is no reason to doubt the right time later.
            Some(before) => now.clamp(before, before + LONGEST_STEP),
            None => now,
        };
        let mut transaction = self.store().begin(Durability::Process).await?;
        marks::set(&mut transaction, TRUSTED_TIME, trusted).await?;
        transaction.commit().await?;
        if now <= trusted {
            let kept = chrono::Duration::days(self.settings().history_days.get().into());
            self.store().forget_before(now - kept).await?;
        }
        Ok(())
    }
}
