//! This inbox's key and its iroh endpoint.

use std::{
    net::{Ipv4Addr, Ipv6Addr},
    time::Duration,
};

use data_encoding::HEXLOWER;
use iroh::{
    Endpoint, EndpointAddr, EndpointId, RelayMode, SecretKey, TransportAddr, Watcher,
    endpoint::{BindOpts, QuicTransportConfig, VarInt, presets},
    tls::CaTlsConfig,
};
use sayso_model::{Error, ErrorCode, Relay, Result, SecretStore, Settings};
use sayso_secrets::Secrets;
use sayso_store::{Durability, Store};
use tokio::time::timeout;

use crate::{
    conversation::Conversation,
    stored::port,
    wire::{ALPN, Address, Card, Hello, VERSIONS},
};

const KEY_NAME: &str = "link";
const KEY_AUDIENCE: &str = "iroh";
/// iroh sends a sign of life every five seconds.
const SILENCE_MS: u32 = 15_000;
pub const TIME_TO_CONNECT: Duration = Duration::from_secs(15);
const TIME_TO_FIND_THE_RELAY: Duration = Duration::from_secs(4);
/// The endpoint before this one takes a moment to let go of its port.
const TRIES_FOR_THE_PORT: usize = 10;
const BETWEEN_TRIES: Duration = Duration::from_millis(100);
const MOST_ADDRESSES: usize = 8;

/// The settings whose change takes a new endpoint.
#[derive(Clone, PartialEq)]
pub struct Plan {
    pub relay: Relay,
    pub name: String,
    pub is_visible: bool,
    port: u16,
    secret_store: SecretStore,
}

impl Plan {
    pub fn of(settings: &Settings) -> Option<Self> {
        settings.link_enabled.then(|| Self {
            relay: settings.link_relay.clone(),
            name: own_name(settings),
            is_visible: settings.link_visible,
            port: settings.link_port,
            secret_store: settings.secret_store,
        })
    }
}

pub fn own_name(settings: &Settings) -> String {
    crate::stored::peers::tidy_name(Some(&settings.link_name).filter(|name| !name.is_empty()).unwrap_or(&host_name()))
}

fn host_name() -> String {
    gethostname::gethostname().to_string_lossy().into_owned()
}

pub struct Network {
    pub endpoint: Endpoint,
    pub plan: Plan,
    run: String,
}

impl Network {
    pub async fn open(plan: Plan, secrets: &Secrets, store: &Store) -> Result<Self> {
        let key = identity(secrets, plan.secret_store).await?;
        let picked = port::get(store.reader()).await?;
        let wanted = if plan.port == 0 { picked.unwrap_or(0) } else { plan.port };
        let mut bound = bind(&plan.relay, &key, wanted).await;
        for _ in 0..TRIES_FOR_THE_PORT {
            if bound.is_err() {
                tokio::time::sleep(BETWEEN_TRIES).await;
                bound = bind(&plan.relay, &key, wanted).await;
            }
        }
        if bound.is_err() && plan.port == 0 {
            bound = bind(&plan.relay, &key, 0).await;
        }
        let network = Self { endpoint: bound?, plan, run: uuid::Uuid::new_v4().to_string() };
        if network.plan.port == 0 && picked != Some(network.port()) {
            let mut transaction = store.begin(Durability::Process).await?;
            port::set(&mut transaction, network.port()).await?;
            transaction.commit().await?;
        }
        Ok(network)
    }

    pub fn id(&self) -> String {
        self.endpoint.id().to_string()
    }

    pub fn port(&self) -> u16 {
        self.endpoint.bound_sockets().iter().find(|socket| socket.is_ipv4()).map_or(0, |socket| socket.port())
    }

    /// The relay that it is connected to, after a moment's wait for one.
    pub async fn home_relay(&self) -> Option<String> {
        if self.plan.relay != Relay::None {
            let _ = timeout(TIME_TO_FIND_THE_RELAY, self.endpoint.online()).await;
        }
        let relays = self.endpoint.home_relay_status().get();
        relays.iter().find(|relay| relay.is_connected()).map(|relay| relay.url().to_string())
    }

    pub fn address(&self) -> Address {
        let mut address = address_of(&self.endpoint.addr());
        if let Relay::At(url) = &self.plan.relay {
            address.relay = Some(url.to_string());
        }
        address
    }

    pub fn card(&self, with_login: bool) -> Card {
        let user = std::env::var("USER").or_else(|_| std::env::var("USERNAME")).map(|user| format!("{user}@"));
        let login = with_login.then(|| user.unwrap_or_default() + &host_name());
        Card { name: self.plan.name.clone(), address: self.address(), login }
    }

    pub fn hello(&self, card: Option<Card>) -> Hello {
        Hello { versions: VERSIONS, run: self.run.clone(), card }
    }

    /// Also gives what the other side says of itself.
    pub async fn dial(&self, id: EndpointId, address: &Address, is_desk: bool) -> Result<(Conversation, Option<Card>)> {
        let relay = match &self.plan.relay {
            Relay::Default => address.relay.clone(),
            Relay::At(own) => Some(own.to_string()),
            Relay::None => None,
        };
        let relay = relay.and_then(|url| url.parse().ok()).map(TransportAddr::Relay);
        let direct = address.direct.iter().take(MOST_ADDRESSES).copied().map(TransportAddr::Ip);
        let greeting = async {
            let connection = self.endpoint.connect(EndpointAddr::from_parts(id, direct.chain(relay)), ALPN).await;
            Conversation::begin(connection.map_err(silent)?, self.hello(Some(self.card(is_desk)))).await
        };
        timeout(TIME_TO_CONNECT, greeting).await.map_err(silent)?
    }
}

fn silent<Cause>(_: Cause) -> Error {
    Error::unavailable("It does not answer. Check that Sayso runs there, with linking on")
}

pub fn address_of(found: &EndpointAddr) -> Address {
    let direct = found.ip_addrs().take(MOST_ADDRESSES).copied().collect();
    Address { relay: found.relay_urls().next().map(ToString::to_string), direct }
}

async fn bind(relay: &Relay, key: &SecretKey, port: u16) -> Result<Endpoint> {
    let builder = match relay {
        Relay::Default => Endpoint::builder(presets::N0),
        Relay::None => Endpoint::builder(presets::Minimal).relay_mode(RelayMode::Disabled),
        // The system's authorities, since a team's relay may have a certificate from the team's own.
        Relay::At(url) if url.scheme() == "https" => Endpoint::builder(presets::Minimal)
            .relay_mode(RelayMode::custom([url.clone().into()]))
            .ca_tls_config(CaTlsConfig::system()),
        Relay::At(url) => Endpoint::builder(presets::Minimal).relay_mode(RelayMode::custom([url.clone().into()])),
    };
    let transport = QuicTransportConfig::builder()
        .max_idle_timeout(Some(VarInt::from_u32(SILENCE_MS).into()))
        .max_concurrent_uni_streams(VarInt::from_u32(0));
    let failed = |error: &dyn std::fmt::Display| Error::unavailable(format!("Cannot use UDP port {port}: {error}"));
    builder
        .secret_key(key.clone())
        .alpns(vec![ALPN.to_vec()])
        .transport_config(transport.build())
        .bind_addr((Ipv4Addr::UNSPECIFIED, port))
        .and_then(|builder| {
            builder.bind_addr_with_opts((Ipv6Addr::UNSPECIFIED, port), BindOpts::default().set_is_required(false))
        })
        .map_err(|error| failed(&error))?
        .bind()
        .await
        .map_err(|error| failed(&format_args!("{error:#}")))
}

/// Makes the key if there is none yet.
async fn identity(secrets: &Secrets, store: SecretStore) -> Result<SecretKey> {
    match secrets.get(KEY_NAME, KEY_AUDIENCE).await {
        Ok(Some(kept)) => {
            return kept.parse().map_err(|_| Error::new(ErrorCode::Storage, "The key for linking is damaged"));
        }
        Ok(None) => {}
        Err(error) if error.code == ErrorCode::NotFound => {
            tracing::warn!("the key for linking is gone from the keyring")
        }
        Err(error) => return Err(error),
    }
    let key = SecretKey::generate();
    secrets.keep_own_key(store, KEY_NAME, KEY_AUDIENCE, &HEXLOWER.encode(&key.to_bytes())).await?;
    Ok(key)
}
