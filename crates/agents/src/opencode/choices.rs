//! The responses that OpenCode accepts, and how the plugin is told of each.

use sayso_inbox::agent::STOP_VARIANT;
use sayso_model::{
    Choice, ChoiceInput, HookOutput, Response,
    ResponseKind::{Answer, Approve, HandBack, Reject},
};
use serde_json::json;

const SWEEPS: &str = "If this session has other open requests, OpenCode rejects them too, and the turn ends.";

pub(super) fn permission() -> Vec<Choice> {
    vec![
        Choice::new(Approve, "Allow"),
        Choice::new(Reject, "Deny").consequence(&format!("OpenCode is told no, and goes on. {SWEEPS}")),
        Choice::new(Reject, "Deny with a note")
            .taking(ChoiceInput::Note)
            .consequence(&format!("OpenCode reads your note, and goes on. {SWEEPS}")),
        Choice::new(Reject, "Deny and stop")
            .variant(STOP_VARIANT)
            .consequence("The turn ends with all its open requests, and OpenCode waits for your next prompt."),
        hand_back(),
    ]
}

/// An empty answer would let the turn go on, but a tool that asks for consent may take anything but "No" for a yes.
pub(super) fn questions() -> Vec<Choice> {
    vec![
        Choice::new(Answer, "Send answers"),
        Choice::new(Reject, "Dismiss").consequence("The turn ends, and OpenCode waits for your next prompt."),
        hand_back(),
    ]
}

fn hand_back() -> Choice {
    Choice::new(HandBack, "Answer in terminal").consequence("The request leaves the inbox and waits in the terminal.")
}

pub(super) fn order(response: &Response) -> Option<HookOutput> {
    let order = match response {
        Response::Approve { .. } => json!({ "action": "allow" }),
        Response::Reject { variant: Some(variant), .. } if variant == STOP_VARIANT => return Some(stop()),
        Response::Reject { note, .. } => {
            json!({ "action": "deny", "note": note.as_ref().filter(|note| !note.trim().is_empty()) })
        }
        Response::Answer { answers } => json!({ "action": "answer", "answers": answers }),
        Response::RequestChanges { .. } | Response::HandBack => return None,
    };
    Some(HookOutput::Reply(order.to_string()))
}

pub(super) fn stop() -> HookOutput {
    HookOutput::Reply(json!({ "action": "stop" }).to_string())
}
