//! Other inboxes' connections to this one.
//!
//! Invariant: a peer's rights are read anew for each question, so that taking one away works at once.

mod feed;
mod masking;

use std::{sync::Arc, time::Duration};

use iroh::endpoint::{Connection, RecvStream, SendStream, VarInt};
use sayso_inbox::notice;
use sayso_model::{Caller, Error, NoticeKind, Outcome, Peer, Result, Surface, lock, now};
use sayso_store::{Durability, notices};
use serde_json::{Value, json};
use tokio::{
    sync::Semaphore,
    task::JoinSet,
    time::{Instant, sleep_until, timeout},
};
use tokio_util::sync::CancellationToken;

use crate::{
    letters,
    network::TIME_TO_CONNECT,
    service::Context,
    stored::{
        outbox,
        peers::{self, Known, Role},
        shares,
    },
    wire::{self, Card, Question, VERSIONS, Versions},
};

const MOST_CONNECTIONS: usize = 1024;
const MOST_STRANGERS: usize = 32;
const TIME_FOR_A_STRANGER: Duration = Duration::from_secs(10);
const LONGEST_OF_A_STRANGER: usize = 4 << 10;
const LONGEST_QUESTION: usize = 1 << 20;

pub async fn receive_all(context: Context) {
    let (mut connections, strangers) = (JoinSet::new(), Arc::new(Semaphore::new(MOST_STRANGERS)));
    loop {
        tokio::select! {
            Some(_) = connections.join_next() => {}
            Some(incoming) = context.network.endpoint.accept(), if connections.len() < MOST_CONNECTIONS => {
                let (context, strangers) = (context.clone(), strangers.clone());
                connections.spawn(async move {
                    let Ok(Ok(connection)) = timeout(TIME_TO_CONNECT, incoming).await else { return };
                    let _ = receive(context, &connection, &strangers).await;
                    connection.close(VarInt::from_u32(0), b"");
                });
            }
            else => return,
        }
    }
}

async fn receive(context: Context, connection: &Connection, strangers: &Semaphore) -> Result<()> {
    let (id, shown_out_at) = (connection.remote_id().to_string(), Instant::now() + TIME_FOR_A_STRANGER);
    let mut ties = context.link.ties.subscribe();
    let known = peers::get(context.store.reader(), &id).await?.filter(Known::is_trusted);
    let _seat = known.is_none().then(|| strangers.try_acquire()).transpose().map_err(wire::lost)?;
    let card = timeout(TIME_TO_CONNECT, greet(&context, connection, known)).await.map_err(wire::lost)??;
    let hung_up = CancellationToken::new();
    let _ends_the_waits = hung_up.clone().drop_guard();
    let guest = Arc::new(Guest { context: context.clone(), id: id.clone(), card, hung_up });
    let mut questions = JoinSet::new();
    loop {
        let is_trusted = peers::get(context.store.reader(), &id).await?.is_some_and(|peer| peer.is_trusted());
        tokio::select! {
            biased;
            () = sleep_until(shown_out_at), if !is_trusted => return Ok(()),
            _ = ties.changed() => {}
            stream = connection.accept_bi() => {
                while questions.try_join_next().is_some() {}
                let limit = if is_trusted { LONGEST_QUESTION } else { LONGEST_OF_A_STRANGER };
                questions.spawn(guest.clone().attend(stream.map_err(wire::lost)?, limit));
            }
        }
    }
}

async fn greet(context: &Context, connection: &Connection, known: Option<Known>) -> Result<Card> {
    let (mut sender, mut receiver) = connection.accept_bi().await.map_err(wire::lost)?;
    let (hello, _): (Value, _) = wire::read(&mut receiver, LONGEST_OF_A_STRANGER).await?;
    let own_card = known.as_ref().map(|peer| context.network.card(peer.is_desk));
    wire::write(&mut sender, &Ok::<_, Error>(context.network.hello(own_card))).await?;
    // Before the rest is read, which another version may spell differently.
    if let Err(error) = VERSIONS.agree_with(serde_json::from_value::<Versions>(hello["versions"].clone())?) {
        if let Some(peer) = known {
            context.link.contacts.with(&peer.id, |contact| contact.problem = Some(error.message.clone()));
        }
        // It hangs up once it has read our versions, and words the reason itself.
        connection.closed().await;
        return Err(error);
    }
    let Question::Hello(hello) = serde_json::from_value(hello)? else {
        return Err(Error::invalid("The first question must be hello"));
    };
    if let (Some(peer), Some(card)) = (known, &hello.card) {
        let _ = peers::note_card(&context.store, &peer.id, card.clone()).await;
        context.link.contacts.heard_from(&peer.id, &hello.run);
    }
    Ok(hello.card.unwrap_or_default())
}

struct Guest {
    context: Context,
    id: String,
    card: Card,
    hung_up: CancellationToken,
}

impl Guest {
    async fn attend(self: Arc<Self>, (mut sender, mut receiver): (SendStream, RecvStream), limit: usize) {
        let question = async { timeout(TIME_TO_CONNECT, wire::read(&mut receiver, limit)).await.map_err(wire::lost)? };
        let reply = match question.await {
            Ok((question, _)) => self.answer(question, &mut sender).await,
            Err(error) => Err(error),
        };
        if let Ok(frame) = wire::frame(&reply).or_else(|error| wire::frame(&Err::<(), _>(error))) {
            let _ = sender.write_all(&frame).await;
        }
    }

    async fn answer(&self, question: Question, sender: &mut SendStream) -> Result<Value> {
        Ok(match question {
            Question::Hello(_) => return Err(Error::invalid("Only the first question can be hello")),
            Question::Join { secret } => json!(self.join(&secret).await?),
            Question::Invoke { action, args, origin, from_notification } => {
                let caller = Caller { from_notification, ..self.caller(origin).await? };
                json!(self.invoke(&caller, &action, args).await?)
            }
            Question::Watch => match feed::send(self, sender).await? {},
            Question::Letter { id, letter } => {
                json!(letters::read(&self.context, &self.id, &self.card, &id, letter).await?)
            }
        })
    }

    async fn caller(&self, origin: Surface) -> Result<Caller> {
        let reader = self.context.store.reader();
        let peer = peers::get(reader, &self.id).await?.and_then(|peer| Some((peer.calls_as()?, peer)));
        let (role, peer) = peer.ok_or_else(|| Error::refused("It does not let this inbox in, or no longer does"))?;
        let shares = match role {
            Role::Machine => None,
            Role::Friend => Some(shares::in_force_for(reader, &self.id, now()).await?),
        };
        Ok(Caller::linked(Peer { id: peer.id, origin, shares }, peer.name))
    }

    async fn invoke(&self, caller: &Caller, action: &str, args: Value) -> Result<Outcome> {
        let outcome = self.context.inbox.invoke_until(caller, action, args, self.hung_up.clone()).await;
        match caller.shares() {
            Some(shares) => masking::for_friend(outcome, shares),
            None => outcome,
        }
    }

    /// One that has joined is welcome again, since it may have missed the reply.
    async fn join(&self, secret: &str) -> Result<Card> {
        let (Context { link, store, network, .. }, id) = (&self.context, &self.id);
        let redeemed = lock(&link.offer).redeem(secret, now());
        if !peers::get(store.reader(), id).await?.is_some_and(|peer| peer.is_desk) {
            redeemed?;
            let mut transaction = store.begin(Durability::Disk).await?;
            let peer = Known { is_desk: true, ..peers::get_or_new(&mut transaction, id, &self.card).await? };
            peers::save(&mut transaction, &peer).await?;
            outbox::remove_unlinking(&mut transaction, id).await?;
            let title = format!("Linked with the machine {}", peer.name);
            let body = "It can read this inbox and answer. If it is not yours, unlink it in Settings → Machines.";
            notices::insert(&mut transaction, &notice(NoticeKind::Paired, &title, Some(body))).await?;
            self.context.commit(transaction).await?;
            tracing::info!("a machine has joined");
        }
        Ok(network.card(true))
    }
}
