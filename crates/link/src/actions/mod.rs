pub mod friends;
pub mod machines;
pub mod shares;
pub mod status;

use std::sync::Arc;

use sayso_inbox::{Action, Call};
use sayso_model::{Error, Result};
use sayso_store::Transaction;
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use crate::{
    Link,
    network::Network,
    stored::peers::{self, Known},
};

pub fn actions(link: &Arc<Link>) -> Vec<Action> {
    let status = vec![status::action(link)];
    [status, machines::actions(link), friends::actions(link), shares::actions(link)].into_iter().flatten().collect()
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Named {
    /// Its name, its id, or a unique prefix of the id.
    id: String,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Entered {
    code: String,
}

async fn network(link: &Link, call: &Call) -> Result<Arc<Network>> {
    link.network(|| call.settings()).await
}

async fn commit(link: &Link, call: &Call, transaction: Transaction) -> Result<()> {
    link.commit(transaction, |topic| call.publish(topic)).await
}

/// Among the peers that `counts`. An id comes before a name, which a stranger can choose.
async fn find(call: &Call, name: &str, counts: fn(&Known) -> bool, missing: fn(&str) -> String) -> Result<Known> {
    let (mut found, wanted) = (peers::all(call.store().reader()).await?, name.trim().to_lowercase());
    found.retain(|peer| {
        counts(peer) && !wanted.is_empty() && (peer.id.starts_with(&wanted) || peer.name.to_lowercase() == wanted)
    });
    if let Some(exact) = found.iter().position(|peer| peer.id == wanted) {
        return Ok(found.swap_remove(exact));
    }
    match (found.pop(), found.is_empty()) {
        (Some(peer), true) => Ok(peer),
        (Some(_), false) => Err(Error::invalid(format!("“{name}” has several matches. Give more of the id"))),
        (None, _) => Err(Error::not_found(missing(name))),
    }
}

/// As it is within the transaction, since a letter may have come meanwhile.
async fn reread(transaction: &mut Transaction, peer: Known) -> Result<Known> {
    let gone = || Error::not_found(format!("{} has left meanwhile", peer.name));
    peers::get(&mut **transaction, &peer.id).await?.ok_or_else(gone)
}
