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
pub(crate) mod standing;
pub(crate) mod waiting;

use sayso_model::{Actor, Caller, CancelReason, Error, Kind, Request, RequestRow, Result};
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
        if found.len() > 1 && caller.shares().is_none() {
            return Err(Error::invalid(format!("Several requests start with “{prefix}”. Give more of the id")));
        }
        let last = found.pop();
        let is_the_one = |request: &Request| found.is_empty() && is_visible(caller, request);
        last.filter(is_the_one).ok_or_else(|| unknown(prefix))
    }

    /// For when `requester` has lost its access.
    pub async fn withdraw_proposals_of(&self, requester: &Caller, why: &str) -> Result<()> {
        let open = requests::open_rows(self.store().reader()).await?;
        for row in open.iter().filter(|row| row.surface == Some(requester.surface)) {
            let request = self.request(&row.id).await?;
            if is_own(requester, &request) {
                self.settle(&request, &Decision::cancel(CancelReason::Withdrawn, Actor::SYSTEM, why)).await?;
            }
        }
        Ok(())
    }
}

pub(crate) fn is_visible(caller: &Caller, request: &Request) -> bool {
    is_own(caller, request) || is_in_scope(caller, &request.row)
}

/// An approval is about the owner's Sayso, even if a shared session proposed it.
pub(crate) fn is_in_scope(caller: &Caller, row: &RequestRow) -> bool {
    caller.sees_session(row.session_key.as_deref()) && (row.kind != Kind::Approval || caller.shares().is_none())
}

pub(crate) fn is_own(caller: &Caller, request: &Request) -> bool {
    request.body.requester.as_ref().is_some_and(|requester| requester.identity() == caller.identity())
}

pub(crate) fn unknown(id: &str) -> Error {
    Error::not_found(format!("There is no request “{id}”. `sayso list --state all` shows them"))
}
