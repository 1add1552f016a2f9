//! Tells a room's agent that there is news.
//!
//! Invariant: the message and the command hold only Sayso's own words, and nothing that the other side chose.

use std::{
    process::Stdio,
    time::{Duration, Instant},
};

use sayso_model::{Caller, Result, Session, SessionStatus, Steered, Surface, Topic};
use serde_json::json;
use tokio::sync::Notify;

use super::about;
use crate::{
    Core,
    record::{News, Room},
};

/// An agent that is polling has read the news by then.
const MOMENT: Duration = Duration::from_secs(1);
/// A session that is busy may become reachable when its turn ends.
const PATIENCE: Duration = Duration::from_secs(30);
/// After this the command is left to itself, and the owner is told.
const LONGEST_COMMAND: Duration = Duration::from_secs(15 * 60);

pub async fn keep_awake(core: &Core, key: &str, wake: &Notify) {
    loop {
        // Before the reading, so that an answer in between is not missed.
        let mut changes = core.inbox.subscribe(&Caller::app());
        let asks = match tend(core, key).await {
            Ok(asks) => asks,
            Err(error) => {
                tracing::warn!(%error, "could not tend a room");
                tokio::time::sleep(PATIENCE).await;
                continue;
            }
        };
        if !asks {
            drop(changes);
            wake.notified().await;
            continue;
        }
        tokio::select! {
            () = wake.notified() => {}
            () = changes.until_any_of(&[Topic::Requests]) => {}
        }
    }
}

/// With the last row of the other side.
async fn news_of(core: &Core, room: &Room) -> Result<Option<(News, i64)>> {
    let last = core.rows(&room.key()).await?.iter().rfind(|row| row.from != room.role).map_or(-1, |row| row.id);
    let unread = (last > room.cursor.max(room.woken_for)).then_some(News::PeerWrote);
    Ok(room.untold.or(unread).map(|news| (news, last)))
}

/// True while a question is in the inbox.
async fn tend(core: &Core, key: &str) -> Result<bool> {
    let mut room = core.current(key).await?;
    let began = Instant::now();
    while news_of(core, &room).await?.is_some() {
        tokio::time::sleep(MOMENT).await;
        room = core.current(key).await?;
        let Some((news, last)) = news_of(core, &room).await? else { break };
        let woken = message(core, &room, news).await;
        if woken == Woken::NotYet && began.elapsed() < PATIENCE {
            continue;
        }
        room = core
            .note(key, |room| {
                room.untold.take_if(|untold| *untold == news);
                if news == News::PeerWrote {
                    room.woken_for = last;
                }
            })
            .await?;
        if woken != Woken::Yes
            && let Err(why) = run_command(core, &room, news, LONGEST_COMMAND).await?
        {
            core.inbox
                .post(about(&room, "A room needs a nudge", Some(&format!("{} {why}", for_the_owner(news)))))
                .await?;
        }
        room = core.current(key).await?;
    }
    Ok(room.pending.is_some_and(|pending| !pending.has_lapsed))
}

#[derive(PartialEq)]
enum Woken {
    Yes,
    NotYet,
    No,
}

async fn message(core: &Core, room: &Room, news: News) -> Woken {
    let Some(session_id) = &room.holder.session_key else { return Woken::No };
    let sayso = Caller::feature("Rooms");
    let args = json!({ "session_id": session_id, "text": for_the_agent(room, news) });
    if core.inbox.call::<Steered>(&sayso, "session.message.send", args).await.is_ok() {
        return Woken::Yes;
    }
    match core.inbox.call::<Session>(&sayso, "session.get", json!({ "session_id": session_id })).await {
        Ok(Session { status: SessionStatus::Working | SessionStatus::Waiting, .. }) => Woken::NotYet,
        _ => Woken::No,
    }
}

fn for_the_agent(room: &Room, news: News) -> String {
    let (what, command) = match news {
        News::PeerWrote => ("the other side has written", "poll"),
        News::OwnerAnswered => ("your owner has answered", "resume"),
        News::OwnerSilent => ("your owner has not answered in time, which is no approval", "resume"),
    };
    // The relay chose the id, and could have made it of words.
    let is_only_digits = room
        .room_id
        .strip_prefix("t_")
        .is_some_and(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-'));
    match is_only_digits {
        true => format!(
            "Sayso: in your room, {what}. Read it with: sayso room {command} --room {} --role {}",
            room.room_id, room.role
        ),
        false => format!("Sayso: in one of your rooms, {what}. Find it with: sayso room list"),
    }
}

fn for_the_owner(news: News) -> &'static str {
    match news {
        News::PeerWrote => "The other side has written.",
        News::OwnerAnswered => "Your agent has yet to hear your answer.",
        News::OwnerSilent => "The time for your answer has run out.",
    }
}

/// The inner error is for the person. Later news waits until the command has ended.
async fn run_command(core: &Core, room: &Room, news: News, limit: Duration) -> Result<Result<(), String>> {
    let line = core.settings().await?.room_wake_command;
    if line.trim().is_empty() {
        return Ok(Err("No agent could be woken, so tell yours to look at the room.".to_owned()));
    }
    // The command may start a new agent, which can only take up a side that nobody holds.
    core.note(&room.key(), |room| room.holder = Caller::on(Surface::Cli)).await?;
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let mut command = tokio::process::Command::new(shell);
    command.args([flag, &line]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command
        .env("SAYSO_ROOM", &room.room_id)
        .env("SAYSO_ROLE", room.role.as_str())
        .env("SAYSO_MESSAGE", for_the_agent(room, news));
    if let Some(folder) = room.folder.as_ref().filter(|folder| std::path::Path::new(folder).is_dir()) {
        command.current_dir(folder);
    }
    let Ok(ending) = tokio::time::timeout(limit, command.status()).await else {
        return Ok(Err("Your wake command has not ended.".to_owned()));
    };
    Ok(match ending {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("Your wake command failed: {status}")),
        Err(error) => Err(format!("Your wake command failed: {error}")),
    })
}

#[cfg(all(test, unix))]
mod tests {
    use std::{fs, path::Path, sync::Arc};

    use sayso_inbox::{Config, Inbox, ManagedFiles};
    use sayso_model::now;
    use sayso_secrets::Secrets;
    use sayso_store::{Durability, Store};
    use serde_json::Value;

    use super::*;
    use crate::{Rooms, stored};

    /// With one room, which the MCP host "first" holds.
    async fn start(folder: &Path) -> (Arc<Core>, Room) {
        let rooms = Arc::new(Rooms::new(Arc::new(Secrets::of(folder))));
        let store = Store::open(&folder.join("sayso.db")).await.unwrap();
        let config = Config {
            data_folder: folder.to_owned(),
            store: store.clone(),
            user_home: folder.to_owned(),
            agents: Vec::new(),
            judge: None,
            mirrors: None,
            actions: crate::actions(&rooms),
            managed_files: ManagedFiles::default(),
            grace: Duration::ZERO,
        };
        let room = json!({
            "room_id": "t_1", "role": "host", "relay": "", "topic": "", "goal": "", "mandates": [], "status": "open",
            "holder": Caller::mcp_host("first"), "folder": folder, "cursor": -1, "woken_for": -1, "answers": [],
            "has_fresh_answer": false, "started_at": now(), "last_seen_at": now(),
        });
        let room: Room = serde_json::from_value(room).unwrap();
        let mut transaction = store.begin(Durability::Process).await.unwrap();
        stored::save(&mut transaction, &room).await.unwrap();
        transaction.commit().await.unwrap();
        (Core::start(rooms, Inbox::open(config).await.unwrap(), store), room)
    }

    async fn wake_with(core: &Core, room: &Room, line: &str, limit: Duration) -> Result<(), String> {
        let setting = json!({ "key": "rooms.wake_command", "value": line });
        core.inbox.call::<Value>(&Caller::app(), "settings.set", setting).await.unwrap();
        run_command(core, room, News::PeerWrote, limit).await.unwrap()
    }

    async fn lets_in(core: &Core, host: &str) -> bool {
        let side = json!({ "room_id": "t_1", "role": "host" });
        core.inbox.call::<Value>(&Caller::mcp_host(host), "room.resume", side).await.is_ok()
    }

    #[tokio::test]
    async fn only_a_wake_command_frees_the_side_for_the_next_agent() {
        let folder = tempfile::tempdir().unwrap();
        let (core, room) = start(folder.path()).await;

        assert!(wake_with(&core, &room, "", LONGEST_COMMAND).await.is_err());
        assert!(!lets_in(&core, "second").await);

        assert_eq!(wake_with(&core, &room, "exit 0", LONGEST_COMMAND).await, Ok(()));
        assert!(lets_in(&core, "second").await);
        assert!(!lets_in(&core, "first").await);
    }

    #[tokio::test]
    async fn a_wake_command_that_takes_too_long_is_reported_and_left_to_run() {
        let folder = tempfile::tempdir().unwrap();
        let (core, room) = start(folder.path()).await;
        let (hold, done) = (folder.path().join("hold"), folder.path().join("done"));
        fs::write(&hold, "").unwrap();

        let line = "while [ -e hold ]; do sleep 0.05; done; : > done";
        let outcome = wake_with(&core, &room, line, Duration::from_millis(50)).await;
        assert_eq!(outcome.unwrap_err(), "Your wake command has not ended.");

        fs::remove_file(hold).unwrap();
        let began = Instant::now();
        while !done.exists() {
            assert!(began.elapsed() < PATIENCE, "the command was ended");
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }
}
