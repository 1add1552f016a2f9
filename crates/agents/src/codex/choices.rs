//! The responses that Codex accepts, which differ with the way that a request came.

use sayso_inbox::agent::STOP_VARIANT;
use sayso_model::{
    Choice, ChoiceInput,
    ResponseKind::{Answer, Approve, HandBack, Reject},
    Subject,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    Daemon,
    /// A subagent takes no words from the user, and its turn is not the session's.
    DaemonSubagent,
    Hook,
    /// Under `codex exec`.
    UnattendedHook,
}

pub(super) fn of(subject: &Subject, way: Way) -> Vec<Choice> {
    let is_question = matches!(subject, Subject::Questions { .. });
    let (yes, no, after_no) = match is_question {
        true => (Choice::new(Answer, "Send answers"), "Decline", "Codex goes on without an answer."),
        false => (Choice::new(Approve, "Allow"), "Deny", "Codex is told no, and goes on."),
    };
    let mut choices = vec![yes, Choice::new(Reject, no).consequence(after_no)];
    if way != Way::DaemonSubagent {
        let with_a_note = Choice::new(Reject, &format!("{no} with a note")).taking(ChoiceInput::Note);
        choices.push(with_a_note.consequence("Codex reads your note, and goes on."));
    }
    if way == Way::Daemon && !is_question {
        let and_stop = Choice::new(Reject, "Deny and stop").variant(STOP_VARIANT);
        choices.push(and_stop.consequence("The turn ends, and Codex waits for your next prompt."));
    }
    choices.push(Choice::new(HandBack, "Answer in terminal").consequence(match way {
        Way::UnattendedHook => "This session has no terminal to ask in, so Codex will deny the call.",
        _ => "The request leaves the inbox and waits in the terminal.",
    }));
    choices
}
