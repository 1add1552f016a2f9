//! Follows the daemon's conversations over one connection, and reports what happens in them.
//!
//! Invariant: a thread is subscribed to only while it is at work. The daemon closes a conversation once it is idle and
//! has no subscriber, so a lasting subscription would keep alive every session whose terminal has quit.

use std::collections::HashMap;

use sayso_inbox::agent::{AgentEvent, Delivery, Happening, Reporter, Resolution, SessionFacts};
use sayso_model::{CancelReason, Result, Session, SessionStatus};
use serde_json::{Value, json};
use tokio::sync::{mpsc::UnboundedReceiver, watch};

use super::{
    Link,
    answers::Address,
    asks,
    rpc::{Client, Incoming},
    thread::Thread,
};
use crate::{
    codex::home::CodexHome,
    tool_input::{list, text},
};

pub struct Follower<'a> {
    client: &'a Client,
    home: &'a CodexHome,
    reporter: &'a Reporter,
    link: &'a watch::Sender<Link>,
    /// `None` for one that stays out of the inbox.
    threads: HashMap<String, Option<Thread>>,
    /// The thread and the call of each request that the daemon waits on, by its key.
    asked: HashMap<String, (String, String)>,
}

impl<'a> Follower<'a> {
    pub fn new(client: &'a Client, home: &'a CodexHome, reporter: &'a Reporter, link: &'a watch::Sender<Link>) -> Self {
        Self { client, home, reporter, link, threads: HashMap::new(), asked: HashMap::new() }
    }

    /// Returns when the connection closes.
    pub async fn run(mut self, mut incoming: UnboundedReceiver<Incoming>) {
        log(self.catch_up(&mut incoming).await);
        self.link.send_modify(|link| link.is_caught_up = true);
        while let Some(message) = incoming.recv().await {
            log(self.handle(message).await);
        }
    }

    /// Takes up the conversations that are open, and retires what ended or was answered while we were away.
    async fn catch_up(&mut self, incoming: &mut UnboundedReceiver<Incoming>) -> Result<()> {
        let stored = self.reporter.live_sessions().await?;
        let ours =
            |id: &str| stored.iter().find(|one| one.session_id == id && one.process == Some(self.client.process));
        let loaded = self.client.call("thread/loaded/list", json!({})).await?;
        let mut open = Vec::new();
        for id in list(&loaded, "data").iter().filter_map(Value::as_str) {
            let Ok(read) = self.client.call("thread/read", json!({ "threadId": id })).await else { continue };
            let status = ours(id).map(|session| session.status);
            open.push((id, Thread::of(&read["thread"]), read["thread"]["status"]["type"] == "active", status));
        }
        let folders: Vec<_> = open.iter().filter_map(|(_, thread, ..)| Some(thread.as_ref()?.cwd.clone())).collect();
        for (id, mut thread, is_active, status) in open {
            if let Some(thread) = thread.as_mut().filter(|_| status.is_none()) {
                thread.locate_terminal(folders.iter().filter(|folder| **folder == thread.cwd).count() == 1);
            }
            log(self.adopt(id, thread).await);
            if is_active || status.is_some_and(|status| status != SessionStatus::Idle) {
                log(self.subscribe(id).await);
            }
            // The daemon repeats its requests after it has answered. They have come once it answers again.
            if self.thread(id).is_some_and(|thread| thread.is_subscribed) {
                log(self.client.call("thread/resume", json!({ "threadId": id, "excludeTurns": true })).await.map(drop));
            }
        }
        while let Ok(message) = incoming.try_recv() {
            log(self.handle(message).await);
        }
        for session in stored {
            if self.threads.contains_key(&session.session_id) {
                self.retire_unrepeated(&session.session_id).await?;
            } else if session.process == Some(self.client.process)
                && !list(&loaded, "data").iter().any(|id| *id == session.session_id)
            {
                end(self.reporter, session).await;
            }
        }
        Ok(())
    }

    async fn retire_unrepeated(&mut self, session_id: &str) -> Result<()> {
        for request in self.reporter.open_requests(session_id).await? {
            if let (Some(key), Some(call)) = (request.body.repeat_key, request.call_id)
                && !self.asked.contains_key(&key)
            {
                self.report(session_id, resolved(call)).await?;
            }
        }
        Ok(())
    }

    async fn handle(&mut self, Incoming { id: request_id, method, params }: Incoming) -> Result<()> {
        let Some(id) = &text(&params, "threadId").or(text(&params["thread"], "id")) else { return Ok(()) };
        match (method.as_str(), request_id) {
            (_, Some(request_id)) => return self.ask(id, request_id, &method, &params).await,
            ("thread/started", _) if !self.threads.contains_key(id) => return self.meet(id, &params["thread"]).await,
            ("thread/status/changed", _) => return self.status_changed(id, &params["status"]).await,
            ("thread/closed", _) => return self.close(id).await,
            ("serverRequest/resolved", _) => {
                let key = self.key_of(&params["requestId"]);
                self.link.send_modify(|link| _ = link.waiting.remove(&key));
                let Some((_, call)) = self.asked.remove(&key) else { return Ok(()) };
                return self.report(id, resolved(call)).await;
            }
            ("turn/completed", _) => return self.end_turn(id, &params["turn"]).await,
            _ => {}
        }
        let Some(thread) = self.thread(id) else { return Ok(()) };
        match method.as_str() {
            "turn/started" => thread.has_running_turn = true,
            "item/started" => thread.item_started(&params["item"]),
            "item/completed" => {
                if let Some(happening) = thread.item_completed(&params["item"]) {
                    self.report(id, happening).await?;
                }
            }
            "thread/settings/updated" => {
                if let Some(cwd) = text(&params["threadSettings"], "cwd") {
                    thread.cwd = cwd;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// For a thread that a client has just opened.
    async fn meet(&mut self, id: &str, described: &Value) -> Result<()> {
        let mut thread = Thread::of(described);
        thread.iter_mut().for_each(|thread| thread.locate_terminal(true));
        self.adopt(id, thread).await
    }

    async fn adopt(&mut self, id: &str, thread: Option<Thread>) -> Result<()> {
        let is_a_session = thread.as_ref().is_some_and(|thread| thread.title.is_some() && !thread.is_subagent());
        self.threads.insert(id.to_owned(), thread);
        if is_a_session { self.report(id, Happening::Started).await } else { Ok(()) }
    }

    async fn status_changed(&mut self, id: &str, status: &Value) -> Result<()> {
        if status["type"] == "notLoaded" {
            return self.close(id).await;
        }
        if !self.threads.contains_key(id) {
            let read = self.client.call("thread/read", json!({ "threadId": id })).await?;
            self.meet(id, &read["thread"]).await?;
        }
        let Some(thread) = self.thread(id) else { return Ok(()) };
        let is_active = status["type"] == "active";
        match thread.is_subscribed {
            // A thread's first turn may begin before it can be subscribed to, so each change is another try.
            false if is_active || thread.owes_turn_end => self.subscribe(id).await,
            true if !is_active && !thread.has_running_turn => self.unsubscribe(id).await,
            _ => Ok(()),
        }
    }

    /// The daemon answers with the latest turn, which may be over by now, and then repeats its open requests.
    async fn subscribe(&mut self, id: &str) -> Result<()> {
        let client = self.client;
        let Some(thread) = self.thread(id) else { return Ok(()) };
        thread.owes_turn_end = true;
        let page = json!({ "limit": 1, "itemsView": "full" });
        let params = json!({ "threadId": id, "excludeTurns": true, "initialTurnsPage": page });
        let resumed = client.call("thread/resume", params).await?;
        let turn = &resumed["initialTurnsPage"]["data"][0];
        (thread.is_subscribed, thread.owes_turn_end) = (true, false);
        thread.has_running_turn = turn["status"] == "inProgress";
        thread.title = thread.title.take().or(text(&resumed["thread"], "preview"));
        thread.cwd = text(&resumed, "cwd").unwrap_or_else(|| thread.cwd.clone());
        if resumed["thread"]["status"]["type"] != "active" {
            return self.end_turn(id, turn).await;
        }
        let running = list(turn, "items").iter().filter(|item| item["status"] == "inProgress");
        running.for_each(|item| thread.item_started(item));
        if thread.is_subagent() { Ok(()) } else { self.report(id, Happening::Prompted(None)).await }
    }

    async fn unsubscribe(&mut self, id: &str) -> Result<()> {
        self.thread(id).into_iter().for_each(|thread| thread.is_subscribed = false);
        self.client.call("thread/unsubscribe", json!({ "threadId": id })).await.map(drop)
    }

    async fn end_turn(&mut self, id: &str, turn: &Value) -> Result<()> {
        self.forget_requests(id);
        let happenings = self.thread(id).map(|thread| thread.turn_ended(turn));
        for happening in happenings.into_iter().flatten() {
            log(self.report(id, happening).await);
        }
        self.unsubscribe(id).await
    }

    async fn close(&mut self, id: &str) -> Result<()> {
        self.forget_requests(id);
        let Some(Some(thread)) = self.threads.remove(id) else { return Ok(()) };
        // It may have been resumed since in a Codex of its own.
        let is_it =
            |session: &Session| session.session_id == thread.session_id && session.process == Some(self.client.process);
        if !self.reporter.live_sessions().await?.iter().any(is_it) {
            return Ok(());
        }
        let happening = if thread.is_subagent() { Happening::SubagentEnded } else { Happening::Ended };
        self.reporter.report(thread.event(self.client.process, happening)).await
    }

    async fn ask(&mut self, id: &str, request_id: Value, method: &str, params: &Value) -> Result<()> {
        let key = self.key_of(&request_id);
        let Some(Some(thread)) = self.threads.get(id).filter(|_| !self.asked.contains_key(&key)) else { return Ok(()) };
        let (happening, call) = match asks::of(method, params, thread, self.home) {
            Some((mut ask, form)) => {
                let turn = text(params, "turnId").unwrap_or_default();
                let address = json!(Address { form, id: request_id, thread: id.to_owned(), turn });
                ask.delivery = Delivery::Adapter { address, repeat_key: Some(key.clone()) };
                let call = ask.call.id.get_or_insert_with(|| key.clone()).clone();
                (Happening::Asks(Box::new(ask)), call)
            }
            None if method == asks::ELICITATION => (Happening::WaitsInTerminal, key.clone()),
            None => return Ok(()),
        };
        let mut event = thread.event(self.client.process, happening);
        // A command is rated in its own folder, within the thread's project.
        event.session.cwd = text(params, "cwd").or(event.session.cwd);
        let is_answered = self.link.borrow().answering.contains(&key);
        self.link.send_modify(|link| _ = link.waiting.insert(key.clone()));
        self.asked.insert(key, (id.to_owned(), call));
        if is_answered { Ok(()) } else { self.reporter.report(event).await }
    }

    fn forget_requests(&mut self, id: &str) {
        self.asked.retain(|_, (thread, _)| thread != id);
        self.link.send_modify(|link| link.waiting.retain(|key| self.asked.contains_key(key)));
    }

    /// Each daemon numbers its requests from zero, and repeats one under the same number.
    fn key_of(&self, request_id: &Value) -> String {
        format!("{}.{}.{request_id}", self.client.process.pid, self.client.process.started)
    }

    fn thread(&mut self, id: &str) -> Option<&mut Thread> {
        self.threads.get_mut(id)?.as_mut()
    }

    async fn report(&self, id: &str, happening: Happening) -> Result<()> {
        let Some(Some(thread)) = self.threads.get(id) else { return Ok(()) };
        self.reporter.report(thread.event(self.client.process, happening)).await
    }
}

pub async fn end(reporter: &Reporter, session: Session) {
    let session = SessionFacts { session_id: session.session_id, ..SessionFacts::default() };
    log(reporter.report(AgentEvent { session, subagent: None, happening: Happening::Ended }).await);
}

fn resolved(call: String) -> Happening {
    let why = "Codex no longer waits, so it was answered in the terminal.".to_owned();
    Happening::Resolved(Resolution { call_id: Some(call), reason: CancelReason::AnsweredElsewhere, why, warning: None })
}

fn log(outcome: Result<()>) {
    if let Err(error) = outcome {
        tracing::warn!("following Codex's daemon: {error}");
    }
}
