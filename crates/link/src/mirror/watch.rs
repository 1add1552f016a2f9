//! Reads a peer's feed into its mirror.

use std::collections::BTreeMap;

use sayso_inbox::Target;
use sayso_model::{Change, Error, Machine, Result, ShareLevel, State, Topic, limits, lock};
use sayso_store::requests;

use super::{Copies, Key, Mirror, local_key};
use crate::{
    conversation::Conversation,
    service::Context,
    wire::{self, LONGEST_FRAME, News, Question, Thing},
};

const MOST_THINGS: usize = 2 * limits::OPEN_REQUESTS as usize;
const MOST_MIB_OF_A_MACHINE: usize = 256;
const MOST_MIB_OF_A_FRIEND: usize = 64;
/// A shorter one could be what someone types for a request here.
const SHORTEST_ID_OF_A_FRIEND: usize = 16;

/// `None` removes it.
type Batch = BTreeMap<Key, Option<(Thing, Option<ShareLevel>)>>;

/// Until the connection or the feed ends.
pub async fn watch(context: &Context, conversation: &Conversation, machine: Machine) -> Result<()> {
    let most_mib = if machine.share.is_some() { MOST_MIB_OF_A_FRIEND } else { MOST_MIB_OF_A_MACHINE };
    let mut feed = conversation.open(&Question::Watch).await?;
    let (mut batch, mut sizes, mut total, mut is_first) = (Batch::new(), BTreeMap::new(), 0, true);
    loop {
        let (news, size) = wire::read::<Result<News>>(&mut feed, LONGEST_FRAME).await?;
        match news? {
            News::Put { mut thing, share } => {
                let key = thing.adopt(&machine);
                if is_acceptable(context, &machine, &thing).await? {
                    total = total + size - sizes.insert(key.clone(), size).unwrap_or(0);
                    batch.insert(key, Some((thing, share)));
                }
            }
            News::Remove { target, id } => {
                let key = (target, if target == Target::Session { local_key(&machine.id, &id) } else { id });
                if let Some(size) = sizes.remove(&key) {
                    total -= size;
                    batch.insert(key, None);
                }
            }
            News::Done => {
                let mut changes: Vec<Change> =
                    batch.iter().map(|(key, put)| change(key, put.as_ref().map(|it| &it.0))).collect();
                if is_first {
                    changes = [Topic::Links, Topic::Requests, Topic::Sessions, Topic::Notices].map(Change::of).into();
                }
                context.link.mirrors.apply(&machine, std::mem::take(&mut batch), std::mem::take(&mut is_first));
                changes.into_iter().for_each(|change| context.inbox.publish(change));
            }
        }
        if sizes.len().max(batch.len() / 2) > MOST_THINGS || total > most_mib << 20 {
            return Err(Error::failed(format!(
                "It shows more than the limit of {MOST_THINGS} things or {most_mib} MiB"
            )));
        }
    }
}

async fn is_acceptable(context: &Context, machine: &Machine, thing: &Thing) -> Result<bool> {
    let is_own_machine = machine.share.is_none();
    Ok(match thing {
        Thing::Request(detail) => {
            let row = &detail.request.row;
            let is_plain = row.id.len() >= SHORTEST_ID_OF_A_FRIEND && row.id == row.id.trim().to_lowercase();
            (is_own_machine || is_plain)
                && row.state == State::Open
                && requests::starting_with(context.store.reader(), &row.id).await?.is_empty()
        }
        Thing::Session(_) => true,
        // A friend's come as letters, which this inbox words itself.
        Thing::Notice(_) => is_own_machine,
    })
}

fn change((target, id): &Key, put: Option<&Thing>) -> Change {
    let (topic, session_key) = match (target, put) {
        (_, Some(Thing::Request(detail))) => (Topic::Requests, detail.request.row.session_key.clone()),
        (Target::Request, _) => (Topic::Requests, None),
        (Target::Session, _) => (Topic::Sessions, Some(id.clone())),
        (Target::Notice, _) => (Topic::Notices, None),
    };
    Change { topic, id: Some(id.clone()), session_key }
}

impl Copies {
    /// The first batch of a connection is all that there is.
    fn apply(&self, machine: &Machine, batch: Batch, is_first: bool) {
        let mut others = lock(&self.0);
        let empty = || Mirror { machine: machine.clone(), things: BTreeMap::new(), former: Default::default() };
        let mut mirror = others.remove(&machine.id).unwrap_or_else(empty);
        if is_first {
            mirror.machine = machine.clone();
            let gone: Vec<Key> = mirror.things.keys().filter(|key| !batch.contains_key(key)).cloned().collect();
            gone.iter().for_each(|key| mirror.remove(key));
        }
        for (key, put) in batch {
            let rival = others.values_mut().find(|other| other.things.contains_key(&key));
            match (put, rival) {
                (None, _) => mirror.remove(&key),
                (Some(_), Some(rival)) if machine.share.is_some() || rival.machine.share.is_none() => {}
                (Some(put), rival) => {
                    drop(rival.map(|rival| rival.things.remove(&key)));
                    mirror.things.insert(key, put);
                }
            }
        }
        others.insert(machine.id.clone(), mirror);
    }
}
