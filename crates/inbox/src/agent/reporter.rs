//! The `report` verb, for an adapter that runs inside the core.

use std::sync::Arc;

use sayso_model::{Caller, Change, Request, Result, Session, Settings, Topic};
use sayso_store::{Store, requests, sessions};

use super::{Agent, AgentEvent, News};
use crate::{Changes, Inbox, new_id, notices};

#[derive(Clone)]
pub struct Reporter {
    inbox: Inbox,
    agent: Arc<dyn Agent>,
}

impl Reporter {
    /// Returns once the event is stored. No hook waits here, so a request must be of [`super::Delivery::Adapter`].
    pub async fn report(&self, event: AgentEvent) -> Result<()> {
        self.inbox.noting_faults(self.inbox.take(&self.agent, event, new_id(), false).await).map(drop)
    }

    /// A notice that belongs to no session.
    pub async fn tell(&self, news: News) -> Result<()> {
        if !self.settings().has_on(self.agent.id()) {
            return Ok(());
        }
        self.inbox.post(notices::from_requester(notices::of(news), self.agent.name().to_owned(), None)).await
    }

    /// This agent's sessions that have not ended.
    pub async fn live_sessions(&self) -> Result<Vec<Session>> {
        let mut live = sessions::live(self.store().reader()).await?;
        live.retain(|session| session.agent == self.agent.id());
        Ok(live)
    }

    /// What the agent itself has asked in this session, and is still open.
    pub async fn open_requests(&self, session_id: &str) -> Result<Vec<Request>> {
        let key = sayso_model::session_key(self.agent.id(), session_id);
        let mut open = requests::open_in_session(self.store().reader(), &key).await?;
        open.retain(|request| request.body.requester.is_none());
        Ok(open)
    }

    /// For the adapter's own tables.
    pub fn store(&self) -> &Store {
        self.inbox.store()
    }

    pub fn settings(&self) -> Settings {
        self.inbox.settings()
    }

    pub fn changes(&self) -> Changes {
        self.inbox.subscribe(&Caller::app())
    }

    /// Has Settings → Agents read again.
    pub fn status_changed(&self) {
        self.inbox.publish(Change::of(Topic::Agents));
    }
}

impl Inbox {
    pub(crate) async fn start_adapters(&self) {
        for agent in &self.0.agents {
            let reporter = Reporter { inbox: self.clone(), agent: agent.clone() };
            self.in_background("listening to an agent", async move {
                reporter.agent.clone().listen(reporter).await;
                Ok(())
            });
        }
        // An agent that does not retry must find its way in open as soon as the core says that it is ready.
        for gateway in self.0.agents.iter().filter_map(|agent| agent.gateway()) {
            if let Some(problem) = gateway.problem().await {
                tracing::warn!(problem);
            }
        }
    }
}
