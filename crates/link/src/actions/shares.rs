//! Sharing one session with one friend.

use std::sync::Arc;

use chrono::TimeDelta;
use sayso_inbox::{Action, ActionSpec, Call, NoInput, fingerprint};
use sayso_model::{Error, Friendship, Preview, Result, Session, SessionStatus, ShareLevel, Timestamp, now};
use sayso_store::Durability;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{commit, find, friends::AREA, network, reread};
use crate::{
    Link, activity,
    stored::{
        peers::{Known, tidy_name},
        shares::{self, Share},
    },
};

const USUAL_SECS: u32 = 8 * 60 * 60;
const MOST_DAYS: u32 = 30;

pub(super) fn actions(link: &Arc<Link>) -> Vec<Action> {
    vec![
        ActionSpec::writes("session.share", "Share a session")
            .about(AREA, "Lets a friend view one session, also message it, or also answer its requests, for a time.")
            .alias("share")
            .gives_access()
            .summary(|input: &Sharing| format!("Share a session with {}", tidy_name(&input.friend)))
            .preview(preview)
            .run_with(link, share),
        ActionSpec::writes("session.unshare", "Stop sharing a session")
            .about(AREA, "Takes a session away from a friend, at once.")
            .alias("unshare")
            .only_at_the_desk()
            .always_in_app()
            .summary(|input: &Unsharing| format!("Stop sharing a session with {}", tidy_name(&input.friend)))
            .run_with(link, unshare),
        ActionSpec::reads("share.list", "List shared sessions")
            .about(AREA, "The sessions that you share, with whom, and until when.")
            .only_at_the_desk()
            .run(list),
    ]
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct Sharing {
    /// A session's agent may leave it out, for its own.
    session_id: Option<String>,
    /// A friend's name, id, or a unique prefix of the id.
    friend: String,
    level: ShareLevel,
    /// Eight hours unless given, and at most 30 days. It also ends with the session.
    for_secs: Option<u32>,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Unsharing {
    session_id: String,
    friend: String,
}

#[derive(Serialize, Deserialize, TS)]
pub struct SharedSession {
    pub session_key: String,
    pub label: String,
    pub friend_id: String,
    pub friend_name: String,
    pub level: ShareLevel,
    pub expires_at: Timestamp,
}

impl From<Share> for SharedSession {
    fn from(Share { session_key, friend_id, friend_name, level, label, expires_at, .. }: Share) -> Self {
        Self { session_key, label, friend_id, friend_name, level, expires_at }
    }
}

async fn find_friend(call: &Call, name: &str) -> Result<Known> {
    let missing = |name: &str| format!("You have no friend “{name}”. `sayso friends` lists them");
    find(call, name, |peer| peer.friendship == Some(Friendship::Friend), missing).await
}

/// With the seconds that it lasts.
async fn checked(call: &Call, input: &Sharing) -> Result<(Session, Known, u32)> {
    let session = call.proposed_session(input.session_id.as_deref()).await?;
    let seconds = input.for_secs.unwrap_or(USUAL_SECS);
    if let Some(machine) = &session.machine {
        return Err(Error::invalid(format!(
            "That session belongs to {}, so it can be shared only there",
            machine.name
        )));
    } else if session.status == SessionStatus::Ended {
        return Err(Error::unavailable("That session has ended"));
    } else if !(1..=MOST_DAYS * 24 * 60 * 60).contains(&seconds) {
        return Err(Error::invalid(format!("A share lasts from a second to {MOST_DAYS} days")));
    }
    Ok((session, find_friend(call, &input.friend).await?, seconds))
}

async fn preview(call: Call, input: Sharing) -> Result<Preview> {
    let (session, Known { id, name, .. }, seconds) = checked(&call, &input).await?;
    let rights = match input.level {
        ShareLevel::View => format!("{name} can read its whole conversation, with secrets masked."),
        ShareLevel::Message => format!("{name} can read its whole conversation, and send it messages."),
        ShareLevel::Answer => format!("{name} can read and message it, and answer its requests below high risk."),
    };
    let steps = vec![rights, format!("It ends after {} minutes, or with the session.", seconds.div_ceil(60))];
    Ok(Preview {
        targets: vec![session.label()],
        steps,
        fingerprint: Some(fingerprint([session.key, id])),
        files: Vec::new(),
    })
}

async fn share(link: Arc<Link>, call: Call, input: Sharing) -> Result<SharedSession> {
    // Or a surface that may not answer could have a friend of its own making answer for it.
    if input.level == ShareLevel::Answer && call.approved_preview().is_none() {
        call.ensure_enabled("request.answer").await?;
    }
    network(&link, &call).await?;
    let (session, friend, seconds) = checked(&call, &input).await?;
    let mut transaction = call.store().begin(Durability::Disk).await?;
    let friend = reread(&mut transaction, friend).await?;
    let share = Share {
        label: session.label(),
        session_key: session.key,
        friend_id: friend.id.clone(),
        friend_name: friend.name.clone(),
        told_until: now(),
        level: input.level,
        expires_at: now() + TimeDelta::seconds(seconds.into()),
    };
    activity::begin(&mut transaction, &share).await?;
    commit(&link, &call, transaction).await?;
    if share.level == ShareLevel::View {
        call.withdraw_proposals_of(&friend.as_requester(), "The share ended.").await?;
    }
    Ok(share.into())
}

async fn unshare(link: Arc<Link>, call: Call, input: Unsharing) -> Result<()> {
    let (session, friend) = (call.session(&input.session_id).await?, find_friend(&call, &input.friend).await?);
    let mut transaction = call.store().begin(Durability::Disk).await?;
    let mut all = shares::all(&mut *transaction).await?.into_iter();
    let share = all.find(|share| share.is_for(&session.key, &friend.id));
    let share = share.ok_or_else(|| Error::not_found(format!("That session is not shared with {}", friend.name)))?;
    activity::end(&mut transaction, &share).await?;
    commit(&link, &call, transaction).await?;
    call.withdraw_proposals_of(&friend.as_requester(), "The share ended.").await
}

async fn list(call: Call, _: NoInput) -> Result<Vec<SharedSession>> {
    let all = shares::all(call.store().reader()).await?.into_iter();
    Ok(all.filter(|share| share.expires_at > now()).map(Into::into).collect())
}
