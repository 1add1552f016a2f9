//! Linking the person's own machines.

use std::sync::Arc;

use sayso_inbox::{Action, ActionSpec, Call, NoInput};
use sayso_model::{Error, Preview, Result, Timestamp, lock, now};
use sayso_store::Durability;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Entered, Named, commit, find, network, reread};
use crate::{
    Link,
    code::{Code, fingerprint_of},
    stored::{
        outbox,
        peers::{self, Known, tidy_name},
    },
    wire::{self, Card, Letter},
};

const AREA: &str = "Machines";

pub(super) fn actions(link: &Arc<Link>) -> Vec<Action> {
    vec![
        // Its result is a secret, which a queued call would store and hand to its requester.
        ActionSpec::writes("link.invite", "Make a code for linking")
            .about(AREA, "Makes a one-time code. The inbox that enters it can read and answer this one.")
            .only_at_the_desk()
            .reserved_for_people()
            .never_asks()
            .run_with(link, invite),
        ActionSpec::writes("machine.link", "Link a machine")
            .about(AREA, "Enters another machine's one-time code, so that its requests come to this inbox.")
            .gives_access()
            .preview(|_, input| std::future::ready(preview_linking(&input)))
            .run_with(link, enter),
        ActionSpec::reads("machine.list", "List machines")
            .about(AREA, "The machines whose requests come here, and those that can answer this inbox's.")
            .only_at_the_desk()
            .run_with(link, list),
        ActionSpec::writes("machine.unlink", "Unlink a machine")
            .about(AREA, "Ends a link in both directions, at once.")
            .only_at_the_desk()
            .reserved_for_people()
            .always_in_app()
            .summary(|input: &Named| format!("Unlink the machine {}", tidy_name(&input.id)))
            .preview(|call, input| async move {
                let Known { id, name, .. } = find_machine(&call, &input.id).await?;
                Ok(Preview { targets: vec![name], fingerprint: Some(id), ..Preview::default() })
            })
            .run_with(link, unlink),
    ]
}

#[derive(Serialize, Deserialize, TS)]
#[ts(rename = "LinkInvitation")]
pub struct Invitation {
    pub code: String,
    pub expires_at: Timestamp,
}

#[derive(Serialize, Deserialize, TS)]
pub struct LinkedMachine {
    /// Its public key.
    pub id: String,
    pub name: String,
    pub fingerprint: String,
    /// Its requests come to this inbox.
    pub shows_here: bool,
    /// It can read and answer this inbox.
    pub answers_here: bool,
    pub reachable: bool,
    /// What goes to it passes through a relay.
    pub relayed: bool,
    pub last_seen_at: Option<Timestamp>,
    pub problem: Option<String>,
}

fn describe(link: &Link, peer: Known) -> LinkedMachine {
    link.contacts.with(&peer.id.clone(), |contact| LinkedMachine {
        fingerprint: fingerprint_of(&peer.id),
        id: peer.id,
        name: peer.name,
        shows_here: peer.is_machine,
        answers_here: peer.is_desk,
        reachable: contact.is_connected(),
        relayed: contact.conversation.as_ref().is_some_and(|open| open.is_relayed()),
        last_seen_at: peer.last_seen_at,
        problem: contact.problem.clone().filter(|_| !contact.is_connected()),
    })
}

async fn find_machine(call: &Call, name: &str) -> Result<Known> {
    find(call, name, Known::is_linked, |name| format!("There is no machine “{name}”. `sayso machines` lists them"))
        .await
}

async fn invite(link: Arc<Link>, call: Call, _: NoInput) -> Result<Invitation> {
    // Or a surface that may not answer could make itself a machine that may.
    call.ensure_enabled("request.answer").await?;
    let network = network(&link, &call).await?;
    network.home_relay().await;
    let (secret, expires_at) = lock(&link.offer).renew(now());
    let (id, name) = (network.endpoint.id(), network.plan.name.clone());
    Ok(Invitation { code: Code { id, address: network.address(), name, secret: Some(secret) }.spelled()?, expires_at })
}

fn preview_linking(input: &Entered) -> Result<Preview> {
    let (Code { id, name, .. }, _) = Code::of_a_machine(&input.code)?;
    let steps = vec![
        "Its requests, sessions and notices come to this inbox.".to_owned(),
        format!("Its fingerprint is {}.", fingerprint_of(&id.to_string())),
    ];
    Ok(Preview { targets: vec![tidy_name(&name)], steps, ..Preview::default() })
}

async fn enter(link: Arc<Link>, call: Call, input: Entered) -> Result<LinkedMachine> {
    let (code, _) = Code::of_a_machine(&input.code)?;
    let (network, id) = (network(&link, &call).await?, code.id.to_string());
    if id == network.id() {
        return Err(Error::invalid("That is this inbox's own code. Enter it on the other machine"));
    }
    let joining = async {
        let (conversation, _) = network.dial(code.id, &code.address, false).await?;
        conversation.ask::<Card>(&wire::join_with(&input.code)?).await
    };
    let name = tidy_name(&code.name);
    let card = joining.await.map_err(|error| Error::new(error.code, format!("Cannot link {name}. {error}")))?;
    let mut transaction = call.store().begin(Durability::Disk).await?;
    let peer = peers::get_or_new(&mut transaction, &id, &card).await?;
    let peer = Known { is_machine: true, login: card.login, last_seen_at: Some(now()), ..peer };
    peers::save(&mut transaction, &peer).await?;
    outbox::remove_unlinking(&mut transaction, &id).await?;
    commit(&link, &call, transaction).await?;
    Ok(LinkedMachine { reachable: true, ..describe(&link, peer) })
}

async fn list(link: Arc<Link>, call: Call, _: NoInput) -> Result<Vec<LinkedMachine>> {
    Ok(peers::all(call.store().reader())
        .await?
        .into_iter()
        .filter(Known::is_linked)
        .map(|peer| describe(&link, peer))
        .collect())
}

async fn unlink(link: Arc<Link>, call: Call, input: Named) -> Result<()> {
    let peer = find_machine(&call, &input.id).await?;
    let mut transaction = call.store().begin(Durability::Disk).await?;
    let peer = Known { is_machine: false, is_desk: false, ..reread(&mut transaction, peer).await? };
    peers::save(&mut transaction, &peer).await?;
    outbox::add_new(&mut transaction, &peer.id, &Letter::Unlinked).await?;
    commit(&link, &call, transaction).await?;
    call.withdraw_proposals_of(&peer.as_requester(), "Whoever proposed it is no longer linked.").await
}
