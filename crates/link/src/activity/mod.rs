//! What happens in shared sessions, told to their owner and to the friends who have them.

mod observer;

pub use observer::follow;
use sayso_inbox::notice;
use sayso_model::{Notice, NoticeKind, Result, ShareLevel, redaction::redact, text};
use sayso_store::notices;
use sqlx::SqliteConnection;

use crate::{
    mirror::local_key,
    stored::{
        outbox,
        peers::Known,
        shares::{self, Share},
    },
    wire::{Activity, Answerer, Letter},
};

/// For each friend.
const MOST_SHOWING: u32 = 10;
const LONGEST_LABEL: usize = 120;

/// The notice for a friend's letter.
pub fn told_by(owner: &Known, session_key: &str, label: &str, activity: &Activity) -> Notice {
    let (name, label) = (&owner.name, text::shorten(label, LONGEST_LABEL));
    let (title, body) = match activity {
        Activity::Shared { level } => {
            let rights = match level {
                ShareLevel::View => "You can view it.",
                ShareLevel::Message => "You can view it and send it messages.",
                ShareLevel::Answer => "You can view it, send it messages and answer its requests.",
            };
            (format!("{name} shared a session with you: {label}"), Some(rights))
        }
        Activity::Waiting { summary } => (format!("Waiting for {name}: {summary}"), Some(label.as_str())),
        Activity::Answered { summary, by, was_rejected } => {
            let by = match by {
                Answerer::Owner => Some(name.as_str()),
                Answerer::You => None,
                Answerer::Friend(other) => Some(other.as_str()),
            };
            (answered(by, *was_rejected, summary), Some(label.as_str()))
        }
        Activity::Ended => (format!("{name} no longer shares {label}"), None),
    };
    let session_key = (!matches!(activity, Activity::Ended)).then(|| local_key(&owner.id, session_key));
    Notice { source: Some(name.clone()), session_key, ..notice(NoticeKind::Shared, &title, body) }
}

/// `None` is the reader.
fn answered(by: Option<&str>, was_rejected: bool, summary: &str) -> String {
    match (by, was_rejected) {
        (Some(name), false) => format!("Answered by {name}: {summary}"),
        (Some(name), true) => format!("Denied by {name}: {summary}"),
        (None, false) => format!("You answered: {summary}"),
        (None, true) => format!("You denied: {summary}"),
    }
}

fn letter(share: &Share, activity: Activity) -> Letter {
    Letter::Activity { session_key: share.session_key.clone(), label: redact(&share.label).value, activity }
}

async fn tell_owner(db: &mut SqliteConnection, share: &Share, title: &str, request_id: Option<&str>) -> Result<()> {
    let (source, session_key) = (Some(share.friend_name.clone()), Some(share.session_key.clone()));
    let told = notice(NoticeKind::Shared, title, request_id.map(|_| share.label.as_str()));
    post(db, &Notice { source, session_key, request_id: request_id.map(str::to_owned), ..told }).await
}

/// A busy session must not push other notices out of view.
pub async fn post(db: &mut SqliteConnection, notice: &Notice) -> Result<()> {
    notices::insert(db, notice).await?;
    notices::dismiss_older(db, notice.kind, notice.source.as_deref().unwrap_or_default(), MOST_SHOWING).await?;
    Ok(())
}

pub async fn begin(db: &mut SqliteConnection, share: &Share) -> Result<()> {
    shares::save(db, share).await?;
    outbox::add_new(db, &share.friend_id, &letter(share, Activity::Shared { level: share.level })).await?;
    tell_owner(db, share, &format!("Shared with {}: {}", share.friend_name, share.label), None).await
}

pub async fn end(db: &mut SqliteConnection, share: &Share) -> Result<()> {
    if shares::remove(db, share).await? {
        outbox::add_new(db, &share.friend_id, &letter(share, Activity::Ended)).await?;
        tell_owner(db, share, &format!("No longer shared with {}: {}", share.friend_name, share.label), None).await?;
    }
    Ok(())
}
