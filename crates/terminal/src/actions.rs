use std::sync::Arc;

use sayso_inbox::{Action, ActionSpec, Call};
use sayso_model::{Jump, Result, Resumption, Session, SessionStatus};
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use crate::{Arrival, Miss, Variables, elsewhere, jump::Search, program::shell_line, resume::Resumer};

/// Both act on this computer's screen.
pub fn actions() -> Vec<Action> {
    let resumer = Arc::new(Resumer::default());
    vec![
        ActionSpec::writes("session.jump", "Jump to a terminal")
            .about("Sessions", "Brings a session's terminal to the front, or says why it cannot.")
            .only_at_the_desk()
            .never_asks()
            .unrecorded()
            .run(jump),
        ActionSpec::writes("session.resume", "Resume a session")
            .about("Sessions", "Starts an ended session's agent again in a new terminal, or says why it cannot.")
            .only_at_the_desk()
            .never_asks()
            .summary(|input: &Named| format!("Resume the session {}", input.session_id))
            .run(move |call, input| resume(resumer.clone(), call, input)),
    ]
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Named {
    session_id: String,
}

async fn jump(call: Call, input: Named) -> Result<Jump> {
    let session = call.session(&input.session_id).await?;
    let resume_command = resume_words(&call, &session).and_then(|words| line_to_copy(&session, &words));
    if let Some(machine) = &session.machine {
        let over_ssh = |line: Option<String>| elsewhere::over_ssh(machine, &line?);
        return Ok(Jump {
            reason: Some(elsewhere::reason(machine)),
            attach_command: over_ssh(elsewhere::way_in(&session).filter(|_| session.status != SessionStatus::Ended)),
            resume_command: over_ssh(resume_command),
            folder: session.cwd,
            ..Jump::default()
        });
    }
    let is_shared = |process| call.agent(&session.agent).is_ok_and(|agent| agent.hosts_many_sessions(process));
    let outcome = match session.process {
        _ if session.sample => Err("A sample has no terminal.".into()),
        _ if has_ended(&session) => Err("The session has ended.".into()),
        None => Err(format!("{} did not say where this session runs.", session.agent_name).into()),
        Some(process) if is_shared(process) => match call.agent(&session.agent)?.client_of(&session) {
            // The session's variables are the daemon's, from whichever terminal started it.
            Some(client) => go_to(client.pid, &session, Variables::new()).await,
            None => Err("It runs in a daemon that several sessions share.".into()),
        },
        Some(process) => go_to(process.pid, &session, session.environment.clone()).await,
    };
    let common = Jump { folder: session.cwd, resume_command, ..Jump::default() };
    Ok(match outcome {
        Ok(arrival) => Jump { jumped: true, place: Some(arrival.place), reason: arrival.caveat, ..common },
        Err(Miss { reason, attach_command }) => Jump { reason: Some(reason), attach_command, ..common },
    })
}

async fn go_to(pid: u32, session: &Session, reported: Variables) -> Result<Arrival, Miss> {
    Search::start(session.cwd.as_deref()).await?.go_to(pid, reported, 0).await
}

async fn resume(resumer: Arc<Resumer>, call: Call, input: Named) -> Result<Resumption> {
    let session = call.session(&input.session_id).await?;
    if session.machine.is_some() {
        let Jump { reason, folder, resume_command, .. } = jump(call, input).await?;
        return Ok(Resumption { reason, folder, resume_command, ..Resumption::default() });
    }
    let words = resume_words(&call, &session).filter(|_| has_ended(&session));
    let outcome = match &words {
        Some(words) => resumer.start(&session, words).await,
        None if session.sample => Err("A sample cannot be resumed.".to_owned()),
        None if has_ended(&session) => Err(format!("{} has no command to resume this session.", session.agent_name)),
        None => Err("The session is still running. Jump to its terminal instead.".to_owned()),
    };
    let resume_command = words.and_then(|words| line_to_copy(&session, &words));
    let common = Resumption { folder: session.cwd, resume_command, ..Resumption::default() };
    Ok(match outcome {
        Ok(arrival) => Resumption { started: true, place: Some(arrival.place), reason: arrival.caveat, ..common },
        Err(reason) => Resumption { reason: Some(reason), ..common },
    })
}

/// Not every system tells the core of a process's exit.
fn has_ended(session: &Session) -> bool {
    session.status == SessionStatus::Ended
        || session.process.is_some_and(|process| !sayso_ipc::process::is_alive(process))
}

fn resume_words(call: &Call, session: &Session) -> Option<Vec<String>> {
    // The agent would read such an id as an option.
    if session.sample || session.session_id.starts_with('-') {
        return None;
    }
    call.agent(&session.agent).ok()?.resume_command(session).filter(|words| !words.is_empty())
}

fn line_to_copy(session: &Session, words: &[String]) -> Option<String> {
    let command = shell_line(words.iter().map(String::as_str))?;
    match session.cwd.as_deref().filter(|folder| std::path::Path::new(folder).is_absolute()) {
        Some(folder) => Some(format!("{} && {command}", shell_line(["cd", folder])?)),
        None => Some(command),
    }
}
