//! The events in which adapters speak.

use std::collections::BTreeMap;

use sayso_model::{CancelReason, Choice, NoticeKind, Preview, ProcessId, Risk, Subject, Timestamp};
use serde_json::Value;

pub struct AgentEvent {
    pub session: SessionFacts,
    pub subagent: Option<Subagent>,
    pub happening: Happening,
}

/// What an event says about its session. `None` leaves what was known before.
#[derive(Debug, Clone, Default)]
pub struct SessionFacts {
    pub session_id: String,
    /// Used only while the session has none.
    pub title: Option<String>,
    pub cwd: Option<String>,
    /// The folder in which the agent was started.
    pub started_in: Option<String>,
    pub transcript_path: Option<String>,
    pub mode: Option<String>,
    pub unattended: bool,
    pub process: Option<ProcessId>,
    /// Empty leaves what was known before.
    pub environment: BTreeMap<String, String>,
}

pub struct Subagent {
    pub id: String,
    pub kind: String,
}

#[derive(Debug, Clone)]
pub struct ToolCall {
    pub id: Option<String>,
    pub tool: String,
    pub input: Value,
}

pub enum Happening {
    Started,
    /// `None` for a turn that a machine started.
    Prompted(Option<String>),
    CallStarted(ToolCall),
    Asks(Box<Ask>),
    /// The agent no longer waits for an answer. Requests that were decided here are left as they are.
    Resolved(Resolution),
    CallEnded {
        call: ToolCall,
        error: Option<String>,
    },
    /// These calls are over, whether they ran or were denied.
    CallsOver(Vec<ToolCall>),
    WaitsInTerminal,
    TurnEnded {
        message: Option<String>,
        work_continues: bool,
    },
    /// The person cut the turn short, so it is not put under "Your turn".
    Interrupted,
    SubagentEnded,
    /// A hook stays behind to carry a follow-up.
    AwaitsMessage,
    Tells(News),
    /// The session ends, and the person is told why.
    Failed(News),
    Ended,
    Other,
}

pub struct Ask {
    pub call: ToolCall,
    pub subject: Subject,
    /// The other files of an edit, or the commands that a question names. Each is rated, and the strictest verdict wins.
    pub also: Vec<Subject>,
    pub words: Option<String>,
    /// Without a plain `approve` among them, nothing settles it automatically.
    pub choices: Vec<Choice>,
    /// In place of [`super::Agent::preview`], where the event brings its own diff or context.
    pub preview: Option<Preview>,
    pub concerns: Vec<Concern>,
    /// The person's own rule in the agent raised this, so nothing but the person may allow it.
    pub raised_by_own_rule: bool,
    /// For an agent that does not say so in the call's input.
    pub leaves_sandbox: bool,
    /// The terminal shows no prompt until the hook exits.
    pub hides_prompt: bool,
    pub delivery: Delivery,
}

impl Ask {
    pub fn new(call: ToolCall, subject: Subject, choices: Vec<Choice>) -> Self {
        Self {
            call,
            subject,
            also: Vec::new(),
            words: None,
            choices,
            preview: None,
            concerns: Vec::new(),
            raised_by_own_rule: false,
            leaves_sandbox: false,
            hides_prompt: false,
            delivery: Delivery::Hook,
        }
    }
}

pub enum Delivery {
    /// The hook that reported it waits, and prints [`super::Agent::reply`].
    Hook,
    /// Nothing waits. The request stays open through restarts, and the core calls [`super::Agent::deliver`].
    Adapter {
        /// Stored with the request, as `reply_to`.
        address: Value,
        /// While a request of the session with this key is open, the same one again joins it.
        repeat_key: Option<String>,
    },
}

/// What an adapter knows against a call. It can raise triage's verdict, and never lower it.
pub struct Concern {
    pub rule: &'static str,
    pub text: String,
    /// Medium keeps the rules from approving it, and high keeps everything from it.
    pub risk: Risk,
    /// Only the person may allow it, whatever its risk.
    pub must_ask: bool,
}

impl Concern {
    pub fn always_asked(rule: &'static str, risk: Risk, text: &str) -> Self {
        Self { rule, text: text.to_owned(), risk, must_ask: true }
    }
}

pub struct Resolution {
    /// `None` for all of the session's open requests.
    pub call_id: Option<String>,
    pub reason: CancelReason,
    pub why: String,
    /// The title of a notice, where the person would not expect this.
    pub warning: Option<&'static str>,
}

/// The makings of a notice.
pub struct News {
    pub kind: NoticeKind,
    pub title: String,
    pub body: Option<String>,
    /// The last of what the agent printed.
    pub output: Option<String>,
    pub risk: Option<Risk>,
}

/// What [`super::Agent::watch`] can see.
#[derive(Clone, Copy)]
pub enum Observation {
    /// The terminal shows a dialog.
    Waiting,
    /// The terminal has shown no dialog since then.
    Working {
        since: Timestamp,
    },
    Idle {
        since: Timestamp,
    },
    /// One that was not seen alive may have ended in good order while Sayso was closed.
    ProcessExited {
        process: ProcessId,
        was_seen_alive: bool,
    },
}
