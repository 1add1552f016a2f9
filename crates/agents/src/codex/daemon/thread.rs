//! One of the daemon's conversations, and what its items and turns mean to the inbox.

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
};

use sayso_inbox::agent::{AgentEvent, Happening, News, SessionFacts, Subagent, ToolCall};
use sayso_model::{NoticeKind, ProcessId};
use serde_json::Value;

use crate::{
    codex::{processes, tools, transcript::text_of},
    tool_input::{list, text},
};

pub struct Thread {
    id: String,
    /// Its own id, or for a subagent that of the conversation at the root.
    pub session_id: String,
    pub cwd: String,
    /// The first prompt. A thread without one is not a session yet.
    pub title: Option<String>,
    transcript_path: Option<String>,
    role: Option<String>,
    is_unattended: bool,
    is_from_a_terminal: bool,
    environment: BTreeMap<String, String>,
    pub is_subscribed: bool,
    /// A turn has begun whose end has not been reported.
    pub owes_turn_end: bool,
    pub has_running_turn: bool,
    /// Edits and MCP calls by id, whose requests leave out what the item says.
    pub running: HashMap<String, Value>,
    last_words: Option<String>,
    last_ended_turn: Option<String>,
}

impl Thread {
    /// `None` for Codex's own housekeeping, such as naming a conversation or reviewing a request.
    pub fn of(thread: &Value) -> Option<Self> {
        let helper = &thread["source"]["subAgent"];
        let is_subagent = helper["thread_spawn"].is_object();
        if thread["ephemeral"] == true || (!helper.is_null() && !is_subagent) {
            return None;
        }
        let id = text(thread, "id")?;
        Some(Self {
            session_id: if is_subagent { text(thread, "sessionId")? } else { id.clone() },
            id,
            cwd: text(thread, "cwd")?,
            title: text(thread, "name").or(text(thread, "preview")),
            transcript_path: text(thread, "path"),
            role: text(thread, "agentRole"),
            is_unattended: thread["source"] == "exec",
            is_from_a_terminal: thread["originator"] == "codex-tui",
            environment: BTreeMap::new(),
            is_subscribed: false,
            owes_turn_end: false,
            has_running_turn: false,
            running: HashMap::new(),
            last_words: None,
            last_ended_turn: None,
        })
    }

    pub fn is_subagent(&self) -> bool {
        self.id != self.session_id
    }

    pub fn locate_terminal(&mut self, is_the_only_candidate: bool) {
        let can_tell = is_the_only_candidate && self.is_from_a_terminal && !self.is_subagent();
        let found = can_tell.then(|| processes::only_terminal_in(Path::new(&self.cwd))).flatten();
        self.environment = found.unwrap_or_else(processes::unknown_terminal);
    }

    pub fn event(&self, process: ProcessId, happening: Happening) -> AgentEvent {
        let mut session = SessionFacts {
            session_id: self.session_id.clone(),
            cwd: Some(self.cwd.clone()),
            started_in: Some(self.cwd.clone()),
            process: Some(process),
            ..SessionFacts::default()
        };
        if self.is_subagent() {
            let kind = self.role.clone().unwrap_or_else(|| "subagent".to_owned());
            return AgentEvent { session, subagent: Some(Subagent { id: self.id.clone(), kind }), happening };
        }
        session.title.clone_from(&self.title);
        session.transcript_path.clone_from(&self.transcript_path);
        session.environment.clone_from(&self.environment);
        session.unattended = self.is_unattended;
        AgentEvent { session, subagent: None, happening }
    }

    pub fn item_started(&mut self, item: &Value) {
        if let (Some("fileChange" | "mcpToolCall"), Some(id)) = (item["type"].as_str(), text(item, "id")) {
            self.running.insert(id, item.clone());
        }
    }

    pub fn item_completed(&mut self, item: &Value) -> Option<Happening> {
        let (id, kind) = (text(item, "id")?, item["type"].as_str()?);
        self.running.remove(&id);
        match kind {
            "userMessage" if !self.is_subagent() => Some(Happening::Prompted(Some(text_of(&item["content"])))),
            "agentMessage" | "plan" => {
                self.last_words = text(item, "text").or(self.last_words.take());
                tools::aside(item).map(Happening::Tells)
            }
            "commandExecution" | "fileChange" | "mcpToolCall" => {
                let call = ToolCall { id: Some(id), tool: kind.to_owned(), input: Value::Null };
                let exit = item["exitCode"].as_i64().map(|code| format!("It exited with code {code}"));
                let error = text(&item["error"], "message");
                // A denied MCP call counts as failed, and only its message says that it never ran.
                let was_denied = error.as_ref().is_some_and(|error| error.starts_with("user "));
                Some(match item["status"].as_str()? {
                    "completed" => Happening::CallEnded { call, error: None },
                    "failed" if !was_denied => {
                        Happening::CallEnded { call, error: error.or(exit).or(Some("The tool failed".to_owned())) }
                    }
                    _ => Happening::CallsOver(vec![call]),
                })
            }
            _ => None,
        }
    }

    /// Nothing for a turn whose end was reported before.
    pub fn turn_ended(&mut self, turn: &Value) -> Vec<Happening> {
        let id = text(turn, "id");
        if id.is_some() && id == self.last_ended_turn {
            return Vec::new();
        }
        (self.last_ended_turn, self.owes_turn_end, self.has_running_turn) = (id, false, false);
        self.running.clear();
        let is_speech = |item: &&Value| item["type"] == "agentMessage" || item["type"] == "plan";
        let listed = list(turn, "items").iter().rev().filter(is_speech).find_map(|item| text(item, "text"));
        let (message, error) = (self.last_words.take().or(listed), text(&turn["error"], "message"));
        match turn["status"].as_str() {
            _ if self.is_subagent() => vec![Happening::SubagentEnded],
            Some("interrupted") => vec![Happening::Interrupted],
            Some("failed") => {
                let (kind, title) = (NoticeKind::Crashed, "Its turn failed".to_owned());
                let news = News { kind, title, body: error, output: message, risk: None };
                vec![Happening::Interrupted, Happening::Tells(news)]
            }
            _ => vec![Happening::TurnEnded { message, work_continues: false }],
        }
    }
}
