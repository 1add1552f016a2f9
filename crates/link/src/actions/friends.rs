//! Finding, asking, accepting and parting from friends.

use std::sync::Arc;

use sayso_inbox::{Action, ActionSpec, Call, NoInput};
use sayso_model::{Error, Friendship, Preview, Result, Timestamp};
use sayso_store::Durability;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Entered, Named, commit, find, network, reread};
use crate::{
    Link,
    code::{Code, fingerprint_of},
    letters, nearby,
    stored::{
        outbox,
        peers::{self, Known, tidy_name},
    },
    wire::{Card, Letter},
};

pub(super) const AREA: &str = "Friends";

pub(super) fn actions(link: &Arc<Link>) -> Vec<Action> {
    let parting = |id, title, description| {
        let spec = ActionSpec::writes(id, title).about(AREA, description).only_at_the_desk();
        spec.reserved_for_people().always_in_app().preview(preview_friend)
    };
    vec![
        ActionSpec::reads("friend.list", "List friends")
            .about(AREA, "Friends, the requests sent and received, and who is blocked.")
            .only_at_the_desk()
            .run_with(link, list),
        ActionSpec::reads("friend.code", "Read your invite code")
            .about(AREA, "The code with which someone can ask to be your friend.")
            .only_at_the_desk()
            .run_with(link, code),
        ActionSpec::reads("friend.lookup", "Read an invite code")
            .about(AREA, "The name and the fingerprint in someone's invite code. It asks nobody.")
            .only_at_the_desk()
            .run(|_, input: Entered| std::future::ready(Code::of_a_friend(&input.code).and_then(FriendCode::try_from))),
        ActionSpec::reads("friend.nearby", "Look for people nearby")
            .about(AREA, "Asks the local network, for three seconds, who has chosen to be visible.")
            .only_at_the_desk()
            .run_with(link, look),
        ActionSpec::writes("friend.add", "Send a friend request")
            .about(AREA, "Asks the owner of an invite code to be your friend. It waits until they can be reached.")
            .gives_access()
            .preview(|_, input: Entered| {
                let named = |code: Code| preview(code.id.to_string(), tidy_name(&code.name));
                std::future::ready(Code::of_a_friend(&input.code).map(named))
            })
            .run_with(link, add),
        ActionSpec::writes("friend.accept", "Accept a friend request")
            .about(AREA, "Makes a friend. A friend sees nothing until you share a session.")
            .gives_access()
            .preview(preview_friend)
            .run_with(link, accept),
        parting(
            "friend.remove",
            "Remove a friend",
            "Ends a friendship with its shares, declines or withdraws a request, or unblocks.",
        )
        .alias("friend.decline")
        .run_with(link, |link, call, input| part(link, call, input, None)),
        parting(
            "friend.block",
            "Block someone",
            "As removing, and their requests are dropped without a word from then on.",
        )
        .run_with(link, |link, call, input| part(link, call, input, Some(Friendship::Blocked))),
    ]
}

#[derive(Serialize, Deserialize, TS)]
pub struct Friend {
    /// Their public key.
    pub id: String,
    /// What they called themselves when they asked or were asked.
    pub name: String,
    pub status: Friendship,
    pub fingerprint: String,
    pub reachable: bool,
    pub last_seen_at: Option<Timestamp>,
    /// Something waits in the outbox for them.
    pub undelivered: bool,
    pub problem: Option<String>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct FriendCode {
    pub code: String,
    pub id: String,
    pub name: String,
    pub fingerprint: String,
}

/// Someone on the same network. Nothing here is proved.
pub type Nearby = FriendCode;

impl TryFrom<Code> for FriendCode {
    type Error = Error;

    fn try_from(code: Code) -> Result<Self> {
        let id = code.id.to_string();
        Ok(Self { code: code.spelled()?, name: tidy_name(&code.name), fingerprint: fingerprint_of(&id), id })
    }
}

async fn list(link: Arc<Link>, call: Call, _: NoInput) -> Result<Vec<Friend>> {
    let reader = call.store().reader();
    let with_letters = outbox::addressees(reader).await?;
    let describe = |Known { id, name, friendship, last_seen_at, .. }| {
        let status = friendship?;
        let (reachable, problem) = link.contacts.with(&id, |contact| (contact.is_connected(), contact.problem.clone()));
        let (fingerprint, undelivered) = (fingerprint_of(&id), with_letters.contains(&id));
        let problem = problem.filter(|_| !reachable && (undelivered || status == Friendship::Friend));
        Some(Friend { id, name, status, fingerprint, reachable, last_seen_at, undelivered, problem })
    };
    Ok(peers::all(reader).await?.into_iter().filter_map(describe).collect())
}

async fn listed(link: Arc<Link>, call: Call, id: &str) -> Result<Friend> {
    let found = list(link, call, NoInput {}).await?.into_iter().find(|friend| friend.id == id);
    found.ok_or_else(|| Error::not_found("They have left meanwhile"))
}

async fn code(link: Arc<Link>, call: Call, _: NoInput) -> Result<FriendCode> {
    let network = network(&link, &call).await?;
    let has_a_relay = network.home_relay().await.is_some();
    let mut address = network.address();
    // It may be posted anywhere, so it says where this computer is only if nothing else would find it.
    address.direct.retain(|_| !has_a_relay);
    Code { id: network.endpoint.id(), address, name: network.plan.name.clone(), secret: None }.try_into()
}

async fn look(link: Arc<Link>, call: Call, _: NoInput) -> Result<Vec<Nearby>> {
    nearby::look(&*network(&link, &call).await?).await?.into_iter().map(Nearby::try_from).collect()
}

async fn find_anyone(call: &Call, name: &str) -> Result<Known> {
    let missing = |name: &str| format!("There is no friend or request “{name}”. `sayso friends` lists them");
    find(call, name, |peer| peer.friendship.is_some(), missing).await
}

fn preview(id: String, name: String) -> Preview {
    let steps = vec![format!("Their fingerprint is {}.", fingerprint_of(&id))];
    Preview { targets: vec![name], steps, fingerprint: Some(id), ..Preview::default() }
}

async fn preview_friend(call: Call, input: Named) -> Result<Preview> {
    find_anyone(&call, &input.id).await.map(|peer| preview(peer.id, peer.name))
}

async fn add(link: Arc<Link>, call: Call, input: Entered) -> Result<Friend> {
    let Code { id, address, name, .. } = Code::of_a_friend(&input.code)?;
    let id = id.to_string();
    if id == network(&link, &call).await?.id() {
        return Err(Error::invalid("That is your own code. Give it to your friend, or enter theirs"));
    }
    let mut transaction = call.store().begin(Durability::Disk).await?;
    let mut peer = peers::get_or_new(&mut transaction, &id, &Card { name, address, login: None }).await?;
    match peer.friendship {
        Some(Friendship::Blocked) => {
            return Err(Error::invalid(format!("You have blocked {}. Unblock them first", peer.name)));
        }
        Some(Friendship::Received) => letters::befriend(&mut transaction, &mut peer).await?,
        // The code may bring a newer address.
        Some(Friendship::Friend) => {}
        None | Some(Friendship::Sent) => {
            peer.friendship = Some(Friendship::Sent);
            peers::save(&mut transaction, &peer).await?;
            outbox::add_new(&mut transaction, &id, &Letter::FriendRequest).await?;
        }
    }
    peers::save(&mut transaction, &peer).await?;
    commit(&link, &call, transaction).await?;
    listed(link, call, &id).await
}

async fn accept(link: Arc<Link>, call: Call, input: Named) -> Result<Friend> {
    let peer = find_anyone(&call, &input.id).await?;
    let mut transaction = call.store().begin(Durability::Disk).await?;
    let mut peer = reread(&mut transaction, peer).await?;
    if peer.friendship != Some(Friendship::Received) {
        return Err(Error::invalid(format!("No request from {} is waiting", peer.name)));
    }
    letters::befriend(&mut transaction, &mut peer).await?;
    peers::save(&mut transaction, &peer).await?;
    commit(&link, &call, transaction).await?;
    listed(link, call, &peer.id).await
}

async fn part(link: Arc<Link>, call: Call, input: Named, afterwards: Option<Friendship>) -> Result<()> {
    let peer = find_anyone(&call, &input.id).await?;
    let mut transaction = call.store().begin(Durability::Disk).await?;
    let mut peer = reread(&mut transaction, peer).await?;
    let is_told = peer.friendship != Some(Friendship::Received) || afterwards.is_none();
    letters::part(&mut transaction, &mut peer).await?;
    peer.friendship = afterwards;
    peers::save(&mut transaction, &peer).await?;
    if is_told {
        outbox::add_new(&mut transaction, &peer.id, &Letter::Parted).await?;
    }
    commit(&link, &call, transaction).await?;
    call.withdraw_proposals_of(&peer.as_requester(), "Whoever proposed it is no longer linked.").await
}
