//! What the plugin reports. Unknown fields and events are tolerated, since the installed plugin may be another version.

use std::path::Path;

use sayso_inbox::agent::{AgentEvent, Ask, Happening, News, Resolution, SessionFacts, Subagent, ToolCall};
use sayso_model::{CancelReason, Error, NoticeKind, Report, Result, Subject, text};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{choices, permissions::Permission, tools};
use crate::reported;

const LONGEST_ERROR: usize = 2_000;

#[derive(Deserialize)]
struct Event {
    session: Session,
    #[serde(default)]
    unattended: bool,
    subagent: Option<Child>,
    happening: Said,
}

#[derive(Deserialize)]
struct Session {
    id: String,
    directory: String,
    title: Option<String>,
    /// Such as `build` or `plan`, which is OpenCode's nearest thing to a mode.
    agent: Option<String>,
    database: Option<String>,
}

#[derive(Deserialize)]
struct Child {
    id: String,
    agent: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Said {
    TurnBegan,
    AwaitsOrders,
    Permission(Box<Permission>),
    Question {
        call_id: String,
        questions: Value,
    },
    WaitsInTerminal,
    Resolved {
        call_id: String,
        fate: Fate,
    },
    CallEnded {
        call_id: String,
        error: Option<String>,
    },
    TurnEnded {
        message: Option<String>,
    },
    Interrupted,
    Error {
        message: String,
    },
    Ended,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Fate {
    Allowed,
    Rejected,
    /// Rejected along with one that was denied in Sayso.
    Swept,
    SweptInTerminal,
    Stopped,
}

pub(super) fn interpret(report: &Report) -> Result<AgentEvent> {
    let Event { session, unattended, subagent, happening } =
        reported::event(report, |event: &Event| &event.session.id)?;
    // A command is rated in the folder in which it would run.
    let cwd = match &happening {
        Said::Permission(permission) => permission.workdir().map(|folder| Path::new(&session.directory).join(folder)),
        _ => None,
    };
    Ok(AgentEvent {
        happening: happening_of(happening)?,
        subagent: subagent.map(|Child { id, agent }| Subagent { id, kind: agent.unwrap_or("subagent".to_owned()) }),
        session: SessionFacts {
            session_id: session.id,
            title: session.title,
            cwd: Some(cwd.map_or_else(|| session.directory.clone(), |cwd| cwd.to_string_lossy().into_owned())),
            started_in: Some(session.directory),
            transcript_path: session.database,
            mode: session.agent,
            unattended,
            process: report.pid.and_then(sayso_ipc::process::identify),
            environment: report.environment.clone(),
        },
    })
}

fn happening_of(said: Said) -> Result<Happening> {
    Ok(match said {
        // The title comes with the session's facts.
        Said::TurnBegan => Happening::Prompted(Some(String::new())),
        Said::AwaitsOrders => Happening::AwaitsMessage,
        Said::Permission(permission) => Happening::Asks(Box::new(permission.into_ask())),
        Said::Question { call_id, questions } => {
            let input = json!({ "questions": questions });
            let subject @ Subject::Questions { .. } = tools::subject("question", &input) else {
                return Err(Error::invalid("The questions have an unexpected shape"));
            };
            let call = ToolCall { id: Some(call_id), tool: "question".to_owned(), input };
            Happening::Asks(Box::new(Ask::new(call, subject, choices::questions())))
        }
        Said::WaitsInTerminal => Happening::WaitsInTerminal,
        Said::Resolved { call_id, fate } => Happening::Resolved(resolution(call_id, &fate)),
        Said::CallEnded { call_id, error } => Happening::CallEnded {
            call: ToolCall { id: Some(call_id), tool: String::new(), input: Value::Null },
            error,
        },
        Said::TurnEnded { message } => Happening::TurnEnded { message, work_continues: false },
        Said::Interrupted => Happening::Interrupted,
        Said::Error { message } => Happening::Tells(News {
            kind: NoticeKind::Crashed,
            title: "Stopped with an error".to_owned(),
            body: Some(text::shorten(&message, LONGEST_ERROR)),
            output: None,
            risk: None,
        }),
        Said::Ended => Happening::Ended,
        Said::Other => Happening::Other,
    })
}

fn resolution(call_id: String, fate: &Fate) -> Resolution {
    use CancelReason::{AnsweredElsewhere, Withdrawn};
    let (reason, why) = match fate {
        Fate::Allowed => (AnsweredElsewhere, "It was accepted in the terminal."),
        Fate::Rejected => (AnsweredElsewhere, "It was rejected in the terminal."),
        Fate::SweptInTerminal => (AnsweredElsewhere, "OpenCode rejected it along with another, in the terminal."),
        Fate::Swept => (Withdrawn, "OpenCode rejected this along with the request that you denied."),
        Fate::Stopped => (Withdrawn, "The turn was stopped."),
    };
    let warning = matches!(fate, Fate::Swept).then_some("Another request was rejected too");
    Resolution { call_id: Some(call_id), reason, why: why.to_owned(), warning }
}
