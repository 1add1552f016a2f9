//! What follows from the person's earlier decisions on the very same call.

use sayso_model::{ActorKind, Request, Response, Result};
use sayso_store::requests;

use super::{approval, is_plain_command};
use crate::{Inbox, requests::lifecycle::Decision};

const REPEAT_WINDOW: chrono::Duration = chrono::Duration::minutes(5);
const ALLOWS_BEFORE_SUGGESTING: usize = 3;

impl Inbox {
    /// Newest first. There are none for a request that no grant could cover.
    pub(super) async fn earlier_decisions(&self, request: &Request) -> Result<Vec<Request>> {
        match request.row.signature.as_deref().filter(|_| !request.body.grant_offers.is_empty()) {
            Some(signature) => Ok(requests::decided_by_the_person(self.store().reader(), signature).await?),
            None => Ok(Vec::new()),
        }
    }
}

/// An edit allowed another command, and an allow that made a grant lasts only as long as the grant does.
fn is_plain_allow(earlier: &Request) -> bool {
    earlier.response == Some(Response::approve())
}

pub(super) fn as_repeat(request: &Request, earlier: &[Request]) -> Option<Decision> {
    let row = &request.row;
    let latest =
        earlier.iter().find(|earlier| earlier.row.session_key == row.session_key && earlier.row.cwd == row.cwd)?;
    let age = row.created_at - latest.row.decided_at?;
    let is_repeat =
        is_plain_allow(latest) && (chrono::Duration::zero()..REPEAT_WINDOW).contains(&age) && is_plain_command(request);
    let why = "You allowed the same command in this session less than five minutes before.";
    is_repeat.then(|| approval(ActorKind::Rule, "repeat", why.to_owned()))
}

pub(super) fn worth_suggesting(earlier: &[Request]) -> Option<u32> {
    let in_a_row = earlier.iter().take_while(|earlier| is_plain_allow(earlier)).count();
    (in_a_row >= ALLOWS_BEFORE_SUGGESTING).then_some(in_a_row as u32)
}

#[cfg(test)]
mod tests {
    use sayso_model::{Shell, Subject};

    use super::*;
    use crate::requests::draft;

    #[test]
    fn an_allow_repeats_for_five_minutes_and_not_if_the_clock_went_back() {
        let subject = Subject::Command { command: "touch a".into(), shell: Shell::Posix };
        let request = draft::new("id".into(), subject, serde_json::Value::Null, "Agent".into(), None);
        let repeats_after = |seconds| {
            let mut earlier = Request { response: Some(Response::approve()), ..request.clone() };
            earlier.row.decided_at = Some(request.row.created_at - chrono::Duration::seconds(seconds));
            as_repeat(&request, &[earlier]).is_some()
        };
        assert_eq!([-1, 0, 299, 300].map(repeats_after), [false, true, true, false]);
    }
}
