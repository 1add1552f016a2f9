use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Machine, Timestamp, keyword::keywords};

keywords!(SessionStatus { Working = "working", Waiting = "waiting", Idle = "idle", Ended = "ended" });

/// One running conversation of one agent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Session {
    /// Unique across agents. Actions take this, or `session_id`, or a unique prefix of that.
    pub key: String,
    /// The agent's own id.
    pub session_id: String,
    pub agent: String,
    pub agent_name: String,
    /// The first prompt, until someone gives it a title.
    pub title: Option<String>,
    pub status: SessionStatus,
    pub cwd: Option<String>,
    pub project: Option<String>,
    pub branch: Option<String>,
    /// The agent's permission mode, in the agent's own spelling.
    pub mode: Option<String>,
    /// Nobody sits at a terminal, as under `claude -p`.
    pub unattended: bool,
    pub sample: bool,
    /// The agent's last words, once it has finished a turn.
    pub last_message: Option<String>,
    /// Set while the session is under "Your turn".
    pub turn_ended_at: Option<Timestamp>,
    pub started_at: Timestamp,
    pub last_seen_at: Timestamp,
    pub transcript_path: Option<String>,
    pub process: Option<ProcessId>,
    /// The allowlisted part of the agent's environment, which locates its terminal.
    pub environment: BTreeMap<String, String>,
    /// Set if it belongs to a linked inbox.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub machine: Option<Machine>,
}

/// A pid is reused; together with the start time it names one process.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct ProcessId {
    pub pid: u32,
    #[ts(type = "number")]
    pub started: u64,
}

/// How a message or a stop reached a session.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Steered {
    pub route: Route,
    /// What the person should expect from this route.
    pub note: String,
    /// The agent does not take the message as its user's own words, or does not stop at once.
    pub weak: bool,
}

impl Steered {
    pub fn by(route: Route, note: &str) -> Self {
        Self { route, note: note.to_owned(), weak: false }
    }

    pub fn weakly(route: Route, note: &str) -> Self {
        Self { weak: true, ..Self::by(route, note) }
    }
}

/// The last of what a session printed or said.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Logs {
    pub text: String,
    /// Where it comes from, as a phrase.
    pub source: String,
}

keywords!(Route {
    /// As the answer to a request that was open.
    Request = "request",
    Terminal = "terminal",
    Hook = "hook",
    /// Through the agent's own interface.
    Agent = "agent",
});

pub const SAMPLE_SESSION_PREFIX: &str = "sayso-sample-";

pub fn session_key(agent: &str, session_id: &str) -> String {
    format!("{agent}:{session_id}")
}

impl Session {
    /// Names the session in a sentence.
    pub fn label(&self) -> String {
        let name = self.title.as_ref().map_or_else(|| self.agent_name.clone(), |title| format!("“{title}”"));
        self.project.as_ref().map_or_else(|| name.clone(), |project| format!("{name} in {project}"))
    }
}
