use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Peer, ShareLevel, keyword::keywords};

keywords!(
    /// Where a call comes from. The transport names it; a caller never does.
    Surface {
        App = "app",
        Cli = "cli",
        SessionAgent = "session_agent",
        Mcp = "mcp",
        Voice = "voice",
        Remote = "remote",
    }
);

impl Surface {
    /// A model, not a person, is calling.
    pub fn is_agent(self) -> bool {
        matches!(self, Self::SessionAgent | Self::Mcp)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::App => "App",
            Self::Cli => "CLI",
            Self::SessionAgent => "Session agent",
            Self::Mcp => "External MCP",
            Self::Voice => "Voice",
            Self::Remote => "Remote",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Caller {
    pub surface: Surface,
    /// The session that a `session_agent` belongs to.
    pub session_key: Option<String>,
    /// What an MCP host calls itself. It is the host's own claim. For a device or a peer, its name here.
    pub name: Option<String>,
    /// The paired device that a `remote` call comes from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub device_id: Option<String>,
    /// The linked inbox that a `remote` call comes from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub peer: Option<Peer>,
    /// The call is a press on a notification, which shows too little to allow high risk.
    #[serde(default)]
    pub from_notification: bool,
}

impl Caller {
    pub fn on(surface: Surface) -> Self {
        Self { surface, session_key: None, name: None, device_id: None, peer: None, from_notification: false }
    }

    pub fn app() -> Self {
        Self::on(Surface::App)
    }

    /// Sayso itself, acting for one of its features.
    pub fn feature(name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..Self::app() }
    }

    pub fn notification() -> Self {
        Self { from_notification: true, ..Self::app() }
    }

    pub fn session_agent(session_key: impl Into<String>) -> Self {
        Self { session_key: Some(session_key.into()), ..Self::on(Surface::SessionAgent) }
    }

    pub fn mcp_host(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..Self::on(Surface::Mcp) }
    }

    pub fn device(id: impl Into<String>, name: impl Into<String>) -> Self {
        Self { device_id: Some(id.into()), name: Some(name.into()), ..Self::on(Surface::Remote) }
    }

    pub fn linked(peer: Peer, name: impl Into<String>) -> Self {
        Self { peer: Some(peer), name: Some(name.into()), ..Self::on(Surface::Remote) }
    }

    /// Where the call was first made, here or on a linked inbox.
    pub fn origin(&self) -> Surface {
        self.peer.as_ref().map_or(self.surface, |peer| peer.origin)
    }

    /// The sessions that are shared with the caller, if it is a friend.
    pub fn shares(&self) -> Option<&BTreeMap<String, ShareLevel>> {
        self.peer.as_ref()?.shares.as_ref()
    }

    /// What linked inboxes show this one is for its own people. No agent sees it, and it is not passed on.
    pub fn sees_mirrors(&self) -> bool {
        !self.surface.is_agent() && self.peer.is_none()
    }

    /// Equal for calls from the same requester, across connections and restarts.
    pub fn identity(&self) -> String {
        let peer = self.peer.as_ref().map(|peer| &peer.id);
        let who = self.session_key.as_ref().or(self.device_id.as_ref()).or(peer).or(self.name.as_ref());
        let who = who.map(String::as_str);
        format!("{}:{}", self.surface, who.unwrap_or_default())
    }

    /// The person sees every session, a friend the shared ones, and an agent its own.
    pub fn sees_session(&self, session_key: Option<&str>) -> bool {
        if let Some(shares) = self.shares() {
            return session_key.is_some_and(|key| shares.contains_key(key));
        }
        !self.surface.is_agent() || (session_key.is_some() && session_key == self.session_key.as_deref())
    }
}
