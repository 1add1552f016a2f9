//! What an action is given to work with.

use std::sync::Arc;

use sayso_model::{Caller, Change, Error, ErrorCode, Preview, Result, Session, Topic};
use sayso_store::Store;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use crate::{Inbox, Target, agent::Agent, sessions::unknown_session};

/// One call on its way through an action. It is the only way to the store from outside this crate.
#[derive(Clone)]
pub struct Call {
    pub(crate) inbox: Inbox,
    /// For an approved action, whoever proposed it.
    pub caller: Caller,
    /// Fires when the caller stops listening. Only actions that wait should care.
    pub(crate) hung_up: CancellationToken,
    pub(crate) approved: Option<Arc<Preview>>,
}

impl Call {
    pub fn store(&self) -> &Store {
        self.inbox.store()
    }

    /// The settings in force, after an administrator's caps.
    pub fn settings(&self) -> sayso_model::Settings {
        self.inbox.settings()
    }

    /// By key, id or a unique prefix, among those that the caller may see. It may be a linked inbox's.
    pub async fn session(&self, name: &str) -> Result<Session> {
        if let Some(found) = self.inbox.find_mirrored(&self.caller, Target::Session, name).await? {
            let mirrored = self.mirrored(|mirrors| mirrors.sessions()).into_iter().find(|one| one.key == found.id);
            return mirrored.ok_or_else(|| unknown_session(name));
        }
        let session = self.inbox.find_session(&self.caller, Some(name)).await?;
        if !self.caller.sees_session(Some(&session.key)) {
            return Err(unknown_session(name));
        }
        Ok(session)
    }

    /// For an action that an agent can only propose. It may name any, or leave out its own.
    pub async fn proposed_session(&self, name: Option<&str>) -> Result<Session> {
        match name {
            Some(name) if !self.caller.surface.is_agent() => self.session(name).await,
            name => self.inbox.find_session(&self.caller, name).await,
        }
    }

    pub fn agent(&self, id: &str) -> Result<&Arc<dyn Agent>> {
        self.inbox.agent(id)
    }

    /// Passes the gate again with another action, as the same caller.
    pub async fn forward<T: DeserializeOwned>(&self, action: &str, args: Value) -> Result<T> {
        self.inbox.call(&self.caller, action, args).await
    }

    /// Fails as the gate would if `action` is off for this caller.
    pub async fn ensure_enabled(&self, action: &str) -> Result<()> {
        self.inbox.ensure_enabled(&self.caller, action).await.map(drop)
    }

    /// For when `requester` has lost its access.
    pub async fn withdraw_proposals_of(&self, requester: &Caller, why: &str) -> Result<()> {
        self.inbox.withdraw_proposals_of(requester, why).await
    }

    /// Tells subscribers to read `topic` again. Call it after the commit.
    pub fn publish(&self, topic: Topic) {
        self.inbox.publish(Change::of(topic));
    }

    /// What the person approved, if the call went through the inbox.
    pub fn approved_preview(&self) -> Option<&Preview> {
        self.approved.as_deref()
    }

    /// Fails unless `now` is what the person approved, or what the caller says that it showed (`shown`).
    ///
    /// The gate checks this before it runs an approved action. An action whose target can change under it checks
    /// again, on the very plan that it then carries out.
    pub fn ensure_as_previewed(&self, now: &Preview, shown: Option<&str>) -> Result<()> {
        let as_approved = self.approved_preview().is_none_or(|then| match then.fingerprint {
            Some(_) => then.fingerprint == now.fingerprint,
            None => then == now,
        });
        if as_approved && shown.is_none_or(|shown| now.fingerprint.as_deref() == Some(shown)) {
            return Ok(());
        }
        Err(Error::new(ErrorCode::Changed, "The target has changed since the preview, so nothing was done"))
    }
}

/// A digest of several values, for [`Preview::fingerprint`].
pub fn fingerprint<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    use sha2::Digest;
    let mut digest = sha2::Sha256::new();
    for part in parts {
        digest.update((part.as_ref().len() as u64).to_le_bytes());
        digest.update(part);
    }
    format!("{:x}", digest.finalize())
}
