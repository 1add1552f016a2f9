//! What a hook receives. Unknown fields, tools and events are tolerated, since each release adds some.
//!
//! Invariant: under the daemon that Sayso has joined, a hook opens no request. The daemon brings the same one, and
//! keeps the terminal's prompt up.

use std::path::Path;

use sayso_inbox::agent::{AgentEvent, Ask, Happening, SessionFacts, Subagent, ToolCall};
use sayso_model::{ProcessId, Report, Result, Subject};
use serde::Deserialize;
use serde_json::Value;

use super::{
    choices::{self, Way},
    home::CodexHome,
    patch,
    processes::{self, Role},
    rules, tools, transcript,
};
use crate::{reported, tool_input};

#[derive(Deserialize)]
struct Event {
    hook_event_name: String,
    session_id: String,
    cwd: Option<String>,
    transcript_path: Option<String>,
    agent_id: Option<String>,
    agent_type: Option<String>,
    prompt: Option<String>,
    tool_name: Option<String>,
    #[serde(default)]
    tool_input: Value,
    tool_use_id: Option<String>,
    last_assistant_message: Option<String>,
}

pub(super) fn interpret(report: &Report, home: Option<&CodexHome>, joined: Option<ProcessId>) -> Result<AgentEvent> {
    let mut event = reported::event(report, |event: &Event| &event.session_id)?;
    let process = report.pid.and_then(processes::behind_hook);
    let role = process.and_then(Role::of);
    let mut session = SessionFacts {
        session_id: event.session_id.clone(),
        // A call's event names the call's folder.
        cwd: event.cwd.clone().filter(|_| event.tool_name.is_none()),
        transcript_path: event.transcript_path.clone().filter(|_| event.agent_id.is_none()),
        unattended: role == Some(Role::Unattended),
        process,
        ..SessionFacts::default()
    };
    // A hook that resumes has had its request open since before the daemon was joined.
    let happening = if process.is_some() && process == joined && !report.resumed {
        if event.hook_event_name == "SessionEnd" { Happening::Ended } else { Happening::Other }
    } else {
        session.environment =
            if role == Some(Role::Daemon) { processes::unknown_terminal() } else { report.environment.clone() };
        happening(&mut event, &mut session, home)?
    };
    let kind = event.agent_type.unwrap_or_else(|| "subagent".to_owned());
    Ok(AgentEvent { session, subagent: event.agent_id.map(|id| Subagent { id, kind }), happening })
}

fn happening(event: &mut Event, session: &mut SessionFacts, home: Option<&CodexHome>) -> Result<Happening> {
    Ok(match (event.hook_event_name.as_str(), event.tool_name.as_deref()) {
        ("SessionStart", _) => Happening::Started,
        ("UserPromptSubmit", _) if event.agent_id.is_none() => Happening::Prompted(event.prompt.take()),
        ("PreToolUse", Some(tools::QUESTIONS)) if !session.unattended => question(event, session)?,
        ("PreToolUse", Some(tools::ASIDE)) => {
            tools::aside(&event.tool_input).map_or(Happening::Other, Happening::Tells)
        }
        ("PreToolUse", _) => Happening::CallStarted(take_call(event)?),
        ("PermissionRequest", _) => permission(event, session, home)?,
        ("PostToolUse", _) => Happening::CallEnded { call: take_call(event)?, error: None },
        ("Stop", _) => Happening::TurnEnded { message: event.last_assistant_message.take(), work_continues: false },
        ("Interrupt", _) => Happening::Interrupted,
        ("SubagentStop", _) => Happening::SubagentEnded,
        ("SessionEnd", _) => Happening::Ended,
        _ => Happening::Other,
    })
}

fn take_call(event: &mut Event) -> Result<ToolCall> {
    reported::call(event.tool_use_id.take(), event.tool_name.take(), event.tool_input.take())
}

fn question(event: &mut Event, session: &mut SessionFacts) -> Result<Happening> {
    let call = take_call(event)?;
    // Codex prints what a hook answers, so a secret is asked for in the terminal.
    let Some(questions) = tools::questions(&call.input).filter(|all| !all.iter().any(|question| question.secret))
    else {
        return Ok(Happening::WaitsInTerminal);
    };
    session.cwd = event.cwd.take();
    let subject = Subject::Questions { questions };
    let choices = choices::of(&subject, Way::Hook);
    Ok(Happening::Asks(Box::new(Ask { hides_prompt: true, ..Ask::new(call, subject, choices) })))
}

fn permission(event: &mut Event, session: &mut SessionFacts, home: Option<&CodexHome>) -> Result<Happening> {
    let mut call = take_call(event)?;
    let turn = event.transcript_path.as_deref().and_then(|path| transcript::last_turn(Path::new(path)));
    // The hook runs before Codex's own reviewer, and an answer would overrule that.
    if turn.as_ref().is_some_and(transcript::TurnContext::is_reviewed_by_codex) {
        return Ok(Happening::Other);
    }
    (session.cwd, session.started_in) = (event.cwd.take(), turn.map(|turn| turn.cwd));
    let cwd = Path::new(session.cwd.as_deref().unwrap_or_default());

    // Only this event has the description. Without it, the input is that of the call's other events.
    let described = call.input.as_object_mut().filter(|_| call.tool == tools::COMMAND);
    let words = described.and_then(|input| Some(input.remove("description")?.as_str()?.to_owned()));
    let (subject, text) = (tools::by_name(&call.tool), tool_input::text(&call.input, "command"));
    let choices = choices::of(&subject, if session.unattended { Way::UnattendedHook } else { Way::Hook });
    let mut ask = Ask { words, hides_prompt: !session.unattended, ..Ask::new(call, subject, choices) };
    match (ask.call.tool.as_str(), text) {
        (tools::COMMAND, Some(command)) => {
            ask.subject = tools::command(&command);
            ask.leaves_sandbox = true;
            let project = session.started_in.as_deref().map_or(cwd, Path::new);
            ask.raised_by_own_rule = rules::may_prompt_for(&command, home, project);
        }
        (tools::EDIT, text) => {
            patch::describe(&mut ask, &text.and_then(|text| patch::parse(&text, cwd)).unwrap_or_default());
        }
        _ => {}
    }
    Ok(Happening::Asks(Box::new(ask)))
}
