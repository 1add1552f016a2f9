//! What linked inboxes show this one. A feature keeps the copies; the core lists them and passes calls on.
//!
//! Invariant: a request is decided only where it arose. A call about a mirrored thing passes this inbox's gate as its
//! first caller, and then the owner's.

use std::sync::Arc;

use async_trait::async_trait;
use sayso_model::{Caller, Error, ErrorCode, Machine, Notice, Outcome, Request, RequestRow, Result, Session};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Action, Call, Inbox};

/// What an action's arguments name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Request,
    Session,
    Notice,
}

impl Target {
    pub fn argument(self) -> &'static str {
        match self {
            Self::Request | Self::Notice => "id",
            Self::Session => "session_id",
        }
    }
}

#[derive(Clone)]
pub struct Mirrored {
    pub machine: Machine,
    pub target: Target,
    /// Its id or key in this inbox.
    pub id: String,
    /// For a preview and for History.
    pub label: String,
}

#[async_trait]
pub trait Mirrors: Send + Sync {
    /// The open requests that the person can answer, or could if their machine were reachable.
    fn rows(&self) -> Vec<RequestRow>;
    /// Every open request, those that a friend may only look at included.
    fn requests(&self) -> Vec<Request>;
    fn sessions(&self) -> Vec<Session>;
    fn notices(&self) -> Vec<Notice>;
    /// The one thing whose id or key is `name`, or else all that it is a prefix of.
    fn find(&self, target: Target, name: &str) -> Vec<Mirrored>;
    /// Sends the call once, now or never.
    async fn forward(&self, about: &Mirrored, caller: &Caller, action: &str, args: Value) -> Result<Outcome>;
}

impl Inbox {
    pub(crate) fn mirrors_for(&self, caller: &Caller) -> Option<&Arc<dyn Mirrors>> {
        self.0.mirrors.as_ref().filter(|_| caller.sees_mirrors())
    }

    /// What the call is about, if that belongs to a linked inbox.
    pub(crate) async fn mirrored_target(&self, call: &Call, action: &Action, args: &Value) -> Result<Option<Mirrored>> {
        let named = action.facts.forwarded_for.and_then(|target| Some((target, args[target.argument()].as_str()?)));
        match named {
            Some((target, name)) => self.find_mirrored(&call.caller, target, name).await,
            None => Ok(None),
        }
    }

    pub(crate) async fn find_mirrored(&self, caller: &Caller, target: Target, name: &str) -> Result<Option<Mirrored>> {
        let name = name.trim();
        let mirrors = self.mirrors_for(caller).filter(|_| !name.is_empty());
        let mut found = mirrors.map(|mirrors| mirrors.find(target, name)).unwrap_or_default();
        let Some(mirrored) = found.pop() else { return Ok(None) };
        if mirrored.id == name {
            return Ok(Some(mirrored));
        }
        let local = match target {
            Target::Request => self.find_request(caller, name).await.map(|request| request.row.id),
            Target::Session => self.find_session(caller, Some(name)).await.map(|session| session.session_id),
            Target::Notice => self.find_notice(name).await.map(|notice| notice.id),
        };
        match local {
            Ok(id) if id == name => Ok(None),
            Err(error) if error.code == ErrorCode::NotFound && found.is_empty() => Ok(Some(mirrored)),
            _ => Err(Error::invalid(format!("“{name}” has several matches on your machines. Give more of the id"))),
        }
    }
}

impl Call {
    /// One part of every mirror, or nothing for a caller that sees none.
    pub(crate) fn mirrored<T>(&self, part: impl FnOnce(&dyn Mirrors) -> Vec<T>) -> Vec<T> {
        self.inbox.mirrors_for(&self.caller).map(|mirrors| part(mirrors.as_ref())).unwrap_or_default()
    }
}
