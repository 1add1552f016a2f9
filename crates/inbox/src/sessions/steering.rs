//! Stopping a session's turn and sending it a message, by the best route that is open.

use std::time::Duration;

use sayso_model::{Caller, Error, Response, Result, Route, Session, SessionStatus, Steered};
use sayso_store::requests;
use tokio::sync::oneshot;

use super::Live;
use crate::{Inbox, Wait, agent::STOP_VARIANT, requests::lifecycle::Decision};

const HOOK_DELIVERY_TIME: Duration = Duration::from_secs(5);

pub(crate) struct Message {
    pub text: String,
    pub delivered: oneshot::Sender<()>,
}

impl Live {
    /// Each turn leaves a new hook behind. Dropping the sender releases the one before.
    pub(super) fn await_message(&mut self) -> Wait {
        let (sender, arrival) = oneshot::channel();
        self.messenger = Some(sender);
        Wait::for_message(arrival)
    }
}

fn steered(route: Route, note: &str) -> Steered {
    Steered { route, note: note.to_owned() }
}

pub(crate) fn ensure_running(session: &Session) -> Result<()> {
    match session.status {
        SessionStatus::Ended => Err(Error::unavailable("That session has ended")),
        _ => Ok(()),
    }
}

impl Inbox {
    pub(crate) async fn stop_session(&self, caller: &Caller, session: &Session) -> Result<Steered> {
        ensure_running(session)?;
        if session.status == SessionStatus::Idle {
            return Err(Error::unavailable("That session is idle, so there is no turn to stop"));
        }
        // Whichever route is taken, a call that slips past it is stopped at its hook.
        self.0.live.lock().await.entry(session.key.clone()).or_default().stop_requested = true;

        let mut stopped = false;
        for request in requests::open_in_session(self.store().reader(), &session.key).await? {
            if request.body.requester.is_none() {
                let response = Response::Reject { variant: Some(STOP_VARIANT.to_owned()), note: None };
                let decision = Decision::respond(response, caller.into(), Some("The session was stopped.".to_owned()));
                stopped |= self.settle(&request, &decision).await? && request.body.subagent_id.is_none();
            }
        }
        if stopped {
            self.turn_was_stopped(&session.key).await?;
            return Ok(steered(Route::Request, "Its open request was denied, and the turn has ended."));
        }
        Ok(match self.agent(&session.agent)?.interrupt(session).await {
            Ok(()) => steered(Route::Terminal, "Interrupted in its terminal."),
            Err(_) => steered(Route::Hook, "It stops at its next tool call. What is running now will finish first."),
        })
    }

    /// An agent that is denied and stopped does not report the end of its turn.
    pub(crate) async fn turn_was_stopped(&self, key: &str) -> Result<()> {
        self.edit_session(key, |session| {
            if session.status != SessionStatus::Ended {
                session.status = SessionStatus::Idle;
            }
        })
        .await
    }

    pub(crate) async fn send_message(&self, session: &Session, text: &str) -> Result<Steered> {
        ensure_running(session)?;
        let agent = self.agent(&session.agent)?;
        let not_typed = match agent.type_prompt(session, text).await {
            Ok(()) => return Ok(steered(Route::Terminal, "Typed into its terminal, as your own prompt.")),
            Err(error) => error,
        };
        let no_route =
            |why: &str| Error::unavailable(format!("No route to that session is open. {not_typed}, and {why}"));

        let (delivered, confirmation) = oneshot::channel();
        {
            let mut all_live = self.0.live.lock().await;
            let live = all_live.entry(session.key.clone()).or_default();
            if live.hook_messages_in_a_row >= agent.most_hook_messages() {
                return Err(no_route("it takes no more messages through a hook until someone types in its terminal"));
            }
            let message = Message { text: text.to_owned(), delivered };
            if live.messenger.take().is_none_or(|messenger| messenger.send(message).is_err()) {
                return Err(no_route("no hook is waiting: one does after an interactive session has finished a turn"));
            }
            live.hook_messages_in_a_row += 1;
            live.stop_requested = false;
        }
        match tokio::time::timeout(HOOK_DELIVERY_TIME, confirmation).await {
            Ok(Ok(())) => Ok(steered(
                Route::Hook,
                "Delivered as a background notification. The agent does not take it as your own words or consent.",
            )),
            _ => Err(Error::unavailable("The session's hook went away before it confirmed the message")),
        }
    }
}
