//! Reads the event that a hook or a plugin has reported.

use sayso_inbox::agent::ToolCall;
use sayso_model::{Error, Report, Result};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::surrogates;

const LONGEST_SESSION_ID: usize = 256;

pub(crate) fn event<E: DeserializeOwned>(report: &Report, session_id: impl Fn(&E) -> &String) -> Result<E> {
    // The parser's own message may quote the event, and this one is logged.
    let event = serde_json::from_str(&surrogates::mend(report.event.get()))
        .map_err(|error| Error::invalid(format!("The event has an unexpected shape, at column {}", error.column())))?;
    // The id becomes an argument of the resume command.
    let id = session_id(&event);
    if id.is_empty() || id.len() > LONGEST_SESSION_ID || id.starts_with('-') {
        return Err(Error::invalid("The event has no usable session id"));
    }
    Ok(event)
}

pub(crate) fn call(id: Option<String>, tool: Option<String>, input: Value) -> Result<ToolCall> {
    Ok(ToolCall { id, tool: tool.ok_or_else(|| Error::invalid("The event names no tool"))?, input })
}
