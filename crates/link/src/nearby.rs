//! Finding people on the same network, by mDNS. Only an inbox with `link.visible` announces itself.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use futures_util::StreamExt;
use iroh::{
    Watcher,
    address_lookup::{AddressLookup, EndpointData},
};
use iroh_mdns_address_lookup::{DiscoveryEvent, MdnsAddressLookup, MdnsAddressLookupBuilder};
use sayso_model::{Error, Result};

use crate::{
    code::Code,
    network::{Network, address_of},
};

const SERVICE: &str = "sayso";
const TIME_TO_LOOK: Duration = Duration::from_secs(3);
/// It answers whoever looks at once, so it need hardly ask for itself.
const CADENCE: Duration = Duration::from_secs(600);
const MOST_FOUND: usize = 200;

fn start(builder: MdnsAddressLookupBuilder, network: &Network) -> Result<MdnsAddressLookup> {
    let started = builder.service_name(SERVICE).build(network.endpoint.id());
    started.map_err(|error| Error::unavailable(format!("Cannot look on this network: {error:#}")))
}

/// Until this future is dropped.
pub async fn announce(network: Arc<Network>) {
    let mut addresses = network.endpoint.watch_addr().stream();
    let mut _announcer = None;
    // Anew on each network, since it keeps to the interfaces that it started with.
    while let Some(address) = addresses.next().await {
        let mut data = EndpointData::new(address.addrs.into_iter().collect());
        data.set_user_data(network.plan.name.parse().ok());
        let started = start(MdnsAddressLookup::builder().discovery_cadence(CADENCE), &network);
        _announcer =
            started.inspect(|it| it.publish(&data)).inspect_err(|error| tracing::warn!(%error, "not visible")).ok();
    }
}

pub async fn look(network: &Network) -> Result<Vec<Code>> {
    let looker = start(MdnsAddressLookup::builder().advertise(false), network)?;
    let mut events = looker.subscribe().await;
    let mut found = BTreeMap::new();
    let _ = tokio::time::timeout(TIME_TO_LOOK, async {
        while let Some(event) = events.next().await.filter(|_| found.len() < MOST_FOUND) {
            if let DiscoveryEvent::Discovered { endpoint_info: info, .. } = event
                && let Some(name) = info.user_data()
            {
                let (id, address) = (info.endpoint_id, address_of(&info.to_endpoint_addr()));
                found.insert(id, Code { id, address, name: name.to_string(), secret: None });
            }
        }
    })
    .await;
    Ok(found.into_values().collect())
}
