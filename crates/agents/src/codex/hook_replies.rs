//! What a hook prints. Codex counts a reply with any further field as a failed hook.

use sayso_model::{HookOutput, Question, Response, Subject};
use serde_json::{Value, json};

pub(super) fn reply(subject: &Subject, response: &Response) -> Option<HookOutput> {
    let output = match (subject, response) {
        (Subject::Questions { questions }, Response::Answer { answers }) => {
            instead_of_asking(&told(questions, answers))
        }
        (Subject::Questions { .. }, Response::Reject { note, .. }) => instead_of_asking(
            format!("The user declined to answer. {}", note.as_deref().unwrap_or_default()).trim_end(),
        ),
        (_, Response::Approve { .. }) => decision(json!({ "behavior": "allow" })),
        (_, Response::Reject { note, .. }) => {
            let message = note.as_deref().unwrap_or("The user denied this tool call.");
            decision(json!({ "behavior": "deny", "message": message }))
        }
        _ => return None,
    };
    Some(HookOutput::Reply(json!({ "hookSpecificOutput": output }).to_string()))
}

fn decision(decision: Value) -> Value {
    json!({ "hookEventName": "PermissionRequest", "decision": decision })
}

/// A hook cannot answer a question. It can block the call, with words that the model reads.
fn instead_of_asking(words: &str) -> Value {
    json!({ "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": words })
}

fn told(questions: &[Question], answers: &[Vec<String>]) -> String {
    let answered = questions.iter().zip(answers).filter(|(_, answer)| !answer.is_empty());
    let lines: Vec<_> = answered.map(|(question, answer)| format!("{} {}", question.text, answer.join(", "))).collect();
    format!("The user has answered in their inbox, so do not ask again.\n{}", lines.join("\n"))
}
