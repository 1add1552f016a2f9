//! What the core needs from an agent's adapter, and the events in which adapters speak.

use std::{collections::BTreeMap, path::Path};

use async_trait::async_trait;
use sayso_model::{
    Choice, HookOutput, Preview, ProcessId, Report, Request, Response, Result, Session, Subject, Timestamp,
    TranscriptPage,
};
use serde_json::Value;

pub use crate::sessions::observer::Observer;

/// The variant of `reject` that also ends the agent's turn.
pub const STOP_VARIANT: &str = "stop";

#[async_trait]
pub trait Agent: Send + Sync {
    fn id(&self) -> &'static str;
    fn name(&self) -> &'static str;

    fn interpret(&self, report: &Report) -> Result<AgentEvent>;

    /// What a call would change on disk. It may block.
    fn preview(&self, call: &ToolCall, cwd: &Path) -> Option<Preview>;

    /// What the hook prints to give the agent this response. `None` leaves the request to the agent's own prompt.
    fn reply(&self, request: &Request, response: &Response) -> Option<HookOutput>;

    /// The mode that the agent should report once it has this response.
    fn promised_mode(&self, response: &Response) -> Option<&'static str>;

    /// What the hook prints to end the turn, if it can at this point.
    fn halt(&self, at: &Happening) -> Option<HookOutput>;

    /// It may block.
    fn transcript(&self, session: &Session, before: Option<u64>, limit: usize) -> Result<TranscriptPage>;

    /// Follows what no hook reports, for as long as the session lives.
    async fn watch(&self, session: Session, observer: Observer);

    /// Interrupts the running turn through the session's terminal, or says why it cannot.
    async fn interrupt(&self, session: &Session) -> Result<()>;

    /// Types a prompt into the session's terminal, or says why it cannot.
    async fn type_prompt(&self, session: &Session, text: &str) -> Result<()>;

    /// How many messages in a row a hook can carry before the agent wants to hear from its user.
    fn most_hook_messages(&self) -> u32;
}

pub struct AgentEvent {
    pub session: SessionFacts,
    pub subagent: Option<Subagent>,
    pub happening: Happening,
}

/// What an event says about its session. `None` leaves what was known before.
#[derive(Default)]
pub struct SessionFacts {
    pub session_id: String,
    pub cwd: Option<String>,
    /// The folder in which the agent was started.
    pub started_in: Option<String>,
    pub transcript_path: Option<String>,
    pub mode: Option<String>,
    pub unattended: bool,
    pub process: Option<ProcessId>,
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
    SubagentEnded,
    /// A hook stays behind to carry a follow-up.
    AwaitsMessage,
    Ended,
    Other,
}

pub struct Ask {
    pub call: ToolCall,
    pub subject: Subject,
    pub words: Option<String>,
    pub choices: Vec<Choice>,
    /// The person's own rule in the agent raised this, so nothing but the person may allow it.
    pub raised_by_own_rule: bool,
    /// The terminal shows no prompt until the hook exits.
    pub hides_prompt: bool,
}

/// What [`Agent::watch`] can see.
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
