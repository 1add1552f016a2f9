//! One JSON message a line. A connection carries one call, subscription or report.

use sayso_model::{Change, Error, HookOutput, Outcome, Report, Result, limits};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

/// Room for the envelope around an event or arguments of the largest size.
const ENVELOPE_BYTES: usize = 64 * 1024;
const ENVELOPE_DEPTH: usize = 3;
pub(crate) const LONGEST_LINE: usize = limits::MESSAGE_BYTES + ENVELOPE_BYTES;
const SESSION_VARIABLES: [&str; 3] = ["CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "GEMINI_SESSION_ID"];

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FromClient {
    Invoke {
        action: String,
        args: Value,
        origin: Origin,
    },
    Subscribe {
        origin: Origin,
    },
    Report(Report),
    /// The hook has printed the reply.
    Delivered,
    /// The agent would not take the reply, for this reason.
    Undelivered(String),
    /// The agent had its answer from the terminal before the reply came.
    TooLate,
}

/// What a client says about itself. It can only narrow what the kernel says about it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Origin {
    /// Set by `sayso mcp`: the name that its host gave.
    pub mcp_host: Option<String>,
    /// The session that the client's environment names.
    pub session_id: Option<String>,
}

impl Origin {
    pub fn from_environment() -> Self {
        let named = |variable| std::env::var(variable).ok().filter(|id| !id.is_empty());
        Self { mcp_host: None, session_id: SESSION_VARIABLES.into_iter().find_map(named) }
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FromCore {
    Outcome(Outcome),
    Error(Error),
    Change(Change),
    /// The report waits behind others, and they are moving.
    InLine,
    /// The report is stored, or the subscription has begun. More follows.
    Accepted,
    /// The hook is done once it has printed this.
    Release(Option<HookOutput>),
}

pub(crate) fn encode(message: &impl Serialize) -> std::io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(message)?;
    // An event passes through as raw JSON, in which a newline can only be white space.
    line.iter_mut().filter(|byte| **byte == b'\n').for_each(|byte| *byte = b' ');
    line.push(b'\n');
    Ok(line)
}

pub(crate) fn too_large() -> Error {
    Error::invalid(format!("The message is over the limit of {} MiB", limits::MESSAGE_BYTES >> 20))
}

pub(crate) fn decode<T: DeserializeOwned>(line: &[u8]) -> Result<T> {
    serde_json::from_slice(line).map_err(|error| Error::invalid(format!("The message cannot be read: {error}")))
}

pub(crate) fn decode_within_limits(line: &[u8]) -> Result<FromClient> {
    if line.len() > LONGEST_LINE {
        return Err(too_large());
    }
    if limits::nests_deeper_than(line, limits::MESSAGE_DEPTH + ENVELOPE_DEPTH) {
        return Err(Error::invalid(format!("The message nests deeper than the limit of {}", limits::MESSAGE_DEPTH)));
    }
    decode(line)
}
