//! What a hook prints.

use sayso_inbox::agent::{Happening, STOP_VARIANT};
use sayso_model::{HookOutput, Question, Response, Subject};
use serde_json::{Map, Value, json};

use super::choices::{ACCEPT_EDITS, BYPASS};

const STOPPED: &str = "Stopped from Sayso.";

pub(super) fn reply(subject: &Subject, input: &Value, response: &Response) -> Option<HookOutput> {
    let decision = match (response, subject) {
        (Response::Approve { edited_command: Some(command), .. }, _) => allow_with(input, "command", json!(command)),
        // A plan ignores a bare allow.
        (Response::Approve { .. }, Subject::Plan { .. }) => {
            let mut decision = json!({ "behavior": "allow", "updatedInput": input });
            if let Some(mode) = mode_for(response) {
                decision["updatedPermissions"] = json!([{ "type": "setMode", "mode": mode, "destination": "session" }]);
            }
            decision
        }
        // Any `updatedInput` would be checked against the user's rules again, and could leave the dialog up.
        (Response::Approve { .. }, _) => json!({ "behavior": "allow" }),
        (Response::Answer { answers }, Subject::Questions { questions }) => {
            allow_with(input, "answers", by_question(questions, answers))
        }
        (Response::Reject { variant: Some(variant), .. }, _) if variant == STOP_VARIANT => {
            json!({ "behavior": "deny", "message": STOPPED, "interrupt": true })
        }
        (Response::Reject { note: Some(text), .. } | Response::RequestChanges { text }, _) => deny(text),
        (Response::Reject { .. }, Subject::Plan { .. }) => deny("The user rejected this plan. Do not carry it out."),
        (Response::Reject { .. }, Subject::Questions { .. }) => deny("The user declined to answer."),
        (Response::Reject { .. }, _) => deny("The user denied this tool call."),
        (Response::Answer { .. } | Response::HandBack, _) => return None,
    };
    Some(print(json!({ "hookSpecificOutput": { "hookEventName": "PermissionRequest", "decision": decision } })))
}

pub(super) fn mode_for(response: &Response) -> Option<&'static str> {
    match response.variant()? {
        ACCEPT_EDITS => Some("acceptEdits"),
        BYPASS => Some("bypassPermissions"),
        _ => None,
    }
}

pub(super) fn halt(at: &Happening) -> Option<HookOutput> {
    let mut stop = json!({ "continue": false, "stopReason": STOPPED });
    match at {
        // Without the denial, the call would still go on to its dialog.
        Happening::CallStarted(_) => {
            stop["hookSpecificOutput"] = json!({ "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": STOPPED });
        }
        Happening::CallsOver(_) => {}
        _ => return None,
    }
    Some(print(stop))
}

fn print(reply: Value) -> HookOutput {
    HookOutput::Reply(reply.to_string())
}

fn deny(message: &str) -> Value {
    json!({ "behavior": "deny", "message": message })
}

/// `updatedInput` replaces the whole input, so the rest of it goes back as it came.
fn allow_with(input: &Value, key: &str, value: Value) -> Value {
    let mut updated = input.as_object().cloned().unwrap_or_default();
    updated.insert(key.to_owned(), value);
    json!({ "behavior": "allow", "updatedInput": updated })
}

/// As the terminal writes them: joined by commas, with quotes around a label that holds one.
fn by_question(questions: &[Question], answers: &[Vec<String>]) -> Value {
    let join = |question: &Question, answer: &[String]| {
        let quote =
            |text: &String| if question.multiple && text.contains(',') { format!("\"{text}\"") } else { text.clone() };
        answer.iter().map(quote).collect::<Vec<_>>().join(", ")
    };
    let answered = questions.iter().zip(answers).filter(|(_, answer)| !answer.is_empty());
    Value::Object(
        answered
            .map(|(question, answer)| (question.text.clone(), join(question, answer).into()))
            .collect::<Map<_, _>>(),
    )
}
