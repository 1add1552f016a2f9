//! Keeps the endpoint, and a line to each peer, as the settings and the peers call for.

use std::{collections::HashMap, sync::Arc, time::Duration};

use sayso_inbox::Inbox;
use sayso_model::{Caller, Change, Error, Result, Settings, SettingsView, Topic, lock};
use sayso_store::{Store, Transaction};
use serde_json::json;
use tokio::task::{AbortHandle, JoinSet};
use tokio_util::sync::CancellationToken;

use crate::{
    Link, activity, guest, line, nearby,
    network::{Network, Plan},
    stored::{outbox, peers},
};

/// At login, the keyring may not be up yet.
const TRY_AGAIN_AFTER: Duration = Duration::from_secs(30);
const TIME_TO_SAY_GOODBYE: Duration = Duration::from_secs(1);

/// What came of the plan that the service has last followed. `None` is off.
pub type State = Option<(Plan, Result<Arc<Network>>)>;

/// What connections and background work use.
#[derive(Clone)]
pub struct Context {
    pub link: Arc<Link>,
    pub inbox: Inbox,
    pub store: Store,
    pub network: Arc<Network>,
}

impl Context {
    pub fn publish(&self, topics: &[Topic]) {
        topics.iter().for_each(|topic| self.inbox.publish(Change::of(*topic)));
    }

    /// For a change to a peer, a share or the outbox.
    pub async fn commit(&self, transaction: Transaction) -> Result<()> {
        self.link.commit(transaction, |topic| self.publish(&[topic])).await
    }
}

impl Link {
    pub(crate) async fn commit(&self, mut transaction: Transaction, publish: impl Fn(Topic)) -> Result<()> {
        peers::forget_strangers(&mut transaction).await?;
        transaction.commit().await?;
        self.ties.send_replace(());
        [Topic::Links, Topic::Notices].into_iter().for_each(publish);
        Ok(())
    }

    /// Waits for the service to catch up with these settings.
    pub(crate) async fn network(&self, settings: impl Fn() -> Settings) -> Result<Arc<Network>> {
        let mut states = self.state.subscribe();
        let is_current = |state: &State| state.as_ref().map(|(plan, _)| plan) == Plan::of(&settings()).as_ref();
        let state = states.wait_for(is_current).await.map_err(|_| Error::unavailable("Sayso is closing"))?.clone();
        let off = "Linking is off. Switch it on in Settings → Machines, or run `sayso config set link.enabled true`";
        state.ok_or_else(|| Error::unavailable(off))?.1
    }
}

pub struct Service {
    pub link: Arc<Link>,
    pub inbox: Inbox,
    pub store: Store,
}

impl Service {
    /// After `stop`, it tells its peers and frees the port.
    pub async fn run(self, stop: CancellationToken) {
        let mut changes = self.inbox.subscribe(&Caller::app());
        while !stop.is_cancelled() {
            let plan = self.plan().await;
            let superseded = async {
                loop {
                    changes.until_any_of(&[Topic::Settings]).await;
                    if self.plan().await != plan {
                        break;
                    }
                }
            };
            let (mut tasks, mut network) = (JoinSet::new(), None);
            tokio::select! {
                () = stop.cancelled() => {}
                () = superseded => {}
                () = self.follow(plan.clone(), &mut network, &mut tasks) => {}
            }
            tasks.shutdown().await;
            if let Some(network) = network {
                self.leave(&network).await;
            }
        }
    }

    async fn plan(&self) -> Option<Plan> {
        let view: SettingsView = self.inbox.call(&Caller::app(), "settings.get", json!({})).await.ok()?;
        Plan::of(&view.values)
    }

    /// Returns when it is time to try again.
    async fn follow(&self, plan: Option<Plan>, kept: &mut Option<Arc<Network>>, tasks: &mut JoinSet<()>) {
        let Some(plan) = plan else {
            self.tell(None);
            return std::future::pending().await;
        };
        let opened = Network::open(plan.clone(), &self.link.secrets, &self.store).await.map(Arc::new);
        self.tell(Some((plan, opened.clone())));
        let network = match opened {
            Ok(network) => kept.insert(network).clone(),
            Err(error) => {
                tracing::warn!(%error, "linking does not work");
                return tokio::time::sleep(TRY_AGAIN_AFTER).await;
            }
        };
        if network.plan.is_visible {
            tasks.spawn(nearby::announce(network.clone()));
        }
        let context =
            Context { link: self.link.clone(), inbox: self.inbox.clone(), store: self.store.clone(), network };
        tasks.spawn(guest::receive_all(context.clone()));
        tasks.spawn(activity::follow(context.clone()));
        let (mut ties, mut lines) = (self.link.ties.subscribe(), HashMap::new());
        loop {
            if let Err(error) = keep_lines(&context, &mut lines, tasks).await {
                tracing::warn!(%error, "cannot read whom to link with");
            }
            while tasks.try_join_next().is_some() {}
            let _ = ties.changed().await;
        }
    }

    fn tell(&self, state: State) {
        self.link.state.send_replace(state);
        self.inbox.publish(Change::of(Topic::Links));
    }

    async fn leave(&self, network: &Network) {
        self.link.state.send_replace(None);
        *lock(&self.link.offer) = Default::default();
        self.link.contacts.keep_only(|_| false);
        self.link.mirrors.keep_only(|_| false);
        self.inbox.publish(Change::of(Topic::All));
        let _ = tokio::time::timeout(TIME_TO_SAY_GOODBYE, network.endpoint.close()).await;
    }
}

/// By the peer's id. A line starts afresh when what it mirrors changes.
type Lines = HashMap<String, (Option<peers::Role>, AbortHandle)>;

async fn keep_lines(context: &Context, lines: &mut Lines, tasks: &mut JoinSet<()>) -> Result<()> {
    let (link, reader) = (&context.link, context.store.reader());
    let (peers, with_letters) = (peers::all(reader).await?, outbox::addressees(reader).await?);
    let needing_a_line = peers.iter().filter(|peer| peer.is_trusted() || with_letters.contains(&peer.id));
    let wanted: HashMap<&str, _> = needing_a_line.map(|peer| (peer.id.as_str(), peer.mirrored_as())).collect();
    for (id, (_, line)) in lines.extract_if(|id, (role, _)| wanted.get(id.as_str()) != Some(role)) {
        line.abort();
        link.contacts.with(&id, |contact| contact.conversation = None);
        if link.mirrors.keep_only(|mirrored| mirrored != id) {
            context.publish(&[Topic::All]);
        }
    }
    link.contacts.keep_only(|id| wanted.contains_key(id));
    for (id, role) in wanted {
        if !lines.contains_key(id) {
            lines.insert(id.to_owned(), (role, tasks.spawn(line::keep(context.clone(), id.to_owned()))));
        } else if with_letters.iter().any(|addressee| addressee == id) {
            link.contacts.with(id, |contact| contact.wake.notify_one());
        }
    }
    Ok(())
}
