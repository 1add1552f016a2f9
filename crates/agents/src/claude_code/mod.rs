//! Claude Code, reached through its hooks.

mod choices;
mod edit_preview;
mod events;
mod hook_entries;
pub mod install;
pub(crate) mod own_rules;
mod replies;
pub mod sample;
mod status_file;
mod terminal;
pub mod tools;
pub mod transcript;

use std::{path::Path, sync::Arc};

use async_trait::async_trait;
use sayso_inbox::agent::{Agent, AgentEvent, Happening, HookSteering, Observer, ToolCall};
use sayso_model::{
    AbilityKind, HookOutput, Preview, Report, Request, Response, Result, Route, Session, Steered, Support,
    TranscriptPage,
};

use crate::{Supported, file_watch::FileWatch};

pub const SUPPORTED: Supported = Supported {
    id: "claude-code",
    name: "Claude Code",
    environment: &["CLAUDE_PID", "CLAUDE_PROJECT_DIR", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ATTENDED"],
    has_hooks: true,
    offers_mcp: true,
    next_step: "Sayso sees only what the agent asks. A fresh Claude Code starts in auto mode, which asks little; \
                Shift+Tab there changes the mode.",
    abilities: &[
        (AbilityKind::Permissions, Support::Yes, ""),
        (AbilityKind::Questions, Support::Yes, ""),
        (AbilityKind::Plans, Support::Yes, ""),
        (AbilityKind::DenyNote, Support::Yes, ""),
        (AbilityKind::PromptStays, Support::Limited, "A subagent's prompt appears only once Sayso hands it back."),
        (
            AbilityKind::FollowUp,
            Support::Limited,
            "In tmux, Sayso types your message if the prompt is free. Otherwise it arrives as a notification, \
             which the agent does not take as your own words.",
        ),
        (AbilityKind::Stop, Support::Limited, "Outside tmux it stops at its next tool call."),
        (AbilityKind::Transcript, Support::Yes, ""),
        (AbilityKind::Jump, Support::Yes, ""),
        (AbilityKind::Resume, Support::Yes, ""),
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
        SUPPORTED.name
    }

    fn interpret(&self, report: &Report) -> Result<AgentEvent> {
        events::interpret(report)
    }

    fn is_guarded(&self, session: &Session) -> bool {
        matches!(session.mode.as_deref(), Some("default" | "plan" | "acceptEdits" | "dontAsk"))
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

    fn hook_steering(&self, _session: &Session) -> HookSteering {
        HookSteering { halts: true, most_messages: 8, as_own_words: false }
    }

    fn resume_command(&self, session: &Session) -> Option<Vec<String>> {
        (!session.sample).then(|| ["claude", "--resume", &session.session_id].map(str::to_owned).into())
    }

    async fn watch(&self, session: Session, observer: Observer) {
        status_file::follow(&self.status_files, &session, &observer).await;
    }

    async fn interrupt(&self, session: &Session) -> Result<Steered> {
        terminal::interrupt(session).await.map(|()| Steered::by(Route::Terminal, "Interrupted in its terminal."))
    }

    async fn send(&self, session: &Session, text: &str) -> Result<Steered> {
        terminal::type_prompt(session, text).await?;
        Ok(Steered::by(Route::Terminal, "Typed into its terminal, as your own prompt."))
    }
}
