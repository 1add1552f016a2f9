//! What a letter from another inbox does here.
//!
//! Invariant: a letter has its effect once, in the transaction that notes it as read. A stranger's can only ask for
//! friendship, or take that back.

use chrono::TimeDelta;
use sayso_inbox::notice;
use sayso_model::{Error, Friendship, Notice, NoticeKind, Result, now};
use sayso_store::{Durability, StoreError, notices};
use sqlx::SqliteConnection;

use crate::{
    activity,
    service::Context,
    stored::{
        outbox,
        peers::{self, Known},
        read_letters, shares,
    },
    wire::{Card, Letter},
};

const LONGEST_ID: usize = 64;
const MOST_REQUESTS_OF_ONE_A_DAY: u32 = 3;
const MOST_REQUESTS_OF_ALL_AN_HOUR: u32 = 10;
const MOST_WAITING_REQUESTS: usize = 50;
const MOST_LETTERS_OF_ONE_AN_HOUR: u32 = 1_000;

pub async fn read(context: &Context, peer_id: &str, card: &Card, id: &str, letter: Letter) -> Result<()> {
    if id.len() > LONGEST_ID {
        return Err(Error::invalid("The letter's id is too long"));
    }
    if !deserves_a_write(context, peer_id, id, &letter).await? {
        return Ok(());
    }
    let mut transaction = context.store.begin(Durability::Disk).await?;
    if read_letters::contains(&mut *transaction, peer_id, id).await? {
        return Ok(());
    }
    let mut peer = peers::get_or_new(&mut transaction, peer_id, card).await?;
    let is_friend_request = matches!(letter, Letter::FriendRequest);
    let db = &mut *transaction;
    let was_let_in = peer.calls_as();
    match (letter, peer.friendship) {
        (Letter::FriendRequest, None) => {
            ensure_room_for_a_request(db, peer_id).await?;
            // An earlier refusal that is still on its way would end the new request.
            outbox::remove_about_friendship(db, peer_id).await?;
            peer.friendship = Some(Friendship::Received);
            notices::insert(db, &about_friend(&peer, &format!("{} wants to be your friend", peer.name))).await?;
        }
        // The two requests have crossed, or it has lost its own record.
        (Letter::FriendRequest, Some(Friendship::Sent | Friendship::Friend)) => befriend(db, &mut peer).await?,
        (Letter::Accepted, Some(Friendship::Sent)) => {
            peer.friendship = Some(Friendship::Friend);
            notices::insert(db, &about_friend(&peer, &format!("{} is now your friend", peer.name))).await?;
        }
        (Letter::Parted, Some(Friendship::Sent | Friendship::Received | Friendship::Friend)) => {
            part(db, &mut peer).await?
        }
        (Letter::Unlinked, _) if peer.is_linked() => {
            (peer.is_machine, peer.is_desk) = (false, false);
            let title = format!("The machine {} has unlinked", peer.name);
            notices::insert(db, &notice(NoticeKind::Paired, &title, None)).await?;
        }
        (Letter::Activity { session_key, label, activity }, Some(Friendship::Friend)) => {
            activity::post(db, &activity::told_by(&peer, &session_key, &label, &activity)).await?;
        }
        _ => return Ok(()),
    }
    peers::save(db, &peer).await?;
    read_letters::insert(db, peer_id, id, is_friend_request).await?;
    context.commit(transaction).await?;
    if was_let_in.is_some() && peer.calls_as() != was_let_in {
        context.inbox.withdraw_proposals_of(&peer.as_requester(), "Whoever proposed it is no longer linked.").await?;
    }
    Ok(())
}

/// Only reads, so that no stranger can keep the database's writer from the agents' hooks.
async fn deserves_a_write(context: &Context, peer_id: &str, id: &str, letter: &Letter) -> Result<bool> {
    let db = &mut *context.store.reader().acquire().await.map_err(StoreError::from)?;
    if read_letters::contains(&mut *db, peer_id, id).await? {
        return Ok(false);
    }
    let peer = peers::get(&mut *db, peer_id).await?;
    let is_linked = peer.as_ref().is_some_and(Known::is_linked);
    let has_an_effect = match (letter, peer.and_then(|peer| peer.friendship)) {
        (Letter::Unlinked, _) => is_linked,
        (Letter::Activity { .. }, Some(Friendship::Friend)) | (Letter::Accepted, Some(Friendship::Sent)) => true,
        (Letter::Accepted, Some(Friendship::Friend)) => false,
        (Letter::Activity { .. } | Letter::Accepted, _) => return Err(Error::refused("Only a friend can send that")),
        // To someone who is blocked, the request looks like one that waits.
        (Letter::FriendRequest, Some(Friendship::Received)) | (_, Some(Friendship::Blocked)) => false,
        (Letter::FriendRequest, None) => ensure_room_for_a_request(db, peer_id).await.map(|()| true)?,
        (Letter::FriendRequest | Letter::Parted, friendship) => friendship.is_some(),
    };
    let recent = read_letters::count_of(db, peer_id, now() - TimeDelta::hours(1), false).await?;
    if has_an_effect && recent >= MOST_LETTERS_OF_ONE_AN_HOUR { Err(later()) } else { Ok(has_an_effect) }
}

pub async fn befriend(db: &mut SqliteConnection, peer: &mut Known) -> Result<()> {
    peer.friendship = Some(Friendship::Friend);
    clear_to_do(db, peer).await?;
    Ok(outbox::add_new(db, &peer.id, &Letter::Accepted).await?)
}

/// With what was shared, and what was still to be told of it.
pub async fn part(db: &mut SqliteConnection, peer: &mut Known) -> Result<()> {
    peer.friendship = None;
    shares::remove_all_of(db, &peer.id).await?;
    outbox::remove_about_friendship(db, &peer.id).await?;
    clear_to_do(db, peer).await
}

fn about_friend(peer: &Known, title: &str) -> Notice {
    Notice { source: Some(peer.name.clone()), ..notice(NoticeKind::Friend, title, None) }
}

async fn clear_to_do(db: &mut SqliteConnection, peer: &Known) -> Result<()> {
    notices::dismiss_older(db, NoticeKind::Friend, &peer.name, 0).await?;
    Ok(())
}

/// A key costs nothing, so there is a limit for all strangers together too.
async fn ensure_room_for_a_request(db: &mut SqliteConnection, peer_id: &str) -> Result<()> {
    let of_this_one = read_letters::count_of(&mut *db, peer_id, now() - TimeDelta::days(1), true).await?;
    let of_all = read_letters::count_friend_requests(&mut *db, now() - TimeDelta::hours(1)).await?;
    let waiting = peers::all(db).await?.iter().filter(|peer| peer.friendship == Some(Friendship::Received)).count();
    let has_room = of_this_one < MOST_REQUESTS_OF_ONE_A_DAY && of_all < MOST_REQUESTS_OF_ALL_AN_HOUR;
    if has_room && waiting < MOST_WAITING_REQUESTS { Ok(()) } else { Err(later()) }
}

fn later() -> Error {
    Error::unavailable("It takes no more for now. Sayso will try again")
}
