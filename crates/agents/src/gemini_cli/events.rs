//! What a hook receives. Unknown fields, tools and events are tolerated, since each release adds some.

use std::path::Path;

use sayso_inbox::agent::{AgentEvent, Happening, Resolution, SessionFacts, ToolCall};
use sayso_ipc::process;
use sayso_model::{CancelReason, ProcessId, Report, Result};
use serde::Deserialize;
use serde_json::Value;

use super::{asks, calls::Calls, progress, tools::PLAN_TOOL};
use crate::reported;

const FLAGS_WITHOUT_A_TERMINAL: [&str; 4] = ["-p", "--prompt", "--acp", "--experimental-acp"];

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Event {
    hook_event_name: String,
    pub session_id: String,
    pub cwd: Option<String>,
    transcript_path: Option<String>,
    prompt: Option<String>,
    prompt_response: Option<String>,
    tool_name: Option<String>,
    tool_input: Value,
    tool_response: ToolResponse,
    mcp_context: Value,
    notification_type: Option<String>,
    pub details: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ToolResponse {
    llm_content: Value,
    error: Option<Value>,
}

impl Event {
    pub fn transcript(&self) -> Option<&Path> {
        self.transcript_path.as_deref().filter(|path| !path.is_empty()).map(Path::new)
    }

    fn take_call(&mut self) -> Result<ToolCall> {
        reported::call(None, self.tool_name.take(), self.tool_input.take())
    }
}

pub(super) fn interpret(report: &Report, calls: &Calls) -> Result<AgentEvent> {
    let mut event = reported::event(report, |event: &Event| &event.session_id)?;
    let process = report.pid.and_then(|pid| process::nearest(pid, is_gemini));
    let unattended = process.is_some_and(|process| has_no_terminal(&process::command_line(process.pid)));

    let happening = if event.notification_type.as_deref() == Some("ToolPermission") {
        let takes_keys = !unattended && process.is_some_and(|process| runs_in_tmux(process, report));
        Happening::Asks(Box::new(asks::of(&event, report, calls, takes_keys)))
    } else {
        happening(&mut event, calls)?
    };
    Ok(AgentEvent {
        happening,
        subagent: None,
        session: SessionFacts {
            session_id: event.session_id,
            cwd: event.cwd,
            transcript_path: event.transcript_path.filter(|path| !path.is_empty()),
            unattended,
            process,
            environment: report.environment.clone(),
            ..SessionFacts::default()
        },
    })
}

fn happening(event: &mut Event, calls: &Calls) -> Result<Happening> {
    if matches!(event.hook_event_name.as_str(), "BeforeAgent" | "AfterAgent" | "SessionEnd") {
        calls.forget_before(&event.session_id, sayso_model::now() + chrono::Duration::seconds(1));
    }
    Ok(match event.hook_event_name.as_str() {
        "SessionStart" => Happening::Started,
        "BeforeAgent" => Happening::Prompted(Some(event.prompt.take().unwrap_or_default())),
        "BeforeTool" => {
            let call = event.take_call()?;
            calls.start(&event.session_id, &call, &event.mcp_context);
            Happening::CallStarted(call)
        }
        "AfterTool" => {
            let mut call = event.take_call()?;
            call.id = calls.end(&event.session_id, &call, || progress::waiting_calls(event.transcript()));
            let error = event.tool_response.error.as_ref();
            let error = error.map(|error| error["message"].as_str().unwrap_or("The tool failed").to_owned());
            let said = event.tool_response.llm_content.as_str().unwrap_or_default();
            match &call.id {
                // It never asked, or there is no telling which request is its.
                None => Happening::Other,
                // The tool that proposes a plan also runs to carry the person's objections.
                Some(_) if call.tool == PLAN_TOOL && said.starts_with("Plan rejected") => {
                    Happening::Resolved(Resolution {
                        call_id: call.id,
                        reason: CancelReason::AnsweredElsewhere,
                        why: "Changes were asked for in the terminal.".to_owned(),
                        warning: None,
                    })
                }
                Some(_) => Happening::CallEnded { call, error },
            }
        }
        "AfterAgent" => Happening::TurnEnded { message: event.prompt_response.take(), work_continues: false },
        "SessionEnd" => Happening::Ended,
        _ => Happening::Other,
    })
}

/// It is a program of its own, or a script that Node.js runs.
fn is_gemini(command_line: &[String]) -> bool {
    let is_named = |word: &String, names: &[&str]| {
        Path::new(word).file_stem().and_then(|stem| stem.to_str()).is_some_and(|stem| names.contains(&stem))
    };
    let Some((program, arguments)) = command_line.split_first() else { return false };
    let is_its_script = |word: &String| is_named(word, &["gemini"]) || word.replace('\\', "/").contains("/gemini-cli/");
    is_named(program, &["gemini"])
        || is_named(program, &["node", "nodejs", "bun"])
            && arguments.iter().find(|word| !word.starts_with('-')).is_some_and(is_its_script)
}

fn has_no_terminal(command_line: &[String]) -> bool {
    command_line.iter().any(|word| word.split('=').next().is_some_and(|flag| FLAGS_WITHOUT_A_TERMINAL.contains(&flag)))
}

/// An editor that was opened from tmux passes the variables on to its own terminals.
fn runs_in_tmux(gemini: ProcessId, report: &Report) -> bool {
    let server = report.environment.get("TMUX").and_then(|tmux| tmux.rsplit(',').nth(1)?.parse::<u32>().ok());
    report.environment.contains_key("TMUX_PANE")
        && server.is_some_and(|server| process::lineage(gemini.pid).iter().any(|ancestor| ancestor.pid == server))
}
