//! Requests whose time runs out.

use sayso_model::{Actor, CancelReason, Request, RequestRow, Result};

use super::lifecycle::Decision;
use crate::Inbox;

impl Inbox {
    pub(super) fn enforce_deadline(&self, row: &RequestRow) {
        let Some(deadline) = row.expires_at else { return };
        let (inbox, id) = (self.clone(), row.id.clone());
        self.in_background("enforcing a deadline", async move {
            let remaining = (deadline - sayso_model::now()).to_std().unwrap_or_default();
            if tokio::time::timeout(remaining, inbox.listen(&id).until_settled()).await.is_err() {
                let expire = || async { inbox.expire(&inbox.request(&id).await?).await };
                if expire().await.is_err() {
                    // A hook that hides the terminal's prompt must leave, even if that cannot be stored yet.
                    inbox.0.waiters.turn_away(&id);
                    inbox.until_stored(expire).await?;
                }
            }
            Ok(())
        });
    }

    /// A hook with a deadline is one that hides the terminal's prompt, so the request is not lost but handed back.
    pub(super) async fn expire(&self, request: &Request) -> Result<()> {
        let (reason, why) = match request.body.requester {
            None => (CancelReason::HandedBack, "The terminal shows no prompt while Sayso waits, and time ran out."),
            Some(_) => (CancelReason::Expired, "The requester's deadline passed."),
        };
        self.settle(request, &Decision::cancel(reason, Actor::SYSTEM, why)).await.map(drop)
    }
}
