//! Requests of all three kinds, from arrival to outcome.

mod answers;
mod arrivals;
mod assessment;
mod deadlines;
mod delivery;
pub(crate) mod draft;
pub(crate) mod held_hook;
pub(crate) mod lifecycle;
mod recovery;
mod secrets;
pub(crate) mod waiting;

use sayso_model::{Caller, CancelReason, Error, Request, Result};
use sayso_store::requests;

use self::lifecycle::Decision;
use crate::Inbox;

impl Inbox {
    pub(crate) async fn request(&self, id: &str) -> Result<Request> {
        requests::get(self.store().reader(), id).await?.ok_or_else(|| unknown(id))
    }

    /// By id or a unique prefix of one. What lies outside the caller's scope does not exist for it.
    pub(crate) async fn find_request(&self, caller: &Caller, prefix: &str) -> Result<Request> {
        if prefix.trim().is_empty() {
            return Err(Error::invalid("The request's id is empty"));
        }
        let mut found = requests::starting_with(self.store().reader(), &prefix.trim().to_lowercase()).await?;
        if found.len() > 1 {
            return Err(Error::invalid(format!("Several requests start with “{prefix}”. Give more of the id")));
        }
        let is_visible =
            |request: &Request| is_own(caller, request) || caller.sees_session(request.row.session_key.as_deref());
        found.pop().filter(is_visible).ok_or_else(|| unknown(prefix))
    }

    pub(crate) async fn withdraw_proposals_of(&self, requester: &Caller, by: &Caller, why: &str) -> Result<()> {
        let open = requests::open_rows(self.store().reader()).await?;
        for row in open.iter().filter(|row| row.surface == Some(requester.surface)) {
            let request = self.request(&row.id).await?;
            if is_own(requester, &request) {
                self.settle(&request, &Decision::cancel(CancelReason::Withdrawn, by.into(), why)).await?;
            }
        }
        Ok(())
    }
}

pub(crate) fn is_own(caller: &Caller, request: &Request) -> bool {
    request.body.requester.as_ref().is_some_and(|requester| requester.identity() == caller.identity())
}

fn unknown(id: &str) -> Error {
    Error::not_found(format!("There is no request “{id}”. `sayso list --state all` shows them"))
}
