use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Caller, PeerIdentity, RequestRow, Surface, Timestamp, keyword::keywords};

keywords!(ActorKind {
    Person = "person",
    Rule = "rule",
    Grant = "grant",
    Judge = "judge",
    Agent = "agent",
    /// Sayso itself: a deadline, a lost hook, a restart.
    System = "system",
});

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Actor {
    pub kind: ActorKind,
    pub surface: Option<Surface>,
    /// "notification", the name of an MCP host, a device or a peer, or the id of the rule or grant.
    pub detail: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub peer: Option<PeerIdentity>,
}

impl Actor {
    pub const AGENT: Self = Self { kind: ActorKind::Agent, surface: None, detail: None, peer: None };
    pub const SYSTEM: Self = Self { kind: ActorKind::System, surface: None, detail: None, peer: None };

    pub fn automatic(kind: ActorKind, id: impl Into<String>) -> Self {
        Self { kind, surface: None, detail: Some(id.into()), peer: None }
    }

    /// Completes "It was allowed …". `None` where the rest of the sentence says enough.
    pub fn phrase(&self) -> Option<String> {
        if let (Some(peer), Some(name)) = (&self.peer, &self.detail) {
            let id = crate::text::short_id(&peer.id);
            return Some(if peer.is_friend {
                format!("by the friend {name} ({id})")
            } else {
                format!("from the machine {name} ({id})")
            });
        }
        Some(match (self.kind, self.surface) {
            (ActorKind::Person, Some(Surface::Remote)) if self.detail.is_some() => {
                format!("from the device {}", self.detail.as_deref()?)
            }
            (ActorKind::Person, _) if self.detail.as_deref() == Some("notification") => "from a notification".into(),
            (ActorKind::Person, Some(Surface::App)) => "in the app".into(),
            (ActorKind::Person | ActorKind::Agent, Some(surface)) => format!("from {}", surface.label()),
            (ActorKind::Rule, _) => format!("by the rule {}", self.detail.as_deref()?),
            (ActorKind::Grant, _) => "by a “don't ask again”".into(),
            (ActorKind::Judge, _) => "by the judge".into(),
            _ => return None,
        })
    }
}

impl From<&Caller> for Actor {
    fn from(caller: &Caller) -> Self {
        if caller.surface == Surface::App && caller.name.is_some() {
            return Self::SYSTEM;
        }
        Self {
            kind: if caller.surface.is_agent() { ActorKind::Agent } else { ActorKind::Person },
            surface: Some(caller.surface),
            detail: caller.name.clone().or_else(|| caller.from_notification.then(|| "notification".to_owned())),
            peer: caller
                .peer
                .as_ref()
                .map(|peer| PeerIdentity { id: peer.id.clone(), is_friend: peer.shares.is_some() }),
        }
    }
}

keywords!(Event {
    Opened = "opened",
    Approved = "approved",
    Rejected = "rejected",
    Canceled = "canceled",
    Delivered = "delivered",
    Executed = "executed",
    Failed = "failed",
    /// Something learned afterwards, such as that the terminal had answered first.
    Remarked = "remarked",
    /// An action changed something without a request, because its policy allowed it.
    Performed = "performed",
    /// The gate turned down an agent's attempt to answer or configure.
    Refused = "refused",
});

/// One line of the append-only record.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct HistoryEntry {
    /// Rises with every entry. Pass the last one as `before` for the next page.
    #[ts(type = "number")]
    pub seq: i64,
    pub at: Timestamp,
    pub event: Event,
    pub actor: Actor,
    /// Why: the person's words, the rule's reason or the error.
    pub note: Option<String>,
    pub request_id: Option<String>,
    pub action: Option<String>,
}

/// A decision, or an action that needed none.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct HistoryItem {
    #[serde(flatten)]
    pub entry: HistoryEntry,
    pub summary: String,
    /// The request as it is now.
    pub request: Option<RequestRow>,
}

/// One local day's requests.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct DayStats {
    /// As `2026-01-31`.
    pub day: String,
    /// Settled by a rule, a grant, a repeat or the judge.
    pub automatic: u32,
    /// Left to the person, whether they answered here or in the terminal.
    pub asked: u32,
    /// How long agents were blocked, in all.
    pub waited_secs: u32,
}
