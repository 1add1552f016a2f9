//! This inbox's connection to one peer: it delivers the outbox, and mirrors what the peer shows it.

use std::time::Duration;

use sayso_inbox::notice;
use sayso_model::{Error, ErrorCode, Machine, Notice, NoticeKind, Result, ShareLevel, Topic};
use sayso_store::{Durability, notices};
use tokio::{sync::Notify, time::Instant};

use crate::{
    conversation::Conversation,
    letters, mirror,
    service::Context,
    stored::{
        outbox,
        peers::{self, Known, Role},
    },
    wire::{Letter, Question},
};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// A peer that comes back dials in, which ends the pause. This is for a network that comes back.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// A conversation that has lasted this long was a success, however it ended.
const STEADY: Duration = Duration::from_secs(20);

/// Dials at least once, which tells a peer that mirrors this inbox where it is now.
pub async fn keep(context: Context, id: String) {
    let wake = context.link.contacts.with(&id, |contact| contact.wake.clone());
    let (mut pause, mut is_first) = (FIRST_PAUSE, true);
    loop {
        let mut began = None;
        let ended = converse(&context, &id, &wake, &mut began).await;
        if std::mem::take(&mut is_first) && began.is_none() {
            note_absence(&context, &id, ended.as_ref().err()).await;
        }
        let problem = ended.as_ref().err().map(|error| error.message.clone());
        context.link.contacts.with(&id, |contact| (contact.conversation, contact.problem) = (None, problem));
        let has_changed = match &ended {
            Err(error) if error.code == ErrorCode::Refused => context.link.mirrors.keep_only(|other| other != id),
            _ => context.link.mirrors.lose_sight_of(&id),
        };
        context.publish(if has_changed {
            &[Topic::Links, Topic::Requests, Topic::Sessions, Topic::Notices]
        } else {
            &[Topic::Links]
        });
        if began.is_some_and(|began| began.elapsed() > STEADY) {
            pause = FIRST_PAUSE;
        }
        tokio::time::sleep(FIRST_PAUSE).await;
        while !has_a_purpose(&context, &id).await.unwrap_or(true) {
            wake.notified().await;
        }
        if ended.is_err() {
            let _ = tokio::time::timeout(pause, wake.notified()).await;
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }
}

/// Without a copy of its requests to mark, only a notice says that a machine's agents may be waiting unseen.
async fn note_absence(context: &Context, id: &str, cause: Option<&Error>) {
    let noting = async {
        let Some(Known { name, is_machine: true, .. }) = peers::get(context.store.reader(), id).await? else {
            return Ok(());
        };
        let mut transaction = context.store.begin(Durability::Process).await?;
        let has_changed = match cause {
            Some(cause) => {
                let told = notice(
                    NoticeKind::Unreachable,
                    &format!("Cannot see the requests of {name}"),
                    Some(&cause.message),
                );
                notices::insert(&mut transaction, &Notice { source: Some(name), ..told }).await?
            }
            None => notices::dismiss_older(&mut transaction, NoticeKind::Unreachable, &name, 0).await?,
        };
        transaction.commit().await?;
        context.publish(if has_changed { &[Topic::Notices] } else { &[] });
        Ok::<_, Error>(())
    };
    if let Err(error) = noting.await {
        tracing::warn!(%error, "could not note whether a machine is there");
    }
}

async fn has_a_purpose(context: &Context, id: &str) -> Result<bool> {
    let reader = context.store.reader();
    let is_mirrored = peers::get(reader, id).await?.is_some_and(|peer| peer.mirrored_as().is_some());
    Ok(is_mirrored || outbox::oldest(reader, id).await?.is_some())
}

/// Succeeds when there is nothing left to say.
async fn converse(context: &Context, id: &str, wake: &Notify, began: &mut Option<Instant>) -> Result<()> {
    let Some(mut peer) = peers::get(context.store.reader(), id).await? else { return Ok(()) };
    let key = id.parse().map_err(|_| Error::failed("Its key is damaged"))?;
    let dial = || context.network.dial(key, &peer.address, peer.is_desk);
    // A handshake with a peer that was down slows its own retries. One that has just dialled in is up.
    let (conversation, card) = tokio::select! {
        dialled = dial() => dialled?,
        dialled = async { wake.notified().await; dial().await } => dialled?,
    };
    *began = Some(Instant::now());
    if let Some(card) = card {
        peer = peers::note_card(&context.store, id, card).await.unwrap_or(peer);
    }
    note_absence(context, id, None).await;
    let held_up = deliver(context, id, &conversation).await?;
    let Some(role) = peer.mirrored_as() else { return held_up.map_or(Ok(()), Err) };
    context
        .link
        .contacts
        .with(id, |contact| (contact.conversation, contact.problem) = (Some(conversation.clone()), None));
    let posting = async {
        let mut is_held_up = held_up.is_some();
        loop {
            tokio::select! {
                () = wake.notified() => {}
                () = tokio::time::sleep(LONGEST_PAUSE), if is_held_up => {}
            }
            is_held_up = deliver(context, id, &conversation).await?.is_some();
        }
    };
    tokio::select! {
        ended = mirror::watch(context, &conversation, label(peer, role)) => ended,
        ended = posting => ended,
    }
}

fn label(Known { id, name, login, .. }: Known, role: Role) -> Machine {
    let share = (role == Role::Friend).then_some(ShareLevel::View);
    Machine { id, name, reachable: true, login: login.filter(|_| share.is_none()), share }
}

/// In order. Gives the reason if the peer wants the next letter later.
async fn deliver(context: &Context, id: &str, conversation: &Conversation) -> Result<Option<Error>> {
    while let Some((letter_id, letter)) = outbox::oldest(context.store.reader(), id).await? {
        let is_an_acceptance = matches!(letter, Letter::Accepted);
        let was_refused = match conversation.exchange::<()>(&Question::Letter { id: letter_id.clone(), letter }).await?
        {
            Err(error) if !matches!(error.code, ErrorCode::Refused | ErrorCode::Invalid) => return Ok(Some(error)),
            reply => reply.is_err(),
        };
        let mut transaction = context.store.begin(Durability::Process).await?;
        // The request has been withdrawn meanwhile.
        if is_an_acceptance
            && was_refused
            && let Some(mut peer) = peers::get(&mut *transaction, id).await?
        {
            letters::part(&mut transaction, &mut peer).await?;
            peers::save(&mut transaction, &peer).await?;
        }
        outbox::remove(&mut transaction, id, &letter_id).await?;
        context.commit(transaction).await?;
    }
    Ok(None)
}
