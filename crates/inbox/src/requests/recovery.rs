//! Takes up what the previous core left unfinished.

use std::time::Duration;

use sayso_model::{Actor, Error, Kind, Result, State};
use sayso_store::requests;

use crate::Inbox;

const OUTCOME_UNKNOWN: &str = "Sayso stopped while it ran this, so the outcome is unknown. It will not run it again";
const CUT_OFF: &str = "Sayso stopped while the answer was on its way";

impl Inbox {
    pub(crate) async fn recover_requests(&self, grace: Duration) -> Result<()> {
        let mut rows = requests::open_rows(self.store().reader()).await?;
        rows.extend(requests::unfinished_rows(self.store().reader()).await?);
        let mut awaiting_their_requester = Vec::new();
        for row in rows {
            let body = self.request(&row.id).await?.body;
            let is_carried = body.reply_to.is_some();
            if row.state == State::Open {
                self.enforce_deadline(&row);
                if is_carried {
                    self.carry(self.listen_as_requester(&row.id));
                }
            } else if is_carried {
                // Its keys may have been typed already, so it is not tried again.
                self.record_undelivered(&row, Error::unavailable(CUT_OFF)).await?;
                continue;
            }
            if body.brief.is_some() {
                continue;
            }
            if row.judging {
                self.leave_to_the_person(self.request(&row.id).await?, None).await?;
            }
            if row.kind != Kind::Approval {
                awaiting_their_requester.push(row.id);
            } else if self.conclude(&row, Err(Error::failed(OUTCOME_UNKNOWN)), &Actor::SYSTEM).await? {
                let explanation = format!("{OUTCOME_UNKNOWN}: {}", row.summary);
                self.warn_about(&row, "An approved action was interrupted", &explanation).await?;
            }
        }
        let inbox = self.clone();
        self.in_background("canceling requests whose hook is gone", async move {
            tokio::time::sleep(grace).await;
            for id in awaiting_their_requester {
                inbox.until_stored(|| inbox.give_up_on(&id)).await?;
            }
            Ok(())
        });
        Ok(())
    }
}
