//! The envelope: a chat message in four blocks, and after it the event's JSON, which may be cut anywhere.
//!
//! The second block is the agent's to write, so the message is read from both ends.

use sayso_model::{Error, Result, limits};
use serde_json::{Value, json};

use super::event::{Event, Kind, Posted};

const FENCE: &str = "\n\n---\nraw_event_json:\n```json\n";
const TRUNCATED: &str = "\n... (truncated)";
const PERMISSION_HINT: &str = "回复 y 允许 / n 拒绝";
const WAITING_HINT: &str = "回复你的选择或输入内容";
const NO_REPLY_HINT: &str = "无需回复";
/// Under this id, CAM reports that its own calls to a model have failed.
const CAM_ITSELF: &str = "ai-detector";

struct Blocks<'a> {
    urgency: &'static str,
    body: &'a str,
    risk: &'a str,
    hint: &'a str,
}

pub(super) fn read(message: &str, agent_id: Option<&str>) -> Result<Posted> {
    if message.trim().is_empty() {
        return Err(Error::invalid("The `message` is empty"));
    }
    let fenced = message.trim_end().strip_suffix("\n```").and_then(|rest| rest.rsplit_once(FENCE));
    let (chat, json) = match fenced {
        Some((chat, json)) if chat.ends_with(PERMISSION_HINT) || chat.ends_with(WAITING_HINT) => {
            (chat, json.strip_suffix(TRUNCATED).unwrap_or(json))
        }
        _ => (message.trim_end(), ""),
    };
    let agent_id = agent_id.filter(|id| *id != CAM_ITSELF);
    let Some((agent_id, blocks)) = agent_id.and_then(|id| Some((id, Blocks::of(chat, id)?))) else {
        return Ok(Posted::Message(message.to_owned()));
    };
    let mut told = blocks.event(agent_id)?;
    if limits::nests_deeper_than(json.as_bytes(), limits::MESSAGE_DEPTH) {
        return Ok(Posted::Event(Box::new(told)));
    }
    match serde_json::from_str(json).map(|json| Event::read(&json)) {
        Ok(Ok(whole)) if whole.agent_id == agent_id && whole.kind == told.kind => {
            told = Event { risk: whole.risk.max(told.risk), ..whole };
        }
        Ok(_) => {}
        Err(_) => salvage(&mut told, json),
    }
    Ok(Posted::Event(Box::new(told)))
}

impl<'a> Blocks<'a> {
    fn of(chat: &'a str, agent_id: &str) -> Option<Self> {
        let (heading, rest) = chat.split_once("\n\n")?;
        let (rest, hint) = rest.rsplit_once("\n\n")?;
        let (body, risk) = rest.rsplit_once("\n\n")?;
        let icon = heading.strip_suffix(agent_id)?.strip_suffix(" *CAM* ")?;
        let urgency = match icon.chars().next()? {
            '⚠' => "HIGH",
            '💬' => "MEDIUM",
            _ => "LOW",
        };
        let risk = risk.strip_prefix("风险: ")?.rsplit(' ').next()?;
        [PERMISSION_HINT, WAITING_HINT, NO_REPLY_HINT].contains(&hint).then_some(Self { urgency, body, risk, hint })
    }

    /// As much of the event as the text alone tells.
    fn event(&self, agent_id: &str) -> Result<Event> {
        let (body, mut context) = (self.body, json!({ "risk_level": self.risk }));
        let (kind, data) = if self.hint == NO_REPLY_HINT {
            told_without_json(body)
        } else if self.hint == WAITING_HINT {
            match body.strip_prefix("等待输入").filter(|rest| rest.is_empty() || rest.starts_with('\n')) {
                Some(snapshot) => context["terminal_snapshot"] = snapshot.into(),
                None => context["extracted_message"] = body.into(),
            }
            ("waiting_for_input", Value::Null)
        } else if let Some((tool, target)) = body.strip_prefix("执行: ").and_then(|call| call.split_once(' ')) {
            let input = match (tool, target) {
                (_, "unknown") => json!({}),
                ("Bash", _) => json!({ "command": target }),
                _ => json!({ "file_path": target }),
            };
            ("permission_request", json!({ "tool_name": tool, "tool_input": input }))
        } else {
            context["extracted_message"] = body.into();
            ("permission_request", Value::Null)
        };
        let event = Event::read(&json!({
            "agent_id": agent_id, "event_type": kind, "urgency": self.urgency, "event_data": data, "context": context,
        }))?;
        Ok(Event { is_cut: matches!(event.kind, Kind::PermissionRequest | Kind::WaitingForInput), ..event })
    }
}

fn told_without_json(body: &str) -> (&'static str, Value) {
    match body.split_once(": ") {
        Some(("错误", message)) => ("error", json!({ "message": message })),
        None if body == "Agent 已退出" => ("agent_exited", Value::Null),
        Some((kind, message)) if !kind.contains(char::is_whitespace) => {
            ("notification", json!({ "notification_type": kind, "message": message }))
        }
        _ => ("notification", json!({ "message": body })),
    }
}

/// The keys are sorted, so `context` comes before the cut more often than the rest. Each of its members is one line.
fn salvage(event: &mut Event, json: &str) {
    let context = json.lines().skip_while(|line| *line != "  \"context\": {").skip(1);
    for member in context.take_while(|line| line.starts_with("    \"")) {
        let Some((key, value)) = member.trim_start().split_once(": ") else { continue };
        let whole = serde_json::from_str::<String>(value.trim_end_matches(',')).ok();
        match (key.trim_matches('"'), whole) {
            ("questionFingerprint", whole) => event.fingerprint = whole,
            ("terminalSnapshot", Some(whole)) => event.snapshot = Some(whole),
            ("terminalSnapshot", None) => {
                let whole_lines = value.rsplit_once("\\n").map(|(lines, _)| format!("{lines}\""));
                event.snapshot_start = whole_lines.and_then(|lines| serde_json::from_str(&lines).ok());
            }
            _ => {}
        }
    }
}
