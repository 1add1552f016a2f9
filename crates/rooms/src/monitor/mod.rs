//! Follows every open room, across restarts.

mod waking;

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use sayso_inbox::{Inbox, notice};
use sayso_model::{Caller, Notice, NoticeKind, Result, RoomRow, Settings, SettingsView, Topic};
use sayso_store::Store;
use serde_json::json;
use tokio::{sync::Notify, task::JoinSet};

use crate::{
    Core, Rooms, clawroom,
    outcome::Close,
    record::{Room, Status},
    relay::LONGEST_WAIT_SECS,
    stored,
};

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// Until this future is dropped. The rooms' actions wait for it to start.
pub async fn run(rooms: Arc<Rooms>, inbox: Inbox, store: Store) {
    let mut changes = inbox.subscribe(&Caller::app());
    let core = Core::start(rooms, inbox, store);
    let (mut tasks, mut followed) = (JoinSet::new(), HashMap::<String, Arc<Notify>>::new());
    tasks.spawn(clawroom::follow(core.clone()));
    let mut changed = None;
    loop {
        while tasks.try_join_next().is_some() {}
        followed.retain(|_, wake| Arc::strong_count(wake) > 1);
        match changed.and_then(|key| followed.get(&key)) {
            Some(wake) => wake.notify_one(),
            None => {
                for key in stored::open_keys(core.store.reader()).await.unwrap_or_default() {
                    let wake = followed.entry(key.clone()).or_default();
                    if Arc::strong_count(wake) == 1 {
                        tasks.spawn(follow(core.clone(), key, wake.clone()));
                    }
                    wake.notify_one();
                }
            }
        }
        changed = loop {
            let change = changes.next().await;
            if matches!(change.topic, Topic::Rooms | Topic::All) {
                break change.id;
            }
        };
    }
}

async fn follow(core: Arc<Core>, key: String, wake: Arc<Notify>) {
    tokio::select! {
        () = read_until_its_end(&core, &key) => {}
        () = waking::keep_awake(&core, &key, &wake) => {}
    }
}

async fn read_until_its_end(core: &Core, key: &str) {
    let mut pause = FIRST_PAUSE;
    loop {
        let outcome = read_once(core, key).await;
        let problem = outcome.as_ref().err().map(|error| error.message.clone());
        if core.room(key).await.is_ok_and(|room| room.problem != problem) {
            let _ = core.note(key, |room| room.problem = problem).await;
        }
        match outcome {
            Ok(Status::Open) => pause = FIRST_PAUSE,
            Ok(_) => return,
            Err(_) => {
                tokio::time::sleep(pause).await;
                pause = (pause * 2).min(LONGEST_PAUSE);
            }
        }
    }
}

/// With a cursor of its own: the agent's stays where it is.
async fn read_once(core: &Core, key: &str) -> Result<Status> {
    let (room, rows) = (core.room(key).await?, core.rows(key).await?);
    // A row that was posted from here may be ahead of one that has not been read yet.
    let after = (0..).zip(&rows).take_while(|(id, row)| row.id == *id).count() as i64 - 1;
    let is_whole = rows.last().is_none_or(|last| last.id == after);
    if is_whole && RoomRow::both_have_closed(&rows) {
        return end(core, &room, Status::Closed).await;
    }
    let (began, exchange) = (Instant::now(), core.poll_exchange(&room, after, LONGEST_WAIT_SECS).await?);
    let reply = exchange.once(&core.rooms.http).await?;
    // By its words, since a proxy in front of a relay that is down may say 404 too.
    let said = serde_json::from_slice::<serde_json::Value>(&reply.body).unwrap_or_default();
    if said["error"] == "thread_expired" || said["error"] == "thread not found" {
        return end(core, &room, Status::Expired).await;
    }
    let mut fresh: Vec<RoomRow> = exchange.read(&reply)?;
    fresh.retain(|row| rows.iter().all(|known| known.id != row.id));
    if fresh.is_empty() {
        if RoomRow::both_have_closed(&rows) {
            return end(core, &room, Status::Closed).await;
        }
        // For a relay that does not wait.
        tokio::time::sleep((FIRST_PAUSE * 2).saturating_sub(began.elapsed())).await;
    }
    core.keep_rows(key, &fresh).await?;
    Ok(Status::Open)
}

/// The notice comes first: after a crash in between it is not posted twice, since it is still showing.
async fn end(core: &Core, room: &Room, status: Status) -> Result<Status> {
    let (key, rows) = (room.key(), core.rows(&room.key()).await?);
    let (ours, theirs) = (Close::of(&rows, room.role), Close::of(&rows, room.role.other()));
    let differences = ours.as_ref().zip(theirs).map(|(ours, theirs)| ours.differences(&theirs)).unwrap_or_default();
    let title = match (status, ours.as_ref().and_then(|ours| ours.outcome.as_deref())) {
        (Status::Expired, _) => "The room has expired before both sides closed it",
        _ if !differences.is_empty() => "The room is closed, but the two sides disagree",
        (_, Some("agreement")) => "The room is closed with an agreement",
        (_, Some("partial")) => "The room is closed with a partial agreement",
        _ => "The room is closed without an agreement",
    };
    let body = differences.into_iter().chain(ours.map(|ours| ours.summary)).collect::<Vec<_>>().join("\n\n");
    core.inbox.post(about(room, title, Some(body.as_str()).filter(|body| !body.is_empty()))).await?;
    core.note(&key, |room| room.status = status).await?;
    core.current(&key).await?;
    core.rooms.tokens.forget(room).await;
    Ok(status)
}

fn about(room: &Room, title: &str, body: Option<&str>) -> Notice {
    let project = Some(sayso_model::text::shorten(&room.topic, 60));
    Notice {
        source: Some("Rooms".to_owned()),
        project,
        request_id: Some(room.key()),
        ..notice(NoticeKind::Room, title, body)
    }
}

impl Core {
    pub async fn settings(&self) -> Result<Settings> {
        let view: SettingsView = self.inbox.call(&Caller::app(), "settings.get", json!({})).await?;
        Ok(view.values)
    }
}
