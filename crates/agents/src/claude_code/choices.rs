//! The responses that Claude Code accepts for each kind of request.

use sayso_inbox::agent::STOP_VARIANT;
use sayso_model::{
    Choice, ChoiceInput,
    ResponseKind::{Answer, Approve, HandBack, Reject, RequestChanges},
    Subject,
};

pub(super) const ACCEPT_EDITS: &str = "accept-edits";
pub(super) const BYPASS: &str = "bypass";

pub(super) fn of(subject: &Subject, raised_by_own_rule: bool, unattended: bool) -> Vec<Choice> {
    let mut choices = match subject {
        Subject::Questions { .. } => questions(),
        Subject::Plan { .. } => plan(),
        _ => permission(),
    };
    if matches!(subject, Subject::Command { .. }) {
        let consequence = if raised_by_own_rule {
            "Claude Code checks your edit against your ask rule again, and may still ask in the terminal."
        } else {
            "Your version runs instead. Claude Code is not told that you changed it."
        };
        choices.push(Choice::new(Approve, "Edit").taking(ChoiceInput::EditedCommand).consequence(consequence));
    }
    choices.push(Choice::new(HandBack, "Answer in terminal").consequence(if unattended {
        "This session has no terminal to ask in, so Claude Code will deny the call."
    } else {
        "The request leaves the inbox and waits in the terminal."
    }));
    choices
}

fn permission() -> Vec<Choice> {
    vec![
        Choice::new(Approve, "Allow"),
        Choice::new(Reject, "Deny").consequence("Claude Code is told no, and goes on."),
        Choice::new(Reject, "Deny with a note")
            .taking(ChoiceInput::Note)
            .consequence("Claude Code reads your note, and goes on."),
        Choice::new(Reject, "Deny and stop")
            .variant(STOP_VARIANT)
            .consequence("The turn ends, and Claude Code waits for your next prompt."),
    ]
}

fn questions() -> Vec<Choice> {
    vec![
        Choice::new(Answer, "Send answers"),
        Choice::new(Reject, "Decline").consequence("Claude Code goes on without an answer."),
        Choice::new(Reject, "Decline with a note").taking(ChoiceInput::Note),
    ]
}

fn plan() -> Vec<Choice> {
    vec![
        Choice::new(Approve, "Approve plan")
            .consequence("Claude Code returns to the mode that it was in before planning."),
        Choice::new(Approve, "Approve (accept edits)")
            .variant(ACCEPT_EDITS)
            .consequence("File edits no longer ask in this session. Commands still do."),
        Choice::new(Approve, "Approve (bypass all permissions)")
            .variant(BYPASS)
            .consequence("Nothing asks any more in this session, not even deletion, and Sayso will not see it.")
            .confirmed(),
        Choice::new(RequestChanges, "Request changes")
            .consequence("Claude Code stays in plan mode and revises the plan."),
        Choice::new(Reject, "Reject").consequence("Claude Code stays in plan mode, and is told not to carry it out."),
    ]
}
