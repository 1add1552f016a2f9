//! Linked inboxes, as the core sees them: as callers, and as the owners of what it mirrors.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Choice, ChoiceInput, Kind, Request, ResponseKind, Risk, Surface,
    keyword::keywords,
    redaction::{redact, redact_json},
};

pub const NO_GRANTS_FOR_FRIENDS: &str = "Only the session's owner can choose “don't ask again”";

keywords!(
    /// What a friend may do in a shared session. Each level includes those before it.
    ShareLevel { View = "view", Message = "message", Answer = "answer" }
);

keywords!(Friendship { Sent = "sent", Received = "received", Friend = "friend", Blocked = "blocked" });

/// The linked inbox that a call comes from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Peer {
    /// Its public key, which the connection has proved.
    pub id: String,
    /// The surface on which the call was first made, over there.
    pub origin: Surface,
    /// A friend has only these sessions, by key. One of the person's own machines has `None`.
    pub shares: Option<BTreeMap<String, ShareLevel>>,
}

/// Names a linked inbox in History.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct PeerIdentity {
    pub id: String,
    pub is_friend: bool,
}

/// The other inbox to which a mirrored request, session or notice belongs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Machine {
    pub id: String,
    pub name: String,
    /// While it is not, what it last said is shown, and nothing can be answered.
    pub reachable: bool,
    /// Set if it is a friend's.
    pub share: Option<ShareLevel>,
    /// What to give to `ssh`.
    pub login: Option<String>,
}

impl Request {
    /// Why a friend with this level cannot answer this request at all.
    pub fn kept_from_friend(&self, level: ShareLevel) -> Option<&'static str> {
        if level < ShareLevel::Answer {
            Some("This session is not shared for answering")
        } else if self.body.brief.is_some() {
            Some("Only the session's owner can choose that")
        } else if self.row.kind == Kind::Approval || self.row.judging || self.row.risk == Some(Risk::High) {
            Some("Only the session's owner can answer this request, since it may be high risk")
        } else {
            None
        }
    }

    /// Why a friend who may answer this request cannot do so with this choice.
    pub fn choice_kept_from_friend(&self, choice: &Choice) -> Option<&'static str> {
        let approves = choice.response == ResponseKind::Approve;
        // Every variant of an approval changes the agent's mode or makes it remember.
        let does_more = approves && (choice.variant.is_some() || choice.input == Some(ChoiceInput::EditedCommand));
        if does_more || choice.confirm || choice.response == ResponseKind::HandBack {
            Some("Only the session's owner can choose that")
        } else if approves && self.holds_a_secret() {
            Some("A secret in this request is masked for you, so only the session's owner can allow it")
        } else {
            None
        }
    }

    fn holds_a_secret(&self) -> bool {
        let description = self.body.subject.describe(None);
        redact(&description).value != description || redact_json(&self.body.input).value != self.body.input
    }
}
