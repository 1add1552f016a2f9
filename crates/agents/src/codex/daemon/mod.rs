//! Sayso as a second client of the daemon that Codex's terminals share. Both are asked, and the first answer wins.

mod answers;
mod asks;
mod discovery;
mod follower;
mod rpc;
mod thread;

use std::{collections::HashSet, mem, sync::Arc, time::Duration};

use sayso_inbox::agent::Reporter;
use sayso_model::{Error, ErrorCode, ProcessId, Request, Response, Result, Route, Steered};
use serde_json::{Value, json};
use tokio::sync::{mpsc, watch};

use self::{
    answers::Address,
    discovery::Lookout,
    follower::Follower,
    rpc::{Client, Incoming},
};
use super::{home::CodexHome, install::is_connected, processes::Role};
use crate::tool_input;

/// A socket appears a moment before it accepts.
const JOIN_PAUSES: [Duration; 3] = [Duration::from_millis(50), Duration::from_millis(250), Duration::from_secs(1)];
/// Keeps a daemon that drops us at once from being rejoined in a tight loop.
const REJOIN_PAUSE: Duration = Duration::from_millis(500);
/// How long an answer or a message waits for a daemon that is being joined.
const JOIN_TIME: Duration = Duration::from_secs(10);

#[derive(Default)]
struct Link {
    client: Option<Arc<Client>>,
    /// The keys of the requests that the daemon waits on.
    waiting: HashSet<String>,
    /// The keys of the answers that are on their way. Repeated meanwhile, such a request needs no new card.
    answering: HashSet<String>,
    /// The daemon has repeated all that it asked before we joined.
    is_caught_up: bool,
}

#[derive(Default)]
pub(super) struct Daemon {
    link: watch::Sender<Link>,
}

impl Daemon {
    /// Stays joined for as long as Codex is connected and its daemon runs.
    pub async fn attend(&self, home: &CodexHome, reporter: &Reporter) {
        loop {
            // Whoever has not connected Codex is not woken by its daemon.
            let hooks = Lookout::for_hooks(home);
            if !is_connected(home).unwrap_or(false) {
                self.release_sessions(reporter).await;
                hooks.changed().await;
                continue;
            }
            drop(hooks);
            let lookout = Lookout::for_hooks_and_daemon(home);
            match join(home).await {
                Some((client, incoming)) => {
                    drop(lookout);
                    self.follow(home, reporter, Arc::new(client), incoming).await;
                    tokio::time::sleep(REJOIN_PAUSE).await;
                }
                None => lookout.changed().await,
            }
        }
    }

    async fn follow(
        &self,
        home: &CodexHome,
        reporter: &Reporter,
        client: Arc<Client>,
        incoming: mpsc::UnboundedReceiver<Incoming>,
    ) {
        self.link.send_modify(|link| link.client = Some(client.clone()));
        tokio::select! {
            () = Follower::new(&client, home, reporter, &self.link).run(incoming) => {}
            () = disconnected(home) => {}
        }
        self.link.send_modify(|link| *link = Link { answering: mem::take(&mut link.answering), ..Link::default() });
    }

    /// Once Codex is disconnected nothing more is heard of the daemon's sessions, though their process lives on.
    async fn release_sessions(&self, reporter: &Reporter) {
        let is_a_daemon = |process| Role::of(process) == Some(Role::Daemon);
        for session in reporter.live_sessions().await.unwrap_or_default() {
            if session.process.is_some_and(is_a_daemon) {
                follower::end(reporter, session).await;
            }
        }
    }

    pub fn process(&self) -> Option<ProcessId> {
        self.link.borrow().client.as_ref().map(|client| client.process)
    }

    pub async fn check(&self, home: &CodexHome) -> Result<String> {
        let joined = self.link.borrow().client.clone();
        let client = match joined {
            Some(client) => client,
            None if cfg!(not(unix)) => return Ok("On this system Sayso reaches Codex only through hooks.".to_owned()),
            None if !rpc::is_listening(&home.socket()).await => {
                return Ok("Its daemon is not running. Sayso joins it when Codex starts.".to_owned());
            }
            None => {
                Client::open(&home.socket()).await?;
                self.client().await?
            }
        };
        client.call("thread/loaded/list", json!({})).await?;
        Ok(format!("Sayso has joined its daemon, process {}.", client.process.pid))
    }

    pub async fn deliver(&self, request: &Request, response: &Response) -> Result<()> {
        let address: Address = serde_json::from_value(request.body.reply_to.clone().unwrap_or_default())
            .map_err(|_| Error::failed("The request does not say where its answer goes"))?;
        let key = request.body.repeat_key.as_deref().unwrap_or_default();
        self.link.send_modify(|link| _ = link.answering.insert(key.to_owned()));
        let client = self.client_once(|link| link.is_caught_up || link.waiting.contains(key)).await;
        self.link.send_modify(|link| _ = link.answering.remove(key));
        let client = client?;
        if !self.link.borrow().waiting.contains(key) {
            return Err(Error::new(ErrorCode::AlreadyDecided, "Codex was no longer waiting for it"));
        }
        answers::give(&client, &address, &request.body.input, response).await
    }

    pub async fn interrupt(&self, thread: &str) -> Result<()> {
        let client = self.client().await?;
        let turn = running_turn(&client, thread).await?.ok_or_else(|| Error::unavailable("No turn is running"))?;
        client.call("turn/interrupt", json!({ "threadId": thread, "turnId": turn })).await.map(drop)
    }

    pub async fn send(&self, thread: &str, text: &str) -> Result<Steered> {
        let client = self.client().await?;
        if let Some(turn) = running_turn(&client, thread).await? {
            steer(&client, thread, &turn, text).await?;
            return Ok(Steered::by(Route::Agent, "Delivered as your own words. Codex reads them at its next step."));
        }
        client.call("turn/start", json!({ "threadId": thread, "input": as_input(text) })).await?;
        Ok(Steered::by(Route::Agent, "Delivered as your own prompt."))
    }

    async fn client(&self) -> Result<Arc<Client>> {
        self.client_once(|link| link.client.is_some()).await
    }

    async fn client_once(&self, is_ready: impl FnMut(&Link) -> bool) -> Result<Arc<Client>> {
        let mut link = self.link.subscribe();
        let ready = tokio::time::timeout(JOIN_TIME, link.wait_for(is_ready)).await;
        let client = ready.ok().and_then(|link| link.ok()?.client.clone());
        client.ok_or_else(|| Error::unavailable("Sayso has not joined Codex's daemon"))
    }
}

async fn join(home: &CodexHome) -> Option<(Client, mpsc::UnboundedReceiver<Incoming>)> {
    let mut pauses = JOIN_PAUSES.iter();
    while home.socket().exists() {
        match (Client::open(&home.socket()).await, pauses.next()) {
            (Ok(joined), _) => return Some(joined),
            (Err(_), Some(pause)) => tokio::time::sleep(*pause).await,
            (Err(error), None) => {
                tracing::info!("{error}");
                break;
            }
        }
    }
    None
}

/// A file that is half saved, and cannot be read, is not taken for a disconnection.
async fn disconnected(home: &CodexHome) {
    loop {
        let lookout = Lookout::for_hooks(home);
        if !is_connected(home).unwrap_or(true) {
            return;
        }
        lookout.changed().await;
        // An editor may empty or remove the file before it writes it.
        tokio::time::sleep(REJOIN_PAUSE).await;
    }
}

async fn running_turn(client: &Client, thread: &str) -> Result<Option<String>> {
    let turns = client.call("thread/turns/list", json!({ "threadId": thread, "limit": 1 })).await?;
    Ok(tool_input::text(&turns["data"][0], "id").filter(|_| turns["data"][0]["status"] == "inProgress"))
}

async fn steer(client: &Client, thread: &str, turn: &str, text: &str) -> Result<()> {
    let params = json!({ "threadId": thread, "expectedTurnId": turn, "input": as_input(text) });
    client.call("turn/steer", params).await.map(drop)
}

fn as_input(text: &str) -> Value {
    json!([{ "type": "text", "text": text }])
}
