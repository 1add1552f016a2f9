//! What a hook receives. Unknown fields, tools and events are tolerated, since each release adds some.

use sayso_inbox::agent::{AgentEvent, Ask, Happening, SessionFacts, Subagent, ToolCall};
use sayso_model::{Report, Result, Subject};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;

use super::{choices, tools};
use crate::reported;

const MACHINE_MADE_PROMPT: &str = "<task-notification>";

#[derive(Deserialize)]
struct Event {
    hook_event_name: String,
    session_id: String,
    cwd: Option<String>,
    transcript_path: Option<String>,
    permission_mode: Option<String>,
    agent_id: Option<String>,
    agent_type: Option<String>,
    prompt: Option<String>,
    tool_name: Option<String>,
    #[serde(default)]
    tool_input: Value,
    tool_use_id: Option<String>,
    tool_calls: Option<Vec<Call>>,
    permission_suggestions: Option<Vec<IgnoredAny>>,
    error: Option<Value>,
    notification_type: Option<String>,
    last_assistant_message: Option<String>,
    background_tasks: Option<Vec<IgnoredAny>>,
}

#[derive(Deserialize)]
struct Call {
    tool_name: String,
    #[serde(default)]
    tool_input: Value,
    tool_use_id: Option<String>,
}

pub(super) fn interpret(report: &Report) -> Result<AgentEvent> {
    let mut event = reported::event(report, |event: &Event| &event.session_id)?;
    let variable = |name: &str| report.environment.get(name);
    let unattended = variable("CLAUDE_CODE_SESSION_ATTENDED").is_some_and(|attended| attended == "0");
    let happening = if report.awaits_message { Happening::AwaitsMessage } else { happening(&mut event, unattended)? };
    let kind = event.agent_type.unwrap_or_else(|| "subagent".to_owned());
    Ok(AgentEvent {
        happening,
        subagent: event.agent_id.map(|id| Subagent { id, kind }),
        session: SessionFacts {
            session_id: event.session_id,
            title: None,
            cwd: event.cwd,
            started_in: variable("CLAUDE_PROJECT_DIR").cloned(),
            transcript_path: event.transcript_path,
            mode: event.permission_mode,
            unattended,
            process: variable("CLAUDE_PID").and_then(|pid| sayso_ipc::process::identify(pid.parse().ok()?)),
            environment: report.environment.clone(),
        },
    })
}

fn happening(event: &mut Event, unattended: bool) -> Result<Happening> {
    Ok(match event.hook_event_name.as_str() {
        "SessionStart" => Happening::Started,
        "UserPromptSubmit" => {
            Happening::Prompted(event.prompt.take().filter(|text| !text.starts_with(MACHINE_MADE_PROMPT)))
        }
        "PreToolUse" => Happening::CallStarted(take_call(event)?),
        "PermissionRequest" => Happening::Asks(Box::new(ask(event, unattended)?)),
        "PostToolUse" => Happening::CallEnded { call: take_call(event)?, error: None },
        "PostToolUseFailure" => {
            let error = event.error.as_ref().and_then(Value::as_str).unwrap_or("The tool failed").to_owned();
            Happening::CallEnded { call: take_call(event)?, error: Some(error) }
        }
        "PostToolBatch" => {
            let to_call = |call: Call| ToolCall { id: call.tool_use_id, tool: call.tool_name, input: call.tool_input };
            Happening::CallsOver(event.tool_calls.take().into_iter().flatten().map(to_call).collect())
        }
        "Notification"
            if matches!(event.notification_type.as_deref(), Some("permission_prompt" | "agent_needs_input")) =>
        {
            Happening::WaitsInTerminal
        }
        "Stop" => Happening::TurnEnded {
            message: event.last_assistant_message.take(),
            work_continues: event.background_tasks.as_ref().is_some_and(|tasks| !tasks.is_empty()),
        },
        "SubagentStop" => Happening::SubagentEnded,
        "SessionEnd" => Happening::Ended,
        _ => Happening::Other,
    })
}

fn take_call(event: &mut Event) -> Result<ToolCall> {
    reported::call(event.tool_use_id.take(), event.tool_name.take(), event.tool_input.take())
}

fn ask(event: &mut Event, unattended: bool) -> Result<Ask> {
    let call = take_call(event)?;
    let subject = tools::subject(&call.tool, &call.input);
    let is_command = matches!(subject, Subject::Command { .. });
    let is_permission = !matches!(subject, Subject::Questions { .. } | Subject::Plan { .. });
    let raised_by_own_rule = is_permission && event.permission_suggestions.as_ref().is_none_or(Vec::is_empty);
    let choices = choices::of(&subject, raised_by_own_rule, unattended);
    Ok(Ask {
        words: call.input["description"].as_str().filter(|_| is_command).map(str::to_owned),
        hides_prompt: event.agent_id.is_some() && !unattended,
        raised_by_own_rule,
        ..Ask::new(call, subject, choices)
    })
}
