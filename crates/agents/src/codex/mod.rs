//! Codex, reached through its shared daemon, and through hooks where it runs without one.

mod choices;
mod daemon;
mod home;
mod hook_events;
mod hook_replies;
pub mod install;
mod mcp_entry;
mod patch;
mod processes;
mod rules;
mod terminal;
mod tools;
mod transcript;
mod trust;

use std::{path::Path, sync::Arc};

use async_trait::async_trait;
use sayso_inbox::agent::{Agent, AgentEvent, Reporter};
use sayso_model::{
    AbilityKind, HookOutput, ProcessId, Report, Request, Response, Result, Route, Session, Steered, Support,
    TranscriptPage,
};

use self::{daemon::Daemon, home::CodexHome};
use crate::Supported;

pub const SUPPORTED: Supported = Supported {
    id: "codex",
    name: "Codex",
    environment: &[],
    has_hooks: true,
    offers_mcp: true,
    next_step: "At its next start Codex says “Hooks need review”. Trust Sayso's hooks there: until you do, Sayso sees \
                a plain `codex`, but not `codex exec` or `codex --no-daemon`. What Codex reviews by itself stays out \
                of the inbox.",
    abilities: &[
        (AbilityKind::Permissions, Support::Yes, ""),
        (AbilityKind::Questions, Support::Yes, ""),
        (AbilityKind::Plans, Support::No, "A plan shows as its last message, and is approved in the terminal."),
        (AbilityKind::DenyNote, Support::Yes, ""),
        (
            AbilityKind::PromptStays,
            Support::Limited,
            "Without its daemon, the prompt appears only once Sayso hands the request back.",
        ),
        (
            AbilityKind::FollowUp,
            Support::Limited,
            "Your message arrives as your own words. With --no-daemon or on Windows, Codex gets it only in tmux.",
        ),
        (AbilityKind::Stop, Support::Limited, "With --no-daemon or on Windows, Codex can be stopped only in tmux."),
        (AbilityKind::Transcript, Support::Yes, ""),
        (
            AbilityKind::Jump,
            Support::Limited,
            "Its daemon names no terminal. Sayso finds it on Linux, if no other Codex is open in that folder.",
        ),
        (AbilityKind::Resume, Support::Yes, ""),
    ],
    adapter: || Arc::new(Codex { home: CodexHome::from_environment(), daemon: Daemon::default() }),
    installer: || Box::new(install::CodexInstaller::from_environment()),
};

struct Codex {
    home: Result<CodexHome>,
    daemon: Daemon,
}

#[async_trait]
impl Agent for Codex {
    fn id(&self) -> &'static str {
        SUPPORTED.id
    }

    fn name(&self) -> &'static str {
        SUPPORTED.name
    }

    fn interpret(&self, report: &Report) -> Result<AgentEvent> {
        hook_events::interpret(report, self.home.as_ref().ok(), self.daemon.process())
    }

    async fn listen(&self, reporter: Reporter) {
        if let Ok(home) = &self.home {
            self.daemon.attend(home, &reporter).await;
        }
    }

    async fn check(&self) -> Option<Result<String>> {
        Some(match &self.home {
            Ok(home) => self.daemon.check(home).await,
            Err(error) => Err(error.clone()),
        })
    }

    fn reply(&self, request: &Request, response: &Response) -> Option<HookOutput> {
        hook_replies::reply(&request.body.subject, response)
    }

    async fn deliver(&self, _session: &Session, request: &Request, response: &Response) -> Result<()> {
        self.daemon.deliver(request, response).await
    }

    fn transcript(&self, session: &Session, before: Option<u64>, limit: usize) -> Result<TranscriptPage> {
        match &session.transcript_path {
            Some(path) => transcript::read(Path::new(path), session.cwd.as_deref(), before, limit),
            None => Ok(TranscriptPage::default()),
        }
    }

    fn resume_command(&self, session: &Session) -> Option<Vec<String>> {
        Some(["codex", "resume", &session.session_id].map(str::to_owned).into())
    }

    fn hosts_many_sessions(&self, process: ProcessId) -> bool {
        processes::Role::of(process).is_some_and(processes::Role::is_server)
    }

    fn client_of(&self, session: &Session) -> Option<ProcessId> {
        processes::client_of(session)
    }

    async fn interrupt(&self, session: &Session) -> Result<Steered> {
        if self.is_served(session) {
            self.daemon.interrupt(&session.session_id).await?;
            return Ok(Steered::by(Route::Agent, "Its turn was interrupted."));
        }
        terminal::interrupt(session).await.map(|()| Steered::by(Route::Terminal, "Interrupted in its terminal."))
    }

    async fn send(&self, session: &Session, text: &str) -> Result<Steered> {
        if self.is_served(session) {
            return self.daemon.send(&session.session_id, text).await;
        }
        terminal::type_prompt(session, text).await?;
        Ok(Steered::by(Route::Terminal, "Typed into its terminal, as your own prompt."))
    }
}

impl Codex {
    fn is_served(&self, session: &Session) -> bool {
        session.process.is_none_or(|process| processes::Role::of(process) == Some(processes::Role::Daemon))
    }
}
