//! The responses that can be typed into each kind of dialog.

use sayso_model::{
    Choice,
    ResponseKind::{Answer, Approve, HandBack, Reject, RequestChanges},
};

use super::look::Look;

pub(super) const ACCEPT_EDITS: &str = "accept-edits";
const AFTER_ESC: &str = "Gemini CLI drops the calls queued behind it, and ends its turn unless another call ran.";
const WAITS_THERE: &str = "The request leaves the inbox and waits in the terminal.";

pub(super) fn by_keystroke(look: &Look) -> Vec<Choice> {
    let mut choices = match look {
        Look::Questions { .. } => {
            vec![Choice::new(Answer, "Send answers"), Choice::new(Reject, "Decline").consequence(AFTER_ESC)]
        }
        Look::Plan { .. } => vec![
            Choice::new(Approve, "Approve plan").consequence("Gemini CLI leaves plan mode, and asks before each edit."),
            Choice::new(Approve, "Approve (accept edits)")
                .variant(ACCEPT_EDITS)
                .consequence("File edits no longer ask in this session. Commands still do."),
            Choice::new(RequestChanges, "Request changes")
                .consequence("Gemini CLI stays in plan mode and revises the plan."),
            Choice::new(Reject, "Reject").consequence("Gemini CLI stays in plan mode, and ends its turn."),
        ],
        _ => vec![Choice::new(Approve, "Allow"), Choice::new(Reject, "Deny").consequence(AFTER_ESC)],
    };
    choices.push(Choice::new(HandBack, "Answer in terminal").consequence(WAITS_THERE));
    choices
}

pub(super) fn terminal_only(why: &str) -> Vec<Choice> {
    vec![Choice::new(HandBack, "Answer in terminal").consequence(&format!("{why} {WAITS_THERE}"))]
}
