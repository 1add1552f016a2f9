//! What the core needs from an agent's adapter.
//!
//! Events come in by two ways: a hook's report, which [`Agent::interpret`] reads, or the adapter's own
//! [`Reporter`]. A response goes back by the [`Delivery`] that its request named.

mod events;
mod reporter;

use std::path::Path;

use async_trait::async_trait;
pub use events::*;
pub use reporter::Reporter;
use sayso_model::{
    Error, HookOutput, Logs, Preview, ProcessId, Report, Request, Response, Result, Session, Steered, TranscriptPage,
};

pub use crate::sessions::observer::Observer;

/// The variant of `reject` that also ends the agent's turn.
pub const STOP_VARIANT: &str = "stop";

#[async_trait]
pub trait Agent: Send + Sync {
    fn id(&self) -> &'static str;
    fn name(&self) -> &'static str;

    fn interpret(&self, report: &Report) -> Result<AgentEvent>;

    /// Runs for as long as the core does, for an agent that is reached otherwise than by hooks.
    async fn listen(&self, _reporter: Reporter) {}

    /// Tries the way in that [`Self::listen`] keeps open, and says what it found. `None` if there is none.
    async fn check(&self) -> Option<Result<String>> {
        None
    }

    /// For an agent whose configuration names a way in that only a running core can open.
    fn gateway(&self) -> Option<&dyn Gateway> {
        None
    }

    /// What a call would change on disk. It may block.
    fn preview(&self, _call: &ToolCall, _cwd: &Path) -> Option<Preview> {
        None
    }

    /// What the hook prints to give the agent this response. `None` leaves the request to the agent's own prompt.
    fn reply(&self, _request: &Request, _response: &Response) -> Option<HookOutput> {
        None
    }

    /// Gives the agent the response to a request of [`Delivery::Adapter`]. It is called at most once, and never
    /// for a hand-back. The code `already_decided` says that the terminal no longer shows the request.
    async fn deliver(&self, _session: &Session, _request: &Request, _response: &Response) -> Result<()> {
        Err(Error::unavailable("Only a waiting hook can carry an answer to this agent"))
    }

    /// The mode that the agent should report once it has this response.
    fn promised_mode(&self, _response: &Response) -> Option<&'static str> {
        None
    }

    /// What the hook prints to end the turn, if it can at this point. At [`Happening::AwaitsMessage`], it is what
    /// the hook that stays behind is given.
    fn halt(&self, _at: &Happening) -> Option<HookOutput> {
        None
    }

    /// How far hooks can steer this session, where [`Self::interrupt`] and [`Self::send`] cannot.
    fn hook_steering(&self, _session: &Session) -> HookSteering {
        HookSteering::default()
    }

    /// It may block.
    fn transcript(&self, session: &Session, before: Option<u64>, limit: usize) -> Result<TranscriptPage>;

    /// The session's latest output, where the agent has better than the end of its transcript.
    async fn logs(&self, _session: &Session) -> Option<Logs> {
        None
    }

    /// The program and arguments that take the conversation up again, when run in its folder.
    fn resume_command(&self, session: &Session) -> Option<Vec<String>>;

    /// Follows what no hook reports, for as long as the session lives. The core itself watches its process.
    async fn watch(&self, _session: Session, _observer: Observer) {}

    /// Whether it says itself how its process ended, so that an exit in mid-turn need not be a crash.
    fn reports_its_exit(&self) -> bool {
        false
    }

    /// Whether the session is known to be in a mode that asks a person before it runs a command.
    fn is_guarded(&self, _session: &Session) -> bool {
        false
    }

    /// Whether this process is a daemon that sessions share, so that a caller below it owns none of them.
    fn hosts_many_sessions(&self, _process: ProcessId) -> bool {
        false
    }

    /// For a session of such a daemon: the running process that shows it in a terminal, if that is known.
    fn client_of(&self, _session: &Session) -> Option<ProcessId> {
        None
    }

    /// Interrupts the running turn, or says why it cannot.
    async fn interrupt(&self, session: &Session) -> Result<Steered>;

    /// Gives the session a message as its user's own prompt, or says why it cannot.
    async fn send(&self, session: &Session, text: &str) -> Result<Steered>;
}

#[async_trait]
pub trait Gateway: Send + Sync {
    /// What [`Self::open`] would change.
    async fn preview(&self) -> Result<Preview>;

    /// Opens the way in and points the agent's configuration at it. It is safe to repeat.
    async fn open(&self) -> Result<()>;

    /// Closes it for good, once the configuration no longer names it.
    async fn close(&self) -> Result<()>;

    /// Why the agent cannot get through although it is configured to. It waits for the first try at listening.
    async fn problem(&self) -> Option<String>;
}

#[derive(Debug, Clone, Copy, Default)]
pub struct HookSteering {
    /// [`Agent::halt`] ends the turn at the next tool call.
    pub halts: bool,
    /// How many messages in a row a hook that stays behind can carry, before the agent wants to hear from its user.
    pub most_messages: u32,
    /// The agent takes such a message as its user's own words.
    pub as_own_words: bool,
}
