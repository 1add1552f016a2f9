//! CAM (code-agent-monitor), which runs agents in tmux and posts a webhook when one needs a person.
//!
//! In: `server` → `event` → `intake` → `cards` or `news`. Back: `answering`, once `sought` finds the request on the pane.

mod answering;
mod cam_serve;
mod cards;
mod commands;
mod connections;
mod dialog;
mod envelope;
mod event;
mod files;
mod frame;
mod gateway;
mod install;
mod intake;
mod keys;
mod line;
mod news;
mod options;
mod output;
mod passage;
mod question;
mod route;
mod screen;
mod secrets;
mod server;
mod sought;
mod steering;
mod stored;
mod team;

use std::{path::Path, sync::Arc};

use async_trait::async_trait;
use sayso_inbox::agent::{Agent, AgentEvent, Gateway, Happening, Reporter, SessionFacts, ToolCall};
use sayso_model::{
    AbilityKind, Error, Logs, Preview, Report, Request, Response, Result, Session, Steered, Support, TranscriptContent,
    TranscriptEntry, TranscriptPage,
};

use self::{
    keys::Reply,
    route::{HISTORY_LINES, Route},
};
use crate::Supported;

/// Among a session's variables: which agent CAM runs there. CAM forgets that when the agent exits.
const AGENT_TYPE: &str = "CAM_AGENT_TYPE";

pub const SUPPORTED: Supported = Supported {
    id: "cam",
    name: "CAM",
    environment: &[],
    has_hooks: false,
    offers_mcp: false,
    next_step: "Restart CAM's watcher, which reads its configuration only once. CAM does not retry, so what it posts \
                while Sayso is closed is lost.",
    abilities: &[
        (AbilityKind::Permissions, Support::Yes, "By keystroke, if its pane still shows the request."),
        (AbilityKind::Questions, Support::Yes, "By keystroke, if its pane still shows the question."),
        (AbilityKind::Plans, Support::Limited, "A plan is shown, and its menu arrives as a question."),
        (AbilityKind::DenyNote, Support::No, "A denial is one key."),
        (AbilityKind::PromptStays, Support::Yes, ""),
        (AbilityKind::FollowUp, Support::Limited, "Only at an empty prompt. A team member gets it in its inbox."),
        (AbilityKind::Stop, Support::Limited, "Only while its pane says that Esc stops it."),
        (AbilityKind::Transcript, Support::Limited, "The last 200 lines of its pane."),
        (AbilityKind::Jump, Support::Yes, ""),
        (AbilityKind::Resume, Support::Limited, "The folder's latest conversation, outside CAM."),
    ],
    adapter: || Arc::new(Cam::default()),
    installer: || Box::new(install::CamInstaller),
};

#[derive(Default)]
struct Cam {
    gateway: gateway::CamGateway,
}

impl Cam {
    /// CAM reports neither the start of a turn nor its interruption.
    async fn note(&self, session: &Session, happening: Happening) -> Result<()> {
        let facts = SessionFacts { session_id: session.session_id.clone(), ..SessionFacts::default() };
        self.gateway.intake().await?.report(facts, happening).await
    }
}

#[async_trait]
impl Agent for Cam {
    fn id(&self) -> &'static str {
        SUPPORTED.id
    }

    fn name(&self) -> &'static str {
        SUPPORTED.name
    }

    fn interpret(&self, _report: &Report) -> Result<AgentEvent> {
        Err(Error::invalid("CAM has no hook. It posts to the port that `sayso connect cam` opens"))
    }

    async fn listen(&self, reporter: Reporter) {
        self.gateway.run(reporter).await;
    }

    async fn check(&self) -> Option<Result<String>> {
        self.gateway.probe().await.transpose()
    }

    fn gateway(&self) -> Option<&dyn Gateway> {
        Some(&self.gateway)
    }

    fn preview(&self, call: &ToolCall, cwd: &Path) -> Option<Preview> {
        crate::claude_code::tools::preview(&call.tool, &call.input, cwd)
    }

    async fn deliver(&self, session: &Session, request: &Request, response: &Response) -> Result<()> {
        let reply = Reply::of(request, response)?;
        if answering::is_secret(request, &reply) {
            self.gateway.intake().await?.secrets.remember(reply.text());
        }
        answering::deliver(&session.session_id, request, &reply).await
    }

    fn transcript(&self, session: &Session, _before: Option<u64>, _limit: usize) -> Result<TranscriptPage> {
        let logs = tokio::runtime::Handle::current().block_on(self.logs(session));
        let entry = |logs: Logs| {
            // Indented, it is a block of code in Markdown that nothing in it can close.
            let text = logs.text.lines().map(|line| format!("    {line}\n")).collect();
            TranscriptEntry { id: "terminal".to_owned(), at: None, content: TranscriptContent::Agent { text } }
        };
        Ok(TranscriptPage { entries: logs.map(entry).into_iter().collect(), earlier: None })
    }

    async fn logs(&self, session: &Session) -> Option<Logs> {
        let intake = self.gateway.intake().await.ok()?;
        if let Ok(Route::Pane(pane)) = steering::route(session).await
            && let Ok(text) = pane.text_with_history(HISTORY_LINES).await
        {
            let text = intake.secrets.masked(&output::last_lines(&text, HISTORY_LINES));
            return Some(Logs { text, source: "Its tmux pane".to_owned() });
        }
        let text = stored::output(intake.reporter.store(), &session.session_id).await.ok()??;
        Some(Logs { text, source: "The last that CAM saw of its terminal".to_owned() })
    }

    /// CAM does not pass on the agent's own id for the conversation. It starts Claude Code unless told otherwise.
    fn resume_command(&self, session: &Session) -> Option<Vec<String>> {
        let kind = session.environment.get(AGENT_TYPE).map_or("claude".to_owned(), |kind| kind.to_lowercase());
        let command = match kind.replace(['-', '_'], "").as_str() {
            "claude" | "claudecode" => "claude --continue",
            "codex" => "codex resume --last",
            "opencode" => "opencode --continue",
            "gemini" | "geminicli" => "gemini --resume latest",
            _ => return None,
        };
        Some(command.split(' ').map(str::to_owned).collect())
    }

    fn reports_its_exit(&self) -> bool {
        true
    }

    async fn interrupt(&self, session: &Session) -> Result<Steered> {
        let steered = steering::interrupt(session).await?;
        self.note(session, Happening::Interrupted).await.map(|()| steered)
    }

    async fn send(&self, session: &Session, text: &str) -> Result<Steered> {
        let steered = steering::send(session, text).await?;
        self.note(session, Happening::Prompted(None)).await.map(|()| steered)
    }
}
