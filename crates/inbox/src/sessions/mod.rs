//! Sessions: what their agents report, and how they are found, named and steered.

mod calls;
pub(crate) mod observer;
mod output;
pub(crate) mod reports;
pub(crate) mod steering;

use std::collections::HashMap;

use sayso_model::{
    Actor, Caller, CancelReason, Change, Error, ProcessId, Request, RequestRow, Result, Session, SessionStatus,
    Surface, Topic,
};
use sayso_store::{Durability, grants, requests, sessions};
use tokio::sync::{Mutex, oneshot};
use tokio_util::task::AbortOnDropHandle;

use crate::{
    Inbox,
    agent::{News, Resolution},
    notices,
    requests::lifecycle::Decision,
};

/// Held while a session is read, changed and saved, which also keeps its events in order.
pub(crate) type LiveSessions = Mutex<HashMap<String, Live>>;

/// What is known of a running session and need not outlast the core.
#[derive(Default)]
pub(crate) struct Live {
    calls: calls::StartedCalls,
    /// The mode that an approved plan should have switched to.
    expected_mode: Option<(RequestRow, &'static str)>,
    stop_requested: bool,
    messenger: Option<oneshot::Sender<steering::Message>>,
    hook_messages_in_a_row: u32,
    watching: Option<(observer::Watched, AbortOnDropHandle<()>)>,
}

impl Inbox {
    /// Names a local caller by what the kernel says of it. `lineage` is its process and that one's ancestors.
    pub async fn identify(
        &self,
        lineage: &[ProcessId],
        named_session: Option<&str>,
        mcp_host: Option<&str>,
    ) -> Result<Caller> {
        let mut session = sessions::of_nearest(self.store().reader(), lineage).await?;
        if let (None, Some(name)) = (&session, named_session) {
            session = sessions::named(self.store().reader(), name).await?.pop();
        }
        Ok(match (session, mcp_host) {
            (Some(session), _) if self.is_under_a_shared_daemon(&session, lineage) => Caller::on(Surface::SessionAgent),
            (Some(session), _) => Caller::session_agent(session.key),
            (None, Some(host)) => Caller::mcp_host(sayso_model::text::shorten(host, 60)),
            (None, None) => Caller::on(Surface::Cli),
        })
    }

    fn is_under_a_shared_daemon(&self, session: &Session, lineage: &[ProcessId]) -> bool {
        self.agent(&session.agent).is_ok_and(|agent| lineage.iter().any(|process| agent.hosts_many_sessions(*process)))
    }

    /// By key, id, or a unique prefix of the id. An agent must name it in full, or may leave out its own.
    pub(crate) async fn find_session(&self, caller: &Caller, name: Option<&str>) -> Result<Session> {
        let name = name.map(str::trim).filter(|name| !name.is_empty()).or(caller.session_key.as_deref());
        let name = name.ok_or_else(|| Error::invalid("Wrong arguments: `session_id` is missing"))?;
        let mut found = sessions::named(self.store().reader(), name).await?;
        // An agent may propose something for another session. A friend does not learn that there is one.
        found.retain(|session| caller.shares().is_none_or(|shares| shares.contains_key(&session.key)));
        if found.is_empty() {
            found = sessions::starting_with(self.store().reader(), name).await?;
            found.retain(|session| caller.sees_session(Some(&session.key)));
        }
        if found.len() > 1 {
            return Err(Error::invalid(format!("Several sessions match “{name}”. Give more of the id, or the key")));
        }
        found.pop().ok_or_else(|| unknown_session(name))
    }

    /// What to call a caller in the inbox, and its session if it has one.
    pub(crate) async fn requester(&self, caller: &Caller) -> Result<(String, Option<Session>)> {
        let session = match &caller.session_key {
            Some(key) => sessions::as_stored(self.store().reader(), key).await?,
            None => None,
        };
        let name = match (&session, &caller.name, caller.surface) {
            (Some(session), ..) => session.agent_name.clone(),
            (_, Some(name), _) if caller.peer.is_some() => format!("{name} (linked)"),
            // The name is the host's own claim, and must not make it pass for an agent's session.
            (_, Some(name), _)
                if self.0.agents.iter().any(|agent| name.to_lowercase().contains(&agent.name().to_lowercase())) =>
            {
                format!("{name} (external MCP)")
            }
            (_, Some(name), _) => name.clone(),
            (.., Surface::Cli) => "Command line".to_owned(),
            (.., surface) => surface.label().to_owned(),
        };
        Ok((name, session))
    }

    pub(crate) async fn edit_session(&self, key: &str, edit: impl FnOnce(&mut Session)) -> Result<()> {
        let _live = self.0.live.lock().await;
        let mut session = sessions::as_stored(self.store().reader(), key).await?.ok_or_else(|| unknown_session(key))?;
        edit(&mut session);
        self.save_session(&session).await
    }

    pub(crate) async fn expect_mode(&self, request: &RequestRow, mode: &'static str) {
        let mut live = self.0.live.lock().await;
        if let Some(live) = request.session_key.as_ref().and_then(|key| live.get_mut(key)) {
            live.expected_mode = Some((request.clone(), mode));
        }
    }

    pub(crate) fn publish_session(&self, key: &str) {
        self.publish(Change { topic: Topic::Sessions, id: Some(key.to_owned()), session_key: Some(key.to_owned()) });
    }

    async fn save_session(&self, session: &Session) -> Result<()> {
        let mut transaction = self.store().begin(Durability::Process).await?;
        sessions::save(&mut transaction, session).await?;
        let has_ended = session.status == SessionStatus::Ended;
        let lost_grants = has_ended && grants::revoke_held_by(&mut transaction, &session.key).await?;
        transaction.commit().await?;
        self.publish_session(&session.key);
        if lost_grants {
            self.publish(Change::of(Topic::Grants));
        }
        Ok(())
    }

    /// Cancels the chosen ones among the requests that the session's agent has open, which releases their hooks.
    async fn retire_cards(
        &self,
        key: &str,
        reason: CancelReason,
        why: &str,
        is_chosen: impl Fn(&Request) -> bool,
    ) -> Result<()> {
        for request in requests::open_in_session(self.store().reader(), key).await? {
            if request.body.requester.is_none() && is_chosen(&request) {
                self.settle(&request, &Decision::cancel(reason, Actor::AGENT, why)).await?;
            }
        }
        Ok(())
    }

    async fn resolve(&self, key: &str, resolution: Resolution) -> Result<()> {
        let Resolution { call_id, reason, why, warning } = resolution;
        for request in requests::open_in_session(self.store().reader(), key).await? {
            let is_meant = request.body.requester.is_none() && (call_id.is_none() || call_id == request.call_id);
            if is_meant
                && self.settle(&request, &Decision::cancel(reason, Actor::AGENT, &why)).await?
                && let Some(title) = warning
            {
                self.warn_about(&request.row, title, &format!("{why} {}", request.row.summary)).await?;
            }
        }
        Ok(())
    }

    async fn tell_about(&self, session: &Session, news: News) -> Result<()> {
        if !self.settings().has_on(&session.agent) {
            return Ok(());
        }
        self.post(notices::from_requester(notices::of(news), session.agent_name.clone(), Some(session))).await
    }

    async fn end_session(&self, session: &mut Session) -> Result<()> {
        session.status = SessionStatus::Ended;
        session.turn_ended_at = None;
        self.retire_cards(&session.key, CancelReason::Withdrawn, "The session ended.", |_| true).await
    }
}

pub(crate) fn unknown_session(name: &str) -> Error {
    Error::not_found(format!("There is no session “{name}”. `sayso sessions` lists them"))
}
