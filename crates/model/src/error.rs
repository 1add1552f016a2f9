use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::keyword::keywords;

pub type Result<T, E = Error> = std::result::Result<T, E>;

keywords!(ErrorCode {
    Invalid = "invalid",
    NotFound = "not_found",
    /// The request left `open` before this answer came. The message says what happened to it.
    AlreadyDecided = "already_decided",
    /// An invariant or a policy forbids this caller to do it.
    Refused = "refused",
    /// The target is no longer as it was previewed.
    Changed = "changed",
    /// No inbox is running, or no route to the agent is open.
    Unavailable = "unavailable",
    /// The database cannot be read or written, as when the disk is full.
    Storage = "storage",
    Failed = "failed",
    /// A room's relay turned the call down, or would.
    RelayRefused = "relay_refused",
    /// The message lists what is wrong with a room's draft or text, a line each.
    DraftRejected = "draft_rejected",
    /// The room waits for its owner's answer.
    OwnerAskPending = "owner_ask_pending",
    /// An approval came after its question's deadline.
    TimedOut = "timed_out",
    /// This role spoke last in the room.
    NotYourTurn = "not_your_turn",
});

/// The one error that crosses the API. The message is for people: it names the cause and the next step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message}")]
#[ts(rename = "ApiError")]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Invalid, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::NotFound, message)
    }

    pub fn refused(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Refused, message)
    }

    pub fn unavailable(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Unavailable, message)
    }

    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Failed, message)
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::failed(format!("Could not read or write JSON: {error}"))
    }
}
