//! The tool calls of each session's current step.
//!
//! No hook names a call. `BeforeTool` has its input, the notice of a prompt has what the dialog shows, and only the
//! transcript has its id. They are joined here.

use std::{collections::HashMap, sync::Mutex};

use sayso_inbox::agent::ToolCall;
use sayso_model::{Timestamp, lock};
use serde_json::Value;
use tokio::sync::Notify;

use super::{look::Look, records::RecordedCall, tools};
use crate::tool_input;

const MOST_REMEMBERED: usize = 500;

#[derive(Default)]
pub(super) struct Calls {
    by_session: Mutex<HashMap<String, Vec<Started>>>,
    /// Fires when a dialog has gone, which may bring up one whose answer is waiting.
    pub moved_on: Notify,
}

pub(super) struct Started {
    /// It has an id once it has asked.
    pub call: ToolCall,
    /// The server and its own name for the tool.
    pub mcp: Option<(String, String)>,
    at: Timestamp,
    /// What its dialog looks like, for as long as that may be on screen.
    dialog: Option<Look>,
    has_run: bool,
}

pub(super) struct Claim {
    pub call: ToolCall,
    /// The id is the transcript's. A subagent's calls are not in it.
    pub is_recorded: bool,
}

impl Calls {
    pub fn start(&self, session: &str, call: &ToolCall, mcp_context: &Value) {
        let mcp = tool_input::text(mcp_context, "server_name").zip(tool_input::text(mcp_context, "tool_name"));
        self.with(session, |calls| {
            if calls.len() >= MOST_REMEMBERED {
                calls.remove(0);
            }
            calls.push(Started { call: call.clone(), mcp, at: sayso_model::now(), dialog: None, has_run: false });
        });
    }

    /// The call that a prompt is about, among those that `fit` it. Nothing if there is no telling.
    pub fn claim(&self, session: &str, recorded: &[RecordedCall], fits: impl Fn(&Started) -> bool) -> Option<Claim> {
        self.with(session, |calls| {
            let is_free = |index: &usize| calls[*index].call.id.is_none() && !calls[*index].has_run;
            let fitting: Vec<usize> = (0..calls.len()).filter(is_free).filter(|index| fits(&calls[*index])).collect();
            let first = &calls[*fitting.first()?].call;
            let is_taken = |id: &str| calls.iter().any(|started| started.call.id.as_deref() == Some(id));
            let untaken: Vec<&RecordedCall> = recorded.iter().filter(|record| !is_taken(&record.id)).collect();
            let record_of = |index: usize| Some((index, find_record(&untaken, &calls[index].call)?.id.clone()));

            // Calls of one tool all ask or all do not, so each of their prompts may take any one of them.
            let all = |holds: &dyn Fn(&ToolCall) -> bool| fitting.iter().all(|index| holds(&calls[*index].call));
            if !all(&|call| call.tool == first.tool) {
                return None;
            }
            let (index, id, is_recorded) = match fitting.iter().copied().find_map(record_of) {
                Some((index, id)) => (index, id, true),
                None if all(&|call| call.input == first.input) => (fitting[0], uuid::Uuid::new_v4().to_string(), false),
                None => return None,
            };
            calls[index].call.id = Some(id);
            Some(Claim { call: calls[index].call.clone(), is_recorded })
        })
    }

    pub fn set_dialog(&self, session: &str, id: &str, dialog: Option<Look>) {
        self.with(session, |calls| {
            if let Some(started) = calls.iter_mut().find(|started| started.call.id.as_deref() == Some(id)) {
                started.dialog = dialog;
            }
        });
    }

    /// The dialogs that may be on screen or queued, by call id.
    pub fn dialogs(&self, session: &str) -> Vec<(String, Look)> {
        self.with(session, |calls| {
            calls.iter().filter_map(|started| started.call.id.clone().zip(started.dialog.clone())).collect()
        })
    }

    /// The id under which this call asked, if it did and has no twin.
    pub fn end(&self, session: &str, ended: &ToolCall, recorded: impl FnOnce() -> Vec<RecordedCall>) -> Option<String> {
        let remembered = self.with(session, |calls| {
            let mut alike: Vec<_> = calls.iter_mut().filter(|started| started.call.tool == ended.tool).collect();
            alike.retain(|started| !started.has_run);
            if alike.len() > 1 || !tools::is_input_rewritten(&ended.tool) {
                alike.retain(|started| started.call.input == ended.input);
            }
            match &mut alike[..] {
                [] => None,
                [only] => {
                    (only.has_run, only.dialog) = (true, None);
                    Some(only.call.id.clone())
                }
                _ => Some(None),
            }
        });
        self.moved_on.notify_waiters();
        // Sayso was restarted since the call began.
        remembered.unwrap_or_else(|| {
            let mut alike = recorded().into_iter().filter(|call| call.name == ended.tool && call.args == ended.input);
            alike.next().filter(|_| alike.next().is_none()).map(|call| call.id)
        })
    }

    /// A call that was denied reports no end.
    pub fn forget_before(&self, session: &str, time: Timestamp) {
        self.with(session, |calls| calls.retain(|started| started.at >= time));
        self.moved_on.notify_waiters();
    }

    fn with<T>(&self, session: &str, change: impl FnOnce(&mut Vec<Started>) -> T) -> T {
        let mut all = lock(&self.by_session);
        let mut calls = all.remove(session).unwrap_or_default();
        let outcome = change(&mut calls);
        if !calls.is_empty() {
            all.insert(session.to_owned(), calls);
        }
        outcome
    }
}

fn find_record<'a>(records: &[&'a RecordedCall], call: &ToolCall) -> Option<&'a RecordedCall> {
    let named: Vec<&RecordedCall> = records.iter().copied().filter(|record| record.name == call.tool).collect();
    match named[..] {
        [only] if tools::is_input_rewritten(&call.tool) => Some(only),
        _ => named.into_iter().find(|record| record.args == call.input),
    }
}
