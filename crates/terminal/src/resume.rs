//! Starts an ended session's agent again, in a terminal where the person can see it.

use std::{
    collections::HashMap,
    env,
    path::Path,
    sync::Mutex,
    time::{Duration, Instant},
};

use sayso_model::{Session, lock};

use crate::{Arrival, Attempt, Miss, System, emulators, jump::Search, program, tmux::Server};

/// A resumed session counts as ended until its agent reports. A second press in that time must not start a twin.
const TIME_TO_REPORT: Duration = Duration::from_secs(15);

#[derive(Default)]
pub struct Resumer {
    started: Mutex<HashMap<String, Instant>>,
}

impl Resumer {
    pub async fn start(&self, session: &Session, words: &[String]) -> Attempt<Arrival> {
        // Once it has been heard from, an earlier start no longer counts.
        let attempt = format!("{} {}", session.key, session.last_seen_at);
        {
            let mut started = lock(&self.started);
            started.retain(|_, at| at.elapsed() < TIME_TO_REPORT);
            if started.contains_key(&attempt) {
                return Err("It was resumed a moment ago.".to_owned());
            }
            started.insert(attempt.clone(), Instant::now());
        }
        open(session, words).await.inspect_err(|_| {
            lock(&self.started).remove(&attempt);
        })
    }
}

async fn open(session: &Session, words: &[String]) -> Attempt<Arrival> {
    let variables = &session.environment;
    let folder = Path::new(session.cwd.as_ref().ok_or("Its folder is not known.")?);
    if !folder.is_absolute() || !folder.is_dir() {
        return Err("Its folder no longer exists.".to_owned());
    }
    let folders = program::search_path(variables.get("PATH").map(String::as_str));
    let agent = program::find(Path::new(&words[0]), &folders).ok_or(format!("{} is not on the PATH.", words[0]))?;
    let mut words: Vec<String> = [agent.to_string_lossy().into_owned()].iter().chain(&words[1..]).cloned().collect();
    if words.len() == 1 && cfg!(unix) {
        // tmux and xterm give a single word to a shell.
        words.insert(0, "/usr/bin/env".to_owned());
    }
    let path = env::join_paths(&folders).unwrap_or_default().to_string_lossy().into_owned();

    if let Some(server) = Server::once_of(variables).await {
        let pid = server.open(variables, folder, &path, &words).await?;
        let shown = async { server.show_pane_of(pid, &Search::start(session.cwd.as_deref()).await?, 0).await };
        return Ok(shown.await.unwrap_or_else(|Miss { reason, attach_command }| Arrival {
            place: "a new tmux window".to_owned(),
            caveat: Some(attach_command.map_or(reason.clone(), |command| format!("{reason} Attach with: {command}"))),
        }));
    }
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    if System::THIS == System::Linux && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        return Err("There is no display on which to open a terminal.".to_owned());
    }
    let mut why = None;
    for (name, opening) in emulators::candidates(System::THIS, variables, folder, &words) {
        if program::find(&opening.program, &program::search_path(None)).is_none() {
            continue;
        }
        match opening.setting("PATH", &path).launch().await {
            Ok(()) => return Ok(Arrival { place: format!("a new window of {name}"), caveat: None }),
            Err(reason) => why = why.or(Some(reason)),
        }
    }
    Err(why.unwrap_or_else(|| "No terminal program was found.".to_owned()))
}
