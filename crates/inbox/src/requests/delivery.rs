//! Taking a response to an agent where no hook waits for it, and what follows when one does not arrive.

use sayso_model::{Actor, ActorKind, Error, ErrorCode, RequestRow, Response, Result, State};
use sayso_store::sessions;

use super::waiting::Listener;
use crate::{Inbox, sessions::unknown_session};

impl Inbox {
    pub(super) fn carry(&self, mut listener: Listener) {
        let inbox = self.clone();
        self.in_background("carrying an answer", async move {
            let request = listener.until_settled().await?;
            let (Some(key), Some(response)) = (&request.row.session_key, &request.response) else { return Ok(()) };
            if *response == Response::HandBack {
                return Ok(());
            }
            let delivering = async {
                let session = sessions::as_stored(inbox.store().reader(), key).await?;
                let session = session.ok_or_else(|| unknown_session(key))?;
                inbox.agent(&session.agent)?.deliver(&session, &request, &listener.unmasked(response)?).await
            };
            match delivering.await {
                Ok(()) => inbox.until_stored(|| inbox.record_delivery(&request.row)).await,
                Err(error) => inbox.record_undelivered(&request.row, error).await,
            }
        });
    }

    /// The agent may still be waiting, so the person is told even if the decision was automatic.
    pub(super) async fn record_undelivered(&self, row: &RequestRow, cause: Error) -> Result<()> {
        let was_beaten = cause.code == ErrorCode::AlreadyDecided;
        let cause = cause.message.trim_end_matches('.');
        let undelivered = Error::unavailable(format!("The answer could not be delivered. {cause}"));
        let decided = if row.state == State::Rejected { State::Rejected } else { State::Approved };
        self.conclude_from(decided, row, Err(undelivered), &Actor::SYSTEM).await?;
        if was_beaten && row.decided_by.as_ref().is_none_or(|actor| actor.kind != ActorKind::Person) {
            return Ok(());
        }
        let explanation = format!("{cause}. Look at the terminal of {}: {}", row.asker, row.summary);
        self.warn_about(row, "Your answer did not arrive", &explanation).await
    }
}
