//! Makes a request of the notice that a prompt is about to appear.
//!
//! Invariant: every prompt becomes a request. One that cannot be shown in full can be answered only in the terminal.

use std::path::Path;

use sayso_inbox::agent::{Ask, Concern, Delivery, ToolCall};
use sayso_model::{FileChange, Report, Risk, Subject};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    calls::{Calls, Claim, Started},
    choices,
    events::Event,
    look::{Look, QuestionLook},
    own_rules, progress,
    tools::{self, EDIT_TOOLS, FETCH_TOOL, PLAN_TOOL, QUESTION_TOOL, SHELL, SHELL_TOOL},
};
use crate::{file_preview, regular_file, tool_input::text};

const LARGEST_PLAN: u64 = 1 << 20;

/// What is kept with a request, to find its dialog again.
#[derive(Serialize, Deserialize)]
pub(super) struct Address {
    pub look: Look,
    pub is_recorded: bool,
}

pub(super) fn of(event: &Event, report: &Report, calls: &Calls, takes_keys: bool) -> Ask {
    let details = &event.details;
    let recorded = progress::waiting_calls(event.transcript());
    let claim = calls.claim(&event.session_id, &recorded, |started| is_about(details, started));
    let (is_joined, is_recorded) = (claim.is_some(), claim.as_ref().is_some_and(|claim| claim.is_recorded));
    let call = claim.map_or_else(|| unknown_call(details), |Claim { call, .. }| call);

    let subject = Subject::Tool { name: call.tool.clone() };
    let mut ask = Ask::new(call, subject, Vec::new());
    let look = describe(&mut ask, event, report).filter(|_| is_joined);
    if let Some(id) = &ask.call.id {
        calls.set_dialog(&event.session_id, id, look.clone());
    }
    ask.raised_by_own_rule = look.as_ref().is_some_and(Look::is_permission) && own_rules::ask_about(&ask.call, event);
    ask.choices = match &look {
        Some(look) if takes_keys => choices::by_keystroke(look),
        Some(_) => choices::terminal_only("Sayso can answer Gemini CLI only where it runs in tmux."),
        None => choices::terminal_only("Gemini CLI has not told Sayso all that this prompt is about."),
    };
    let address = serde_json::to_value(look.map(|look| Address { look, is_recorded })).unwrap_or_default();
    ask.delivery = Delivery::Adapter { address, repeat_key: None };
    ask
}

fn is_about(details: &Value, started: &Started) -> bool {
    let ToolCall { tool, input, .. } = &started.call;
    let quotes = |whole: &Value, part: &Value| {
        whole.as_str().zip(part.as_str()).is_some_and(|(whole, part)| whole.contains(part))
    };
    match details["type"].as_str().unwrap_or_default() {
        "exec" => tool == SHELL_TOOL && input["command"] == details["command"],
        "sandbox_expansion" => tool == SHELL_TOOL,
        "edit" => {
            let name = |input, key| text(input, key).and_then(|path| Some(Path::new(&path).file_name()?.to_owned()));
            EDIT_TOOLS.contains(&tool.as_str()) && name(input, "file_path") == name(details, "filePath")
        }
        "mcp" => started.mcp.is_some() && started.mcp == text(details, "serverName").zip(text(details, "toolName")),
        "info" => match details["title"].as_str().unwrap_or_default() {
            "Confirm Web Fetch" => {
                tool == FETCH_TOOL && input.get("prompt").is_none_or(|prompt| *prompt == details["prompt"])
            }
            "Enter Plan Mode" => tool == "enter_plan_mode",
            "Confirm: GoogleSearch" => tool == "google_web_search" && quotes(&details["prompt"], &input["query"]),
            title if title.starts_with("Activate Skill") => {
                tool == "activate_skill" && quotes(&details["title"], &input["name"])
            }
            _ => started.mcp.is_none() && ![SHELL_TOOL, FETCH_TOOL, QUESTION_TOOL].contains(&tool.as_str()),
        },
        kind => tool == kind,
    }
}

fn unknown_call(details: &Value) -> ToolCall {
    let tool = text(details, "title").unwrap_or_else(|| "a tool".to_owned());
    ToolCall { id: Some(uuid::Uuid::new_v4().to_string()), tool, input: details.clone() }
}

/// The subject comes from the notice where that has it, since another hook may have changed the call's input.
fn describe(ask: &mut Ask, event: &Event, report: &Report) -> Option<Look> {
    let (details, input) = (&event.details, &ask.call.input);
    let cwd = Path::new(event.cwd.as_deref().unwrap_or_default());
    match details["type"].as_str()? {
        "exec" => {
            let command = text(details, "command")?;
            ask.subject = Subject::Command { command: command.clone(), shell: SHELL };
            ask.words = text(input, "description");
            if let Some(folder) = text(input, "dir_path").filter(|folder| cwd.join(folder) != cwd) {
                let text = format!("Runs in {folder}, not in the session's folder.");
                ask.concerns.push(Concern::always_asked("other-folder", Risk::Low, &text));
            }
            Some(Look::Command { command })
        }
        // Only the dialog says what the command may reach.
        "sandbox_expansion" => {
            (ask.subject, ask.leaves_sandbox) = (tools::subject(&ask.call.tool, input), true);
            None
        }
        "edit" => {
            let path = cwd.join(text(details, "filePath")?);
            ask.subject = Subject::Edit { path: path.display().to_string() };
            ask.words = text(input, "instruction");
            let before =
                details["originalContent"].as_str().filter(|before| !before.is_empty() || file_preview::exists(&path));
            let change = FileChange::between(path.display().to_string(), before, Some(details["newContent"].as_str()?));
            ask.preview = Some(file_preview::of(&path, vec![change]));
            Some(Look::Edit { name: text(details, "fileName")?, diff: text(details, "fileDiff")? })
        }
        "mcp" => {
            let (server, tool) = (text(details, "serverName")?, text(details, "toolName")?);
            ask.subject = Subject::Mcp { server: server.clone(), tool: tool.clone() };
            Some(Look::Mcp { server, tool })
        }
        "info" => {
            let prompt = text(details, "prompt")?;
            let urls = details["urls"].as_array().into_iter().flatten().filter_map(Value::as_str);
            let mut targets = urls.map(|url| Subject::Web { target: url.to_owned() });
            match targets.next() {
                Some(first) => (ask.subject, ask.also) = (first, targets.collect()),
                None if details["title"] == "Confirm: GoogleSearch" => {
                    ask.subject = tools::subject(&ask.call.tool, input)
                }
                None => {}
            }
            ask.words = Some(prompt.clone());
            Some(Look::Info { prompt })
        }
        QUESTION_TOOL => {
            let questions = tools::questions(input)?;
            let look = |(index, question)| QuestionLook::of(question, text(&input["questions"][index], "placeholder"));
            let looks = questions.iter().enumerate().map(look).collect();
            ask.subject = Subject::Questions { questions };
            Some(Look::Questions { questions: looks })
        }
        PLAN_TOOL => {
            let name = text(input, "plan_filename")?;
            let path = Path::new(report.environment.get("GEMINI_PLANS_DIR")?).join(name);
            let markdown = String::from_utf8(regular_file::read(&path, LARGEST_PLAN).ok()??).ok()?;
            let look = Look::Plan { approval: QuestionLook::of_plan(&markdown) };
            ask.subject = Subject::Plan { markdown };
            Some(look)
        }
        _ => None,
    }
}
