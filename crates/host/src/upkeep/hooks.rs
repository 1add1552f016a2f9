//! Notices when an agent's hooks go missing or stale, at start and whenever its configuration changes.

use std::{path::PathBuf, time::Duration};

use sayso_agents::{FileWatch, SUPPORTED};
use sayso_inbox::{Action, ActionSpec, Call, Inbox, NoInput};
use sayso_model::{Caller, Connection, NoticeKind, Result, Surface};
use serde_json::json;
use tokio::task::JoinSet;

use super::Matter;
use crate::{Options, Wanted};

/// An editor saves in several steps, and between them the file may be gone.
const TIME_TO_SETTLE: Duration = Duration::from_millis(500);

pub(crate) fn action(options: Options) -> Action {
    ActionSpec::writes("agent.review", "Look for hooks to mend")
        .about("Agents", "Posts or withdraws the notices about missing and stale hooks.")
        .only_on(&[Surface::App])
        .internal()
        .run(move |call, _: NoInput| review(call, options.clone()))
}

async fn review(call: Call, options: Options) -> Result<()> {
    for agent in SUPPORTED {
        let info = (agent.installer)().status(&options.hook_command());
        let is_wanted = Wanted::of(&options.home).file(agent.id).exists();
        let matter = Matter { kind: NoticeKind::Repair, source: Some(agent.name) };
        let title = match info.connection {
            Connection::Stale => "Sayso's hooks are out of date",
            Connection::NotConnected if is_wanted && info.installed => "Sayso's hooks have gone missing",
            Connection::Unreadable if is_wanted => "Its configuration cannot be read",
            _ => {
                matter.close(&call).await?;
                continue;
            }
        };
        let cause = info.problem.unwrap_or_else(|| format!("They are no longer in {}.", info.config_path));
        let body = format!("{cause} To mend it: sayso connect {}", agent.id);
        matter.tell(&call, &cause, title.to_owned(), body).await?;
    }
    Ok(())
}

pub(crate) async fn follow(inbox: Inbox, options: Options) {
    let (watch, wanted) = (FileWatch::default(), Wanted::of(&options.home));
    let _ = wanted.create();
    let mut files = Vec::new();
    for agent in SUPPORTED {
        let info = (agent.installer)().status(&options.hook_command());
        // It may have been connected by hand, or with the help of a copied file.
        if info.connection == Connection::Connected {
            wanted.note(agent.id, true);
        }
        files.extend([PathBuf::from(info.config_path), wanted.file(agent.id)]);
    }
    loop {
        // Anew each time, since connecting may have made a folder, and a link may lead elsewhere.
        let mut changes = JoinSet::new();
        for file in files.iter().cloned().chain(files.iter().filter_map(|file| file.canonicalize().ok())) {
            let place = file.parent().zip(file.file_name().and_then(|name| name.to_str()));
            if let Some(signal) = place.and_then(|(folder, name)| watch.signal_for(folder, name).ok()) {
                changes.spawn(async move { signal.notified().await });
            }
        }
        if let Err(error) = inbox.invoke(&Caller::app(), "agent.review", json!({})).await {
            tracing::warn!(%error, "could not look for hooks to mend");
        }
        if changes.join_next().await.is_none() {
            return tracing::warn!("cannot watch the agents' configuration");
        }
        tokio::time::sleep(TIME_TO_SETTLE).await;
    }
}
