//! What an adapter sees of a session between its hooks' reports.

use std::sync::Arc;

use sayso_model::{CancelReason, DEATH_TITLE, NoticeKind, ProcessId, Request, Result, Session, SessionStatus};
use sayso_store::sessions;
use tokio_util::task::AbortOnDropHandle;

use super::Live;
use crate::{
    Inbox,
    agent::{Agent, News, Observation},
};

const ENTRIES_IN_A_CRASH_NOTICE: usize = 3;

/// The process and the transcript that a session had when its watcher started.
pub(super) type Watched = (Option<ProcessId>, Option<String>);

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
            .in_background("following a session", async move {
                inbox.until_stored(|| inbox.observe(&key, observation)).await
            })
            .await;
    }

    async fn await_exit(&self, process: Option<ProcessId>) {
        let Some(process) = process else { return };
        let was_seen_alive = sayso_ipc::process::is_alive(process);
        sayso_ipc::process::exited(process).await;
        self.saw(Observation::ProcessExited { process, was_seen_alive }).await;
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

    /// A resumed session keeps its id in a new process or transcript, which needs a new watcher.
    pub(super) fn keep_watching(&self, agent: &Arc<dyn Agent>, session: &Session, live: &mut Live) {
        let now = (session.process, session.transcript_path.clone());
        if live.watching.as_ref().is_some_and(|(before, _)| *before == now) {
            return;
        }
        let observer = Observer { inbox: self.clone(), session_key: session.key.clone() };
        let (agent, watched) = (agent.clone(), session.clone());
        let watcher = self.in_background("watching a session", async move {
            tokio::join!(observer.await_exit(watched.process), agent.watch(watched, observer.clone()));
            Ok(())
        });
        live.watching = Some((now, AbortOnDropHandle::new(watcher)));
    }

    async fn observe(&self, key: &str, observation: Observation) -> Result<()> {
        let mut all_live = self.0.live.lock().await;
        let stored = sessions::as_stored(self.store().reader(), key).await?;
        let Some(stored) = stored.filter(|session| session.status != SessionStatus::Ended) else { return Ok(()) };
        let mut session = stored.clone();
        match observation {
            Observation::ProcessExited { process, was_seen_alive } if session.process == Some(process) => {
                self.end_session(&mut session).await?;
                let is_explained = self.agent(&session.agent).is_ok_and(|agent| agent.reports_its_exit());
                if was_seen_alive && stored.status != SessionStatus::Idle && !is_explained {
                    let output = self.last_entries(&stored, ENTRIES_IN_A_CRASH_NOTICE).await.unwrap_or_default();
                    self.tell_about(&stored, crash(&stored, output)).await?;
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

fn crash(session: &Session, output: String) -> News {
    News {
        kind: NoticeKind::Crashed,
        title: DEATH_TITLE.to_owned(),
        body: Some(format!("The process of {} ended in the middle of a turn.", session.label())),
        output: Some(output).filter(|output| !output.is_empty()),
        risk: None,
    }
}
