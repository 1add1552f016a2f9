//! Builds a request that is not stored yet.

use sayso_model::{Caller, Kind, Reason, Request, RequestBody, RequestRow, Session, State, Subject, Timestamp, text};
use serde_json::Value;

const LONGEST_SUMMARY: usize = 240;

pub(crate) fn summarise(description: &str) -> String {
    text::shorten(description, LONGEST_SUMMARY)
}

pub(crate) fn new(id: String, subject: Subject, input: Value, asker: String, session: Option<&Session>) -> Request {
    let from_session = |field: fn(&Session) -> Option<&String>| session.and_then(field).cloned();
    let cwd = from_session(|session| session.cwd.as_ref());
    let description = subject.describe(cwd.as_deref());
    let summary = summarise(&description);
    let row = RequestRow {
        id,
        kind: match subject {
            Subject::Questions { .. } | Subject::Plan { .. } => Kind::UserAction,
            Subject::Action { .. } => Kind::Approval,
            _ => Kind::Permission,
        },
        state: State::Open,
        subject_kind: subject.kind(),
        summary_is_cut: summary != description || could_not_be_read(&subject),
        summary,
        summary_focus: 0,
        question_count: if let Subject::Questions { questions } = &subject { questions.len() as u32 } else { 0 },
        risk: None,
        judging: false,
        signature: None,
        created_at: sayso_model::now(),
        expires_at: None,
        agent: from_session(|session| Some(&session.agent)),
        asker,
        session_id: from_session(|session| Some(&session.session_id)),
        session_key: from_session(|session| Some(&session.key)),
        session_title: from_session(|session| session.title.as_ref()),
        subagent: None,
        project: from_session(|session| session.project.as_ref()),
        cwd,
        branch: from_session(|session| session.branch.as_ref()),
        sample: session.is_some_and(|session| session.sample),
        action: None,
        surface: None,
        cancel_reason: None,
        decided_at: None,
        decided_by: None,
        machine: None,
    };
    let body = RequestBody {
        subject,
        tool: None,
        input,
        requester_words: None,
        requester: None,
        subagent_id: None,
        leaves_sandbox: false,
        repository: None,
        allowed_before: None,
        reasons: Vec::new(),
        preview: None,
        choices: Vec::new(),
        grant_offers: Vec::new(),
        no_grant_because: None,
        reply_to: None,
        repeat_key: None,
        brief: None,
    };
    Request { row, body, call_id: None, response: None, delivered_at: None, result: None }
}

fn could_not_be_read(subject: &Subject) -> bool {
    matches!(subject, Subject::Questions { questions } if questions.iter().any(|question| question.context.is_some()))
}

/// A request that comes through the gate, not from a hook.
pub(crate) fn from_caller(
    id: String,
    subject: Subject,
    input: Value,
    caller: &Caller,
    asker: String,
    session: Option<&Session>,
) -> Request {
    let mut request = new(id, subject, input, asker, session);
    request.row.surface = Some(caller.surface);
    request.body.requester = Some(caller.clone());
    request
}

/// A summary that names one file of several does not show enough to allow them.
pub(crate) fn mention_others(request: &mut Request, others: usize) {
    if others > 0 {
        let files = if others == 1 { "file" } else { "files" };
        request.row.summary = format!("{} and {others} more {files}", request.row.summary);
        request.row.summary_is_cut = true;
    }
}

pub(crate) fn after(request: &Request, seconds: u32) -> Timestamp {
    request.row.created_at + chrono::Duration::seconds(seconds.into())
}

/// Attaches triage's reasons, riskiest first, and makes sure that the summary shows what the first is about.
pub(crate) fn explain(request: &mut Request, reasons: Vec<Reason>) {
    let riskiest = reasons.first().filter(|reason| reason.risk > sayso_model::Risk::Low).and_then(|reason| reason.span);
    if let (Subject::Command { command, .. }, Some(span)) = (&request.body.subject, riskiest) {
        if request.row.summary_is_cut && span.start > 0 && span.end as usize >= LONGEST_SUMMARY {
            let rest: String = command.chars().skip(span.start as usize).take(LONGEST_SUMMARY).collect();
            request.row.summary = summarise(&format!("… {rest}"));
        } else {
            request.row.summary_focus = span.start;
        }
    }
    request.body.reasons = reasons;
}
