//! OpenCode, reached through a plugin that speaks the hook's protocol from inside its process.

mod choices;
mod edits;
mod events;
pub mod install;
mod permissions;
mod plugin_file;
mod tools;
pub mod transcript;

use std::{path::Path, sync::Arc};

use async_trait::async_trait;
use sayso_inbox::agent::{Agent, AgentEvent, Happening, HookSteering, ToolCall};
use sayso_model::{
    AbilityKind, Error, HookOutput, Preview, ProcessId, Report, Request, Response, Result, Session, Steered, Support,
    TranscriptPage,
};

use crate::Supported;

pub const SUPPORTED: Supported = Supported {
    id: "opencode",
    name: "OpenCode",
    environment: &[],
    has_hooks: true,
    offers_mcp: true,
    next_step: "Restart OpenCode, which loads plugins when it starts. Sayso sees only what the agent asks, and a fresh \
                OpenCode asks little: put \"permission\": {\"bash\": \"ask\", \"edit\": \"ask\"} in its opencode.json.",
    abilities: &[
        (AbilityKind::Permissions, Support::Yes, ""),
        (AbilityKind::Questions, Support::Yes, ""),
        (AbilityKind::Plans, Support::No, "OpenCode has no plan to approve. Its plan agent answers in the transcript."),
        (
            AbilityKind::DenyNote,
            Support::Limited,
            "Denying one request also rejects the session's other open ones, and then the turn ends.",
        ),
        (AbilityKind::PromptStays, Support::Yes, ""),
        (AbilityKind::FollowUp, Support::Yes, ""),
        (AbilityKind::Stop, Support::Yes, ""),
        (AbilityKind::Transcript, Support::Yes, ""),
        (AbilityKind::Jump, Support::Yes, ""),
        (AbilityKind::Resume, Support::Yes, ""),
    ],
    adapter: || Arc::new(OpenCode),
    installer: || Box::new(install::OpenCodeInstaller::from_environment()),
};

/// The subcommands under which one process serves any number of clients.
const SERVERS: [&str; 3] = ["serve", "web", "acp"];

struct OpenCode;

#[async_trait]
impl Agent for OpenCode {
    fn id(&self) -> &'static str {
        SUPPORTED.id
    }

    fn name(&self) -> &'static str {
        SUPPORTED.name
    }

    fn interpret(&self, report: &Report) -> Result<AgentEvent> {
        events::interpret(report)
    }

    fn preview(&self, call: &ToolCall, cwd: &Path) -> Option<Preview> {
        edits::from_input(call, cwd)
    }

    fn reply(&self, _request: &Request, response: &Response) -> Option<HookOutput> {
        choices::order(response)
    }

    fn halt(&self, at: &Happening) -> Option<HookOutput> {
        matches!(at, Happening::AwaitsMessage).then(choices::stop)
    }

    fn hook_steering(&self, _session: &Session) -> HookSteering {
        HookSteering { halts: false, most_messages: u32::MAX, as_own_words: true }
    }

    fn transcript(&self, session: &Session, before: Option<u64>, limit: usize) -> Result<TranscriptPage> {
        let Some(database) = &session.transcript_path else { return Ok(TranscriptPage::default()) };
        transcript::read(Path::new(database), &session.session_id, session.cwd.as_deref(), before, limit)
    }

    fn resume_command(&self, session: &Session) -> Option<Vec<String>> {
        Some(["opencode", "--session", &session.session_id].map(str::to_owned).into())
    }

    fn hosts_many_sessions(&self, process: ProcessId) -> bool {
        let words = sayso_ipc::process::command_line(process.pid);
        let [program, subcommand, ..] = &words[..] else { return false };
        let is_opencode =
            Path::new(program).file_name().is_some_and(|name| name.to_string_lossy().contains("opencode"));
        is_opencode && SERVERS.contains(&subcommand.as_str())
    }

    async fn interrupt(&self, _session: &Session) -> Result<Steered> {
        Err(Error::unavailable("Only Sayso's plugin can stop OpenCode, and it is not listening for this session"))
    }

    async fn send(&self, _session: &Session, _text: &str) -> Result<Steered> {
        Err(Error::unavailable("OpenCode takes messages only through Sayso's plugin"))
    }
}
