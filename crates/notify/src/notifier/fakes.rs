//! A notifier between an inbox and a screen that both live in memory.

use std::sync::{Arc, Mutex, MutexGuard};

use async_trait::async_trait;
use sayso_attention::{
    Reading,
    banner::{Banner, Destination},
    items::Now,
};
use sayso_model::{
    Choice, Error, ErrorCode, InboxView, Jump, Notice, RequestRow, Response, ResponseKind, Result, Resumption, Session,
    Settings, Timestamp,
};
use serde_json::json;

use super::Notifier;
use crate::{
    backend::{Backend, Event, Handle},
    source::Source,
};

#[derive(Default)]
pub struct World {
    pub requests: Vec<RequestRow>,
    pub your_turn: Vec<Session>,
    pub notices: Vec<Notice>,
    pub choices: Vec<Choice>,
    pub settings: Settings,
    pub refuses_answers: bool,
    pub answers: Vec<(String, Response)>,
    /// How every jump goes.
    pub jump: Jump,
    pub resumed: Vec<String>,
    /// The name of the running notification service.
    pub service: Option<String>,
    /// Also the number of banners that it has shown as new.
    pub last_id: u32,
    pub screen: Vec<(Handle, Banner)>,
    pub opened: Vec<Destination>,
    pub now: Now,
}

#[derive(Clone)]
pub struct Shared(Arc<Mutex<World>>);

impl Shared {
    fn world(&self) -> MutexGuard<'_, World> {
        self.0.lock().unwrap()
    }
}

#[async_trait]
impl Source for Shared {
    async fn choices(&self, _: &str) -> Result<Vec<Choice>> {
        Ok(self.world().choices.clone())
    }

    async fn answer(&self, id: &str, response: Response) -> Result<()> {
        let mut world = self.world();
        if world.refuses_answers {
            return Err(Error::refused("Open the request to allow it."));
        }
        let decided = || Error::new(ErrorCode::AlreadyDecided, "It was answered in the terminal.");
        let position = world.requests.iter().position(|row| row.id == id).ok_or_else(decided)?;
        world.requests.remove(position);
        world.answers.push((id.to_owned(), response));
        Ok(())
    }

    async fn jump(&self, _: &str) -> Result<Jump> {
        Ok(self.world().jump.clone())
    }

    async fn resume(&self, session_key: &str) -> Result<Resumption> {
        self.world().resumed.push(session_key.to_owned());
        Ok(Resumption { started: true, place: Some("xterm".into()), ..Resumption::default() })
    }
}

#[async_trait]
impl Backend for Shared {
    const ROOM: usize = 40;

    async fn show(&mut self, banner: &Banner) -> Result<Handle> {
        let mut world = self.world();
        let service = world.service.clone().ok_or_else(|| Error::unavailable("no service"))?;
        world.last_id += 1;
        let handle = Handle { service, id: world.last_id.to_string() };
        world.screen.push((handle.clone(), banner.clone()));
        Ok(handle)
    }

    async fn replace(&mut self, handle: &Handle, banner: &Banner) -> Result<Handle> {
        self.world().screen.iter_mut().find(|(shown, _)| shown == handle).unwrap().1 = banner.clone();
        Ok(handle.clone())
    }

    async fn withdraw(&mut self, handle: &Handle) -> Result<()> {
        self.world().screen.retain(|(shown, _)| shown != handle);
        Ok(())
    }
}

pub struct Desk {
    shared: Shared,
    notifier: Notifier<Shared, Shared>,
    /// When the notifier asked to be called again.
    pub timer: Option<Timestamp>,
}

impl Desk {
    /// Starts on an inbox that `before` has filled.
    pub async fn start(before: impl FnOnce(&mut World)) -> Self {
        let choices = vec![Choice::new(ResponseKind::Approve, "Allow"), Choice::new(ResponseKind::Reject, "Deny")];
        let shared = Shared(Arc::new(Mutex::new(World { choices, service: Some("first".into()), ..World::default() })));
        let window = shared.clone();
        let open = Box::new(move |destination| window.world().opened.push(destination));
        let mut desk = Self { notifier: Notifier::new(shared.clone(), shared.clone(), open), shared, timer: None };
        desk.change(before).await;
        desk
    }

    pub async fn showing(row: RequestRow) -> Self {
        Self::start(|world| world.requests.push(row)).await
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        self.shared.world()
    }

    pub async fn change(&mut self, change: impl FnOnce(&mut World)) {
        change(&mut self.world());
        let (reading, now) = {
            let World { requests, your_turn, notices, settings, now, .. } = &*self.world();
            let view = InboxView { requests: requests.clone(), your_turn: your_turn.clone(), notices: notices.clone() };
            (Reading::new(view, settings.clone()), *now)
        };
        self.timer = self.notifier.reconcile(&reading, now).await;
    }

    pub async fn set(&mut self, key: &str, value: &str) {
        self.change(|world| world.settings = world.settings.with(key, &value.into()).unwrap()).await;
    }

    pub async fn wait(&mut self, seconds: i64) {
        self.change(|world| world.now += chrono::TimeDelta::seconds(seconds)).await;
    }

    pub async fn hear(&mut self, event: Event) {
        self.notifier.handle(event).await;
        while let Some(trip) = self.notifier.trips.join_next().await {
            self.notifier.report(trip.unwrap()).await;
        }
        self.change(|_| ()).await;
    }

    pub async fn dismiss(&mut self, position: usize) {
        let (handle, _) = self.world().screen.remove(position);
        self.hear(Event::Closed(handle)).await;
    }

    pub fn texts(&self) -> Vec<String> {
        self.world().screen.iter().map(|(_, banner)| banner.text.clone()).collect()
    }

    pub fn banner(&self, position: usize) -> Banner {
        self.world().screen[position].1.clone()
    }

    pub fn handle(&self, position: usize) -> Handle {
        self.world().screen[position].0.clone()
    }

    pub async fn press(&mut self, position: usize, action: &str) {
        self.hear(Event::Pressed(self.handle(position), action.to_owned())).await;
    }

    pub async fn start_service(&mut self, name: &str) {
        {
            let mut world = self.world();
            (world.service, world.last_id, world.screen) = (Some(name.to_owned()), 0, Vec::new());
        }
        self.hear(Event::ServiceStarted(name.to_owned())).await;
    }
}

/// A request whose id is its command.
pub fn command(command: &str) -> RequestRow {
    serde_json::from_value(json!({
        "id": command, "kind": "permission", "state": "open", "subject_kind": "command", "summary": command,
        "summary_is_cut": false, "summary_focus": 0, "judging": false,
        "question_count": 0, "risk": "medium", "created_at": sayso_model::now(),
        "asker": "Claude Code", "session_key": "claude-code:1", "project": "tidepool", "sample": false,
    }))
    .unwrap()
}

pub fn finished(last_message: &str) -> Session {
    let now = sayso_model::now();
    serde_json::from_value(json!({
        "key": "claude-code:1", "session_id": "1", "agent": "claude-code", "agent_name": "Claude Code",
        "status": "idle", "project": "tidepool", "unattended": false, "sample": false, "last_message": last_message,
        "turn_ended_at": now, "started_at": now, "last_seen_at": now, "environment": {},
    }))
    .unwrap()
}

pub fn notice(title: &str) -> Notice {
    serde_json::from_value(json!({ "id": title, "kind": "warning", "title": title, "created_at": sayso_model::now() }))
        .unwrap()
}
