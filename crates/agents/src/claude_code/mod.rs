//! Claude Code, reached through its hooks.

mod choices;
mod edit_preview;
mod events;
mod hook_entries;
pub mod install;
mod mcp_entry;
mod replies;
pub mod sample;
mod status_file;
mod terminal;
pub mod tools;
pub mod transcript;

use std::{path::Path, sync::Arc};

use async_trait::async_trait;
use sayso_inbox::agent::{Agent, AgentEvent, Happening, Observation, Observer, ToolCall};
use sayso_model::{HookOutput, Preview, Report, Request, Response, Result, Session, TranscriptPage};

use crate::{Supported, file_watch::FileWatch};

pub const SUPPORTED: Supported = Supported {
    id: "claude-code",
    environment: &[
        "CLAUDE_PID",
        "CLAUDE_PROJECT_DIR",
        "CLAUDE_CODE_ENTRYPOINT",
        "CLAUDE_CODE_SESSION_ATTENDED",
        "TERM_PROGRAM",
        "TMUX",
        "TMUX_PANE",
    ],
    adapter: || Arc::new(ClaudeCode::default()),
    installer: || Box::new(install::ClaudeCodeInstaller::from_environment()),
};

#[derive(Default)]
struct ClaudeCode {
    status_files: FileWatch,
}

#[async_trait]
impl Agent for ClaudeCode {
    fn id(&self) -> &'static str {
        SUPPORTED.id
    }

    fn name(&self) -> &'static str {
        "Claude Code"
    }

    fn interpret(&self, report: &Report) -> Result<AgentEvent> {
        events::interpret(report)
    }

    fn preview(&self, call: &ToolCall, cwd: &Path) -> Option<Preview> {
        tools::preview(&call.tool, &call.input, cwd)
    }

    fn reply(&self, request: &Request, response: &Response) -> Option<HookOutput> {
        replies::reply(&request.body.subject, &request.body.input, response)
    }

    fn promised_mode(&self, response: &Response) -> Option<&'static str> {
        replies::mode_for(response)
    }

    fn halt(&self, at: &Happening) -> Option<HookOutput> {
        replies::halt(at)
    }

    fn transcript(&self, session: &Session, before: Option<u64>, limit: usize) -> Result<TranscriptPage> {
        match &session.transcript_path {
            Some(path) => transcript::read(Path::new(path), before, limit),
            None => Ok(TranscriptPage::default()),
        }
    }

    async fn watch(&self, session: Session, observer: Observer) {
        let exit = async {
            if let Some(process) = session.process {
                let was_seen_alive = sayso_ipc::process::is_alive(process);
                sayso_ipc::process::exited(process).await;
                observer.saw(Observation::ProcessExited { process, was_seen_alive }).await;
            }
        };
        tokio::join!(exit, status_file::follow(&self.status_files, &session, &observer));
    }

    async fn interrupt(&self, session: &Session) -> Result<()> {
        terminal::interrupt(session).await
    }

    async fn type_prompt(&self, session: &Session, text: &str) -> Result<()> {
        terminal::type_prompt(session, text).await
    }

    fn most_hook_messages(&self) -> u32 {
        8
    }
}
