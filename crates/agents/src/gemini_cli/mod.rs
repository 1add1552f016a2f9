//! Gemini CLI. Its hooks report every prompt and can approve none, so answers are typed into its tmux pane.
//!
//! Invariant: no hook ever waits, since the terminal shows no prompt while one runs.

mod answering;
mod asks;
mod calls;
mod choices;
pub mod dialog;
mod events;
pub mod install;
pub mod look;
mod own_rules;
mod progress;
mod questions;
mod records;
mod screen;
mod steering;
mod tools;
pub mod transcript;

use std::{path::Path, sync::Arc};

use async_trait::async_trait;
use sayso_inbox::agent::{Agent, AgentEvent, Happening, HookSteering, Observer};
use sayso_model::{
    AbilityKind, HookOutput, Report, Request, Response, Result, Route, Session, Steered, Support, TranscriptPage,
};
use serde_json::json;

use crate::{Supported, file_watch::FileWatch};

const IN_TMUX: &str = "Always shown. Answered from Sayso only where it runs in tmux.";

pub const SUPPORTED: Supported = Supported {
    id: "gemini-cli",
    name: "Gemini CLI",
    environment: &["GEMINI_PLANS_DIR"],
    has_hooks: true,
    offers_mcp: true,
    next_step: "Restart Gemini CLI, inside tmux if you want to answer from Sayso. In a folder that you have not \
                trusted it runs no hooks, so Sayso hears nothing from there.",
    abilities: &[
        (AbilityKind::Permissions, Support::Limited, IN_TMUX),
        (AbilityKind::Questions, Support::Limited, IN_TMUX),
        (AbilityKind::Plans, Support::Limited, IN_TMUX),
        (AbilityKind::DenyNote, Support::No, "Deny, then send a follow-up."),
        (AbilityKind::PromptStays, Support::Yes, ""),
        (AbilityKind::FollowUp, Support::Limited, "Only in tmux, between turns."),
        (AbilityKind::Stop, Support::Limited, "Outside tmux it stops at its next tool call."),
        (AbilityKind::Transcript, Support::Yes, ""),
        (AbilityKind::Jump, Support::Yes, ""),
        (AbilityKind::Resume, Support::Yes, ""),
    ],
    adapter: || Arc::new(GeminiCli::default()),
    installer: || Box::new(install::GeminiCliInstaller::from_environment()),
};

#[derive(Default)]
struct GeminiCli {
    calls: calls::Calls,
    transcripts: FileWatch,
}

#[async_trait]
impl Agent for GeminiCli {
    fn id(&self) -> &'static str {
        SUPPORTED.id
    }

    fn name(&self) -> &'static str {
        SUPPORTED.name
    }

    fn interpret(&self, report: &Report) -> Result<AgentEvent> {
        events::interpret(report, &self.calls)
    }

    async fn deliver(&self, session: &Session, request: &Request, response: &Response) -> Result<()> {
        answering::deliver(&self.calls, session, request, response).await
    }

    fn halt(&self, at: &Happening) -> Option<HookOutput> {
        let stop = || json!({ "continue": false, "stopReason": "Stopped from Sayso." }).to_string();
        matches!(at, Happening::CallStarted(_)).then(|| HookOutput::Reply(stop()))
    }

    fn hook_steering(&self, _session: &Session) -> HookSteering {
        HookSteering { halts: true, ..HookSteering::default() }
    }

    fn transcript(&self, session: &Session, before: Option<u64>, limit: usize) -> Result<TranscriptPage> {
        match &session.transcript_path {
            Some(path) => transcript::read(Path::new(path), session.cwd.as_deref(), before, limit),
            None => Ok(TranscriptPage::default()),
        }
    }

    fn resume_command(&self, session: &Session) -> Option<Vec<String>> {
        Some(["gemini", "--resume", &session.session_id].map(str::to_owned).into())
    }

    async fn watch(&self, session: Session, observer: Observer) {
        progress::follow(&self.transcripts, &self.calls, &session, &observer).await;
    }

    async fn interrupt(&self, session: &Session) -> Result<Steered> {
        steering::interrupt(session).await.map(|()| Steered::by(Route::Terminal, "Interrupted in its terminal."))
    }

    async fn send(&self, session: &Session, text: &str) -> Result<Steered> {
        steering::type_prompt(session, text).await?;
        Ok(Steered::by(Route::Terminal, "Typed into its terminal, as your own prompt."))
    }
}
