//! For people who use ClawRoom's own command: its questions come to the inbox, and the answers go back to its files.
//!
//! Invariant: a file is read again just before it is replaced, and only the question's own fields change.

use std::{
    collections::HashSet,
    io::Write,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use notify::{RecursiveMode, Watcher};
use sayso_inbox::notice;
use sayso_model::{Caller, CancelReason, Error, NoticeKind, Request, Result, State, Topic, now, text};
use serde_json::{Value, json};
use tokio::sync::Notify;

use crate::{
    Core,
    record::{Answer, Pending},
};

const NAME: &str = "ClawRoom";
const SUFFIX: &str = ".state.json";
const LARGEST_FILE: u64 = 4 << 20;
const GATHER: Duration = Duration::from_millis(50);

pub async fn follow(core: Arc<Core>) {
    let mut changes = core.inbox.subscribe(&Caller::app());
    let mut has_watched = false;
    loop {
        let folder = wanted_folder(&core).await;
        let superseded = async {
            loop {
                changes.until_any_of(&[Topic::Settings]).await;
                if wanted_folder(&core).await != folder {
                    break;
                }
            }
        };
        let watching = async {
            let outcome = match &folder {
                Some(folder) => watch(&core, folder).await,
                None if has_watched => {
                    end_all_but(&core, &[], CancelReason::Withdrawn, "ClawRoom's folder is no longer watched.").await
                }
                None => Ok(()),
            };
            if let Err(error) = outcome {
                warn(&core, "Cannot watch ClawRoom's folder", &error.message).await;
            }
            std::future::pending().await
        };
        tokio::select! { () = superseded => {}, () = watching => {} }
        has_watched = folder.is_some();
    }
}

async fn wanted_folder(core: &Core) -> Option<PathBuf> {
    let settings = core.settings().await.ok().filter(|settings| settings.watch_clawroom)?;
    let from_environment =
        || std::env::var_os("CLAWROOM_STATE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    settings
        .clawroom_folder
        .map(|folder| folder.0)
        .or_else(from_environment)
        .or_else(|| Some(std::env::home_dir()?.join(".clawroom-v4")))
}

async fn warn(core: &Core, title: &str, body: &str) {
    if let Err(error) = core.inbox.post(notice(NoticeKind::Warning, title, Some(body))).await {
        tracing::warn!(%error, "could not tell of a fault in ClawRoom's folder");
    }
}

fn failed(path: &Path, error: impl std::fmt::Display) -> Error {
    Error::failed(format!("{}: {error}", path.display()))
}

async fn watch(core: &Core, folder: &Path) -> Result<()> {
    let mut private = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut private, 0o700);
    private.recursive(true).create(folder).map_err(|error| failed(folder, error))?;
    let (touched, mut changes) = (Arc::new(Notify::new()), core.inbox.subscribe(&Caller::app()));
    let signal = touched.clone();
    // Our own reading is an event too.
    let on_event = move |event: notify::Result<notify::Event>| {
        if !event.is_ok_and(|event| event.kind.is_access()) {
            signal.notify_one();
        }
    };
    let mut watcher = notify::recommended_watcher(on_event).map_err(|error| failed(folder, error))?;
    watcher.watch(folder, RecursiveMode::NonRecursive).map_err(|error| failed(folder, error))?;
    let mut reported = HashSet::new();
    loop {
        let mut open = Vec::new();
        let entries = std::fs::read_dir(folder).map_err(|error| failed(folder, error))?;
        for path in entries.flatten().map(|entry| entry.path()).filter(|path| path.to_string_lossy().ends_with(SUFFIX))
        {
            match tend(core, &path).await {
                Ok(id) => open.extend(id),
                Err(error) if reported.insert(error.message.clone()) => {
                    warn(core, "Cannot use a state file of ClawRoom's", &error.message).await
                }
                Err(_) => {}
            }
        }
        end_all_but(core, &open, CancelReason::AnsweredElsewhere, "ClawRoom's file no longer holds the question.")
            .await?;
        tokio::select! {
            () = touched.notified() => {}
            () = changes.until_any_of(&[Topic::Requests]), if !open.is_empty() => {}
        }
        tokio::time::sleep(GATHER).await;
    }
}

async fn end_all_but(core: &Core, kept: &[String], reason: CancelReason, why: &str) -> Result<()> {
    let open: Vec<Request> = core.inbox.call(&Caller::app(), "request.list", json!({ "kind": "user_action" })).await?;
    for Request { row, body, .. } in open {
        if body.requester == Some(Caller::feature(NAME)) && row.machine.is_none() && !kept.contains(&row.id) {
            core.inbox.end_standing(&row.id, reason, why).await?;
        }
    }
    Ok(())
}

/// The whole state, with its question. `None` if it has none, or is gone.
fn read(path: &Path) -> Result<Option<(Value, Pending)>> {
    let Some(bytes) = sayso_agents::regular_file::read(path, LARGEST_FILE).map_err(|error| failed(path, error))? else {
        return Ok(None);
    };
    let json = text::decode_file(bytes).map_err(|error| failed(path, error))?;
    let state: Value = serde_json::from_str(&json).map_err(|error| failed(path, error))?;
    if !state["owner_approvals"].is_array() {
        return Err(failed(path, "owner_approvals is not a list"));
    }
    let pending: Option<Pending> =
        serde_json::from_value(state["pending_owner_ask"].clone()).map_err(|error| failed(path, error))?;
    // Whoever can write the file must not choose what the person's answer says.
    Ok(pending.map(|pending| (state, Pending { dictated: Default::default(), ..pending })))
}

/// The words are part of the id, so a question that is rewritten is asked anew.
fn place_of(path: &Path, pending: &Pending) -> String {
    let words = sayso_inbox::fingerprint([pending.question_text.clone(), pending.context_snapshot.to_string()]);
    format!("{} ({})", path.file_name().unwrap_or_default().to_string_lossy(), &words[..16])
}

/// Gives the id of the request if that is open.
async fn tend(core: &Core, path: &Path) -> Result<Option<String>> {
    let Some((state, pending)) = read(path)? else { return Ok(None) };
    let place = place_of(path, &pending);
    let id = pending.request_id(&place);
    if pending.timeout_at <= now() && sayso_store::requests::get(core.store.reader(), &id).await?.is_none() {
        return Ok(None);
    }
    let question = pending.as_question(&place, state["topic"].as_str().unwrap_or(NAME), &[]);
    let request = core.inbox.ask_standing(&Caller::feature(NAME), question).await?;
    if let Some(answer) = pending.answer_in(&request) {
        write_back(path, &id, answer)?;
        core.inbox.collect_standing(&request).await?;
    }
    Ok((request.row.state == State::Open).then_some(id))
}

fn write_back(path: &Path, request_id: &str, answer: Answer) -> Result<()> {
    let current = read(path)?.filter(|(_, pending)| pending.request_id(&place_of(path, pending)) == request_id);
    let Some((mut state, _)) = current else { return Ok(()) };
    let Answer { question_id, decision, source, evidence, owner_words, ts, .. } = answer;
    let spelled = |time: sayso_model::Timestamp| time.to_rfc3339_opts(chrono::SecondsFormat::Millis, true);
    let approval = json!({ "question_id": question_id, "decision": decision, "source": source, "ts": spelled(ts), "evidence": evidence });
    state["owner_approvals"].as_array_mut().into_iter().for_each(|approvals| approvals.push(approval.clone()));
    state["pending_owner_ask"] = Value::Null;
    state["owner_answered_wake"] =
        json!({ "question_id": question_id, "decision": decision, "answered_at": spelled(ts) });
    // Not in the evidence, which a draft must repeat to the other side.
    if let Some(words) = owner_words {
        state["owner_answered_wake"]["owner_words"] = words.into();
    }
    state["last_seen_at"] = spelled(now()).into();

    let temporary = PathBuf::from(format!("{}.tmp.{}", path.display(), std::process::id()));
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let _ = std::fs::remove_file(&temporary);
    let written = options.write(true).create_new(true).open(&temporary).and_then(|mut file| {
        file.write_all(format!("{state:#}").as_bytes())?;
        file.sync_all()?;
        std::fs::rename(&temporary, path)
    });
    written.map_err(|error| failed(path, error))
}
