use std::sync::Arc;

use sayso_inbox::{Action, ActionSpec, Call, NoInput};
use sayso_model::{Relay, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::network;
use crate::{Link, code::fingerprint_of, network::own_name};

pub(super) fn action(link: &Arc<Link>) -> Action {
    ActionSpec::reads("link.status", "Read the state of linking")
        .about("Machines", "This inbox's name and key, the relay that it uses, and what keeps linking from working.")
        .only_at_the_desk()
        .run_with(link, status)
}

#[derive(Serialize, Deserialize, TS)]
#[ts(rename = "LinkStatus")]
pub struct Status {
    pub enabled: bool,
    pub name: String,
    /// The public key.
    pub id: Option<String>,
    pub fingerprint: Option<String>,
    pub port: Option<u16>,
    /// The relay that it is connected to.
    pub relay: Option<String>,
    /// Says in a sentence which relay it uses.
    pub route: Option<String>,
    /// Why it is switched on and does not work.
    pub problem: Option<String>,
}

async fn status(link: Arc<Link>, call: Call, _: NoInput) -> Result<Status> {
    let (opened, settings) = (network(&link, &call).await, call.settings());
    let network = opened.as_ref().ok();
    let relay = match network {
        Some(network) => network.home_relay().await,
        None => None,
    };
    let route = network.map(|network| match (&network.plan.relay, &relay) {
        (Relay::None, _) => {
            "It uses no relay and no lookup service, so peers must reach each other directly.".to_owned()
        }
        (Relay::Default, Some(url)) => {
            format!("It uses the public relay {url} and the lookup service of iroh's makers.")
        }
        (Relay::Default, None) => {
            "It uses the public relays of iroh's makers, and cannot reach one at the moment.".to_owned()
        }
        (Relay::At(url), Some(_)) => format!("It uses the relay {url} and no lookup service."),
        (Relay::At(url), None) => format!("It uses the relay {url} and cannot reach it at the moment."),
    });
    Ok(Status {
        enabled: settings.link_enabled,
        name: own_name(&settings),
        id: network.map(|network| network.id()),
        fingerprint: network.map(|network| fingerprint_of(&network.id())),
        port: network.map(|network| network.port()),
        relay,
        route,
        problem: opened.as_ref().err().filter(|_| settings.link_enabled).map(|error| error.message.clone()),
    })
}
