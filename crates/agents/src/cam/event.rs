//! What CAM posts, in either spelling: the bare event's snake_case or the envelope's camelCase.

use sayso_model::{Error, Result, Risk, text};
use serde_json::Value;

use super::envelope;

const LONGEST_ID: usize = 256;

pub(super) enum Posted {
    Event(Box<Event>),
    /// A digest, or other words that belong to no agent.
    Message(String),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    PermissionRequest,
    WaitingForInput,
    Notification,
    Error,
    AgentExited,
    Stop,
    SessionStart,
    SessionEnd,
}

const KINDS: [(&str, Kind); 8] = [
    ("permission_request", Kind::PermissionRequest),
    ("waiting_for_input", Kind::WaitingForInput),
    ("notification", Kind::Notification),
    ("error", Kind::Error),
    ("agent_exited", Kind::AgentExited),
    ("stop", Kind::Stop),
    ("session_start", Kind::SessionStart),
    ("session_end", Kind::SessionEnd),
];

pub(super) struct Event {
    pub agent_id: String,
    pub kind: Kind,
    pub urgency: Option<Risk>,
    pub risk: Option<Risk>,
    pub project_path: Option<String>,
    pub data: Value,
    pub snapshot: Option<String>,
    /// What is left of a snapshot whose end was cut off.
    pub snapshot_start: Option<String>,
    /// The question, as CAM's model put it.
    pub message: Option<String>,
    pub fingerprint: Option<String>,
    pub message_type: Option<String>,
    pub options: Vec<String>,
    /// Its JSON was cut short or missing, so it may have said more.
    pub is_cut: bool,
}

impl Posted {
    pub fn read(body: &Value) -> Result<Self> {
        match (field(body, "event_type"), body["message"].as_str()) {
            (Value::Null, Some(message)) => envelope::read(message, words(body, "agent_id").as_deref()),
            (Value::Null, None) => Err(Error::invalid("The body has neither an `event_type` nor a `message` text")),
            _ => Ok(Self::Event(Box::new(Event::read(body)?))),
        }
    }
}

impl Event {
    pub fn read(event: &Value) -> Result<Self> {
        let agent_id = words(event, "agent_id").ok_or_else(|| Error::invalid("The event has no `agent_id` text"))?;
        if agent_id.len() > LONGEST_ID || agent_id.chars().any(text::is_hidden) {
            return Err(Error::invalid(format!("An `agent_id` is plain text of at most {LONGEST_ID} bytes")));
        }
        let name = words(event, "event_type").unwrap_or_default();
        let kind = KINDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name)).ok_or_else(|| {
            Error::invalid(format!("`event_type` must be one of {}", KINDS.map(|(known, _)| known).join(", ")))
        })?;
        let (context, data) = (object(event, "context")?, object(event, "event_data")?);
        let options = context["options"].as_array().into_iter().flatten().filter_map(Value::as_str);
        Ok(Self {
            agent_id,
            kind: kind.1,
            urgency: level(event, "urgency")?,
            risk: level(context, "risk_level")?,
            project_path: words(event, "project_path"),
            data: data.clone(),
            snapshot: words(context, "terminal_snapshot"),
            snapshot_start: None,
            message: words(context, "extracted_message"),
            fingerprint: words(context, "question_fingerprint"),
            message_type: words(context, "message_type").map(|name| name.to_lowercase()),
            options: options.map(str::trim).filter(|option| !option.is_empty()).map(str::to_owned).collect(),
            is_cut: false,
        })
    }

    pub fn detail(&self, name: &str) -> Option<String> {
        words(&self.data, name)
    }

    /// Whatever is not plainly a no counts as a yes.
    pub fn requires_decision(&self) -> bool {
        !matches!(field(&self.data, "is_decision_required"), Value::Null | Value::Bool(false))
    }
}

/// `name` is in snake_case.
pub(super) fn field<'a>(object: &'a Value, name: &str) -> &'a Value {
    let camel_case = name.split('_').enumerate().map(|(place, word)| match word.split_at_checked(1) {
        Some((first, rest)) if place > 0 => first.to_uppercase() + rest,
        _ => word.to_owned(),
    });
    object.get(name).filter(|value| !value.is_null()).unwrap_or(&object[camel_case.collect::<String>()])
}

fn words(object: &Value, name: &str) -> Option<String> {
    field(object, name).as_str().filter(|text| !text.trim().is_empty()).map(str::to_owned)
}

fn object<'a>(event: &'a Value, name: &str) -> Result<&'a Value> {
    match field(event, name) {
        value @ (Value::Null | Value::Object(_)) => Ok(value),
        _ => Err(Error::invalid(format!("`{name}` must be an object"))),
    }
}

/// A level that is not known is taken for the highest, so that no new word of CAM's can lower one.
fn level(object: &Value, name: &str) -> Result<Option<Risk>> {
    match field(object, name) {
        Value::Null => Ok(None),
        Value::String(word) => Ok(Some(word.trim().to_lowercase().parse().unwrap_or(Risk::High))),
        _ => Err(Error::invalid(format!("`{name}` must be HIGH, MEDIUM or LOW"))),
    }
}
