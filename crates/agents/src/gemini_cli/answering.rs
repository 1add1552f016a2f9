//! Types a response into the dialog of its request.
//!
//! Invariant: nothing ties a key to a request, so one is pressed only while the screen shows this very call and
//! could not be showing another. Of the ways to allow, only "Allow once" is ever chosen.

use std::{cmp::Ordering, path::Path, time::Duration};

use sayso_model::{ActorKind, Error, ErrorCode, Request, Response, Result, Session};
use tokio::time::{Instant, sleep, timeout};

use super::{
    asks::Address,
    calls::Calls,
    choices::ACCEPT_EDITS,
    dialog::Dialog,
    look::{Likeness, Look},
    progress, questions,
    screen::{self, BETWEEN_LOOKS},
};
use crate::tmux::Pane;

/// A dialog appears only after every hook has returned, and an automatic answer is ready before that.
const APPEARING_TIME: chrono::Duration = chrono::Duration::seconds(30);
const REDRAWING_TIME: Duration = Duration::from_secs(5);
/// Nothing reports that the dialog in front was answered in the terminal, so a queued answer looks again, ever less often.
const QUEUE_PAUSES: (Duration, Duration) = (Duration::from_millis(500), Duration::from_secs(30));

struct Target<'a> {
    calls: &'a Calls,
    session: &'a Session,
    call_id: &'a str,
    address: Address,
}

enum Sight {
    Ours(Dialog),
    /// Another call's dialog comes first.
    Queued,
    Over,
    Unsure(&'static str),
}

pub(super) async fn deliver(calls: &Calls, session: &Session, request: &Request, response: &Response) -> Result<()> {
    let address = request.body.reply_to.clone().and_then(|address| serde_json::from_value(address).ok());
    let (Some(address), Some(call_id)) = (address, &request.call_id) else {
        return Err(Error::unavailable("This request can be answered only in its terminal"));
    };
    let target = Target { calls, session, call_id, address };
    let (pane, dialog) = target.await_dialog(request).await?;

    let is_automatic = request.row.decided_by.as_ref().is_none_or(|actor| actor.kind != ActorKind::Person);
    if is_automatic && matches!(response, Response::Approve { .. }) && dialog.has_warning() {
        return Err(Error::unavailable("Gemini CLI warns about this call, so Sayso does not allow it by itself"));
    }
    let last = type_response(&pane, dialog, &target.address.look, response).await?;
    // The next step may ask the very same, before we have seen the dialog go.
    let has_gone = |screen: &str| {
        let is_still_up = |now: Dialog| now.position() == last.position() && (now == last || target.is_like(&now));
        (!Dialog::on(screen).is_some_and(is_still_up) || target.is_over()).then_some(())
    };
    screen::until(&pane, "Its terminal still shows the prompt after the answer was typed", has_gone).await?;
    calls.set_dialog(&session.session_id, call_id, None);
    calls.moved_on.notify_waiters();
    Ok(())
}

/// Returns the dialog as it was before the last key.
async fn type_response(pane: &Pane, dialog: Dialog, look: &Look, response: &Response) -> Result<Dialog> {
    match (look, response) {
        (_, Response::Reject { .. }) => pane.press("Escape").await.map(|()| dialog),
        (Look::Questions { questions }, Response::Answer { answers }) => {
            questions::answer_all(pane, dialog, questions, answers).await
        }
        (Look::Plan { approval }, Response::Approve { .. }) => {
            let label = &approval.labels[usize::from(response.variant() != Some(ACCEPT_EDITS))];
            questions::answer_all(pane, dialog, std::slice::from_ref(approval), &[vec![label.clone()]]).await
        }
        // Gemini CLI would take such a text for that choice.
        (Look::Plan { approval }, Response::RequestChanges { text })
            if !approval.labels.contains(&text.trim().to_owned()) =>
        {
            questions::answer_all(pane, dialog, std::slice::from_ref(approval), &[vec![text.clone()]]).await
        }
        (_, Response::Approve { .. }) if look.is_permission() => pane.type_keys("1").await.map(|()| dialog),
        _ => Err(Error::invalid("Gemini CLI's prompt does not take this response")),
    }
}

impl Target<'_> {
    /// The pane is held only for a look, so that the answer to the dialog in front can be typed meanwhile.
    async fn await_dialog(&self, request: &Request) -> Result<(Pane, Dialog)> {
        let to_appear = (request.row.created_at + APPEARING_TIME - sayso_model::now()).to_std().unwrap_or_default();
        let mut deadline = Instant::now() + to_appear.max(REDRAWING_TIME);
        let (mut pause, mut seen_before) = (QUEUE_PAUSES.0, None);
        loop {
            let moved_on = self.calls.moved_on.notified();
            let pane = Pane::of(self.session).await?;
            // The screen first: were the step read first, the screen could already be the next one's.
            let sight = self.judge(screen::dialog(&pane).await?);
            let why_not = match sight {
                Sight::Ours(dialog) if seen_before.as_ref() == Some(&dialog) => return Ok((pane, dialog)),
                Sight::Ours(dialog) => {
                    seen_before = Some(dialog);
                    "Its prompt keeps changing"
                }
                Sight::Over => return Err(Error::new(ErrorCode::AlreadyDecided, "Its terminal no longer asks this")),
                Sight::Queued => {
                    drop(pane);
                    let _ = timeout(pause, moved_on).await;
                    pause = (pause * 3 / 2).min(QUEUE_PAUSES.1);
                    deadline = deadline.max(Instant::now() + REDRAWING_TIME);
                    continue;
                }
                Sight::Unsure(why) => why,
            };
            if Instant::now() > deadline {
                return Err(Error::unavailable(format!("{why_not}, so nothing was typed")));
            }
            drop(pane);
            sleep(BETWEEN_LOOKS).await;
        }
    }

    fn judge(&self, dialog: Option<Dialog>) -> Sight {
        let waiting = self.waiting_calls();
        if self.address.is_recorded && self.is_missing_from(waiting.as_deref()) {
            return Sight::Over;
        }
        let Some(dialog) = dialog else { return Sight::Unsure("Its terminal shows no prompt that Sayso can read") };
        let likeness = self.address.look.compare(&dialog);
        let mut known = self.calls.dialogs(&self.session.session_id);
        let is_known = known.iter().any(|(id, _)| id == self.call_id);
        known.retain(|(id, look)| id != self.call_id && look.compare(&dialog) != Likeness::Different);
        let has_rival = !known.is_empty();

        // The counter drops the first calls as they end, so places count from the last. It includes a subagent's calls.
        let waiting = waiting.unwrap_or_default();
        let is_a_subagents = known.iter().any(|(id, _)| !waiting.contains(id));
        let counter = dialog.position().or((waiting.len() == 1).then_some((1, 1)));
        let counter = counter.filter(|(_, total)| *total <= waiting.len() && !is_a_subagents);
        if let Some(((shown, total), behind_ours)) = counter.zip(waiting.iter().rev().position(|id| id == self.call_id))
        {
            return match (total - shown).cmp(&behind_ours) {
                Ordering::Greater => Sight::Queued,
                Ordering::Less => Sight::Over,
                Ordering::Equal if likeness == Likeness::Different => {
                    Sight::Unsure("Its terminal shows another prompt")
                }
                Ordering::Equal => Sight::Ours(dialog),
            };
        }
        match likeness {
            Likeness::Different if has_rival && is_known => Sight::Queued,
            Likeness::Different => Sight::Unsure("Its terminal shows another prompt"),
            Likeness::Same if is_known && !has_rival => Sight::Ours(dialog),
            _ => Sight::Unsure("The prompt in its terminal cannot be told from another call's"),
        }
    }

    /// The ids of the current step's calls. `None` if the transcript does not say.
    fn waiting_calls(&self) -> Option<Vec<String>> {
        let waiting = progress::read_waiting_calls(Path::new(self.session.transcript_path.as_ref()?)).ok()?;
        Some(waiting.into_iter().map(|call| call.id).collect())
    }

    fn is_missing_from(&self, waiting: Option<&[String]>) -> bool {
        waiting.is_some_and(|waiting| !waiting.iter().any(|id| id == self.call_id))
    }

    fn is_like(&self, dialog: &Dialog) -> bool {
        self.address.look.compare(dialog) != Likeness::Different
    }

    fn is_over(&self) -> bool {
        if self.address.is_recorded {
            return self.is_missing_from(self.waiting_calls().as_deref());
        }
        !self.calls.dialogs(&self.session.session_id).iter().any(|(id, _)| id == self.call_id)
    }
}
