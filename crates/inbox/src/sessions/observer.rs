//! What an adapter sees of a session between its hooks' reports.

use std::sync::Arc;

use sayso_model::{CancelReason, Notice, NoticeKind, Request, Result, Session, SessionStatus};
use sayso_store::sessions;
use tokio_util::task::AbortOnDropHandle;

use super::Live;
use crate::{
    Inbox,
    agent::{Agent, Observation},
    notices,
};

#[derive(Clone)]
pub struct Observer {
    inbox: Inbox,
    session_key: String,
}

impl Observer {
    pub async fn saw(&self, observation: Observation) {
        let (inbox, key) = (self.inbox.clone(), self.session_key.clone());
        // In a task of its own: ending a session aborts its watcher, which must not cut this short.
        let _ = self
            .inbox
            .in_background("following a session", async move { inbox.observe(&key, observation).await })
            .await;
    }
}

impl Inbox {
    pub(crate) async fn resume_sessions(&self) -> Result<()> {
        let mut all_live = self.0.live.lock().await;
        for session in sessions::live(self.store().reader()).await? {
            if let Ok(agent) = self.agent(&session.agent) {
                self.keep_watching(agent, &session, all_live.entry(session.key.clone()).or_default());
            }
        }
        Ok(())
    }

    /// A resumed session keeps its id in a new process, which needs a new watcher.
    pub(super) fn keep_watching(&self, agent: &Arc<dyn Agent>, session: &Session, live: &mut Live) {
        if live.watching.as_ref().is_some_and(|(process, _)| *process == session.process) {
            return;
        }
        let observer = Observer { inbox: self.clone(), session_key: session.key.clone() };
        let (agent, watched) = (agent.clone(), session.clone());
        let watcher = self.in_background("watching a session", async move {
            agent.watch(watched, observer).await;
            Ok(())
        });
        live.watching = Some((session.process, AbortOnDropHandle::new(watcher)));
    }

    async fn observe(&self, key: &str, observation: Observation) -> Result<()> {
        let mut all_live = self.0.live.lock().await;
        let stored = sessions::as_stored(self.store().reader(), key).await?;
        let Some(stored) = stored.filter(|session| session.status != SessionStatus::Ended) else { return Ok(()) };
        let mut session = stored.clone();
        match observation {
            Observation::ProcessExited { process, was_seen_alive } if session.process == Some(process) => {
                self.end_session(&mut session).await?;
                if was_seen_alive && stored.status != SessionStatus::Idle {
                    self.post(crash_notice(&stored)).await?;
                }
                all_live.remove(key);
            }
            Observation::ProcessExited { .. } => {}
            Observation::Waiting => session.status = SessionStatus::Waiting,
            Observation::Working { since } | Observation::Idle { since } => {
                if matches!(observation, Observation::Idle { .. }) {
                    session.status = SessionStatus::Idle;
                } else if session.status == SessionStatus::Waiting {
                    session.status = SessionStatus::Working;
                }
                // A subagent's request and an unattended one never had a dialog that could have closed.
                let had_a_dialog = |request: &Request| {
                    !stored.unattended && request.body.subagent_id.is_none() && request.row.created_at < since
                };
                let why = "The terminal's dialog closed.";
                self.retire_cards(key, CancelReason::AnsweredElsewhere, why, had_a_dialog).await?;
            }
        }
        if session != stored {
            self.save_session(&session).await?;
        }
        Ok(())
    }
}

fn crash_notice(session: &Session) -> Notice {
    let body = format!("The process of {} ended in the middle of a turn.", session.label());
    let notice = notices::notice(NoticeKind::Crashed, "Stopped unexpectedly", Some(&body));
    notices::from_requester(notice, session.agent_name.clone(), Some(session))
}
