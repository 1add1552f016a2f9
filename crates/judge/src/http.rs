//! One POST, with no redirects and a bounded reply.

use std::{
    net::{Ipv4Addr, Ipv6Addr},
    sync::{Mutex, PoisonError},
};

use reqwest::{Client, StatusCode, header::HeaderMap, redirect};
use sayso_model::{Error, Result};
use serde_json::Value;

use crate::endpoint::Endpoint;

const LONGEST_REPLY: usize = 256 * 1024;

#[derive(Default)]
pub(crate) struct Http {
    /// With the origin that it was built for.
    client: Mutex<Option<(String, Client)>>,
}

impl Http {
    pub async fn post(&self, endpoint: &Endpoint, headers: HeaderMap, body: &Value) -> Result<(StatusCode, Vec<u8>)> {
        let failed = |what: &str, error: reqwest::Error| {
            Error::unavailable(format!("{what} {}: {}", endpoint.origin(), root_cause(&error.without_url())))
        };
        let client = self.client(endpoint).map_err(|error| failed("Cannot set up a connection to", error))?;
        let sending = client.post(endpoint.url.clone()).headers(headers).body(body.to_string()).send();
        let mut response = sending.await.map_err(|error| failed("Cannot reach", error))?;
        let mut reply = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| failed("Lost the connection to", error))? {
            if reply.len() + chunk.len() > LONGEST_REPLY {
                return Err(Error::failed(format!("Its reply is longer than {} KiB", LONGEST_REPLY / 1024)));
            }
            reply.extend_from_slice(&chunk);
        }
        Ok((response.status(), reply))
    }

    fn client(&self, endpoint: &Endpoint) -> reqwest::Result<Client> {
        let mut kept = self.client.lock().unwrap_or_else(PoisonError::into_inner);
        match &*kept {
            Some((origin, client)) if *origin == endpoint.origin() => Ok(client.clone()),
            _ => Ok(kept.insert((endpoint.origin(), build(endpoint)?)).1.clone()),
        }
    }
}

fn build(endpoint: &Endpoint) -> reqwest::Result<Client> {
    // It fails only if a provider is installed already.
    #[allow(deprecated, reason = "the other provider, aws-lc, builds slowly and would run code before every hook")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut builder = Client::builder()
        .user_agent(concat!("sayso/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none())
        // A pool of idle connections would wake up to tend them.
        .pool_max_idle_per_host(0);
    if endpoint.is_loopback() {
        let loopback = [(Ipv4Addr::LOCALHOST, 0).into(), (Ipv6Addr::LOCALHOST, 0).into()];
        builder = builder.no_proxy().resolve_to_addrs("localhost", &loopback);
        if !endpoint.is_encrypted() {
            // So that a local model also works on a system without root certificates.
            builder = builder.tls_certs_only([]);
        }
    }
    builder.build()
}

fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
