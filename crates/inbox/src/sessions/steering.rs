//! Stopping a session's turn and sending it a message, by the best route that is open.

use std::time::Duration;

use sayso_model::{Caller, Error, HookOutput, Response, Result, Route, Session, SessionStatus, Steered};
use sayso_store::requests;
use tokio::sync::oneshot;

use super::Live;
use crate::{
    Inbox, Wait,
    agent::{Happening, STOP_VARIANT},
    requests::lifecycle::Decision,
};

const HOOK_DELIVERY_TIME: Duration = Duration::from_secs(5);

pub(crate) struct Message {
    pub output: HookOutput,
    pub delivered: oneshot::Sender<Result<()>>,
}

impl Live {
    /// Each turn leaves a new hook behind. Dropping the sender releases the one before.
    pub(super) fn await_message(&mut self) -> Wait {
        let (sender, arrival) = oneshot::channel();
        self.messenger = Some(sender);
        Wait::for_message(arrival)
    }

    /// `None` if no hook is waiting. Else it resolves once the agent has the output.
    fn hand_to_messenger(&mut self, output: HookOutput) -> Option<impl Future<Output = Result<()>> + use<>> {
        let (delivered, confirmation) = oneshot::channel();
        self.messenger.take()?.send(Message { output, delivered }).ok()?;
        Some(async move {
            match tokio::time::timeout(HOOK_DELIVERY_TIME, confirmation).await {
                Ok(Ok(outcome)) => outcome,
                _ => Err(Error::unavailable("The session's hook went away before it confirmed the message")),
            }
        })
    }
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
        self.with_live(session, |live| live.stop_requested = true).await;

        let mut stopped = false;
        for request in requests::open_in_session(self.store().reader(), &session.key).await? {
            let response = Response::Reject { variant: Some(STOP_VARIANT.to_owned()), note: None };
            if request.body.requester.is_none() && request.body.choices.iter().any(|choice| choice.accepts(&response)) {
                let decision = Decision::respond(response, caller.into(), Some("The session was stopped.".to_owned()));
                stopped |= self.settle(&request, &decision).await? && request.body.subagent_id.is_none();
            }
        }
        if stopped {
            self.turn_was_stopped(&session.key).await?;
            return Ok(Steered::by(Route::Request, "Its open request was denied, and the turn has ended."));
        }
        let agent = self.agent(&session.agent)?;
        let not_interrupted = match agent.interrupt(session).await {
            Ok(steered) => return Ok(steered),
            Err(error) => error,
        };
        if let Some(halt) = agent.halt(&Happening::AwaitsMessage)
            && let Some(confirmation) = self.with_live(session, |live| live.hand_to_messenger(halt)).await
        {
            return confirmation.await.map(|()| Steered::by(Route::Agent, "Its turn was interrupted."));
        }
        if agent.hook_steering(session).halts {
            let note = "It stops at its next tool call. What is running now will finish first.";
            return Ok(Steered::weakly(Route::Hook, note));
        }
        self.with_live(session, |live| live.stop_requested = false).await;
        Err(Error::unavailable(format!("No route to that session is open. {not_interrupted}")))
    }

    async fn with_live<T>(&self, session: &Session, change: impl FnOnce(&mut Live) -> T) -> T {
        change(self.0.live.lock().await.entry(session.key.clone()).or_default())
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
        let not_sent = match agent.send(session, text).await {
            Ok(steered) => return Ok(steered),
            Err(error) => format!("No route to that session is open. {error}"),
        };
        let hooks = agent.hook_steering(session);
        if hooks.most_messages == 0 {
            return Err(Error::unavailable(not_sent));
        }
        let handing = self.with_live(session, |live| {
            if live.hook_messages_in_a_row >= hooks.most_messages {
                return Err("it takes no more messages through a hook until someone types in its terminal");
            }
            let confirmation = live
                .hand_to_messenger(HookOutput::Wake(text.to_owned()))
                .ok_or("no hook is waiting: one does after an interactive session has finished a turn")?;
            live.hook_messages_in_a_row += 1;
            live.stop_requested = false;
            Ok(confirmation)
        });
        let confirmation = handing.await.map_err(|why| Error::unavailable(format!("{not_sent}, and {why}")))?;
        confirmation.await?;
        Ok(if hooks.as_own_words {
            Steered::by(Route::Agent, "Delivered as your own prompt.")
        } else {
            let note =
                "Delivered as a background notification. The agent does not take it as your own words or consent.";
            Steered::weakly(Route::Hook, note)
        })
    }
}
