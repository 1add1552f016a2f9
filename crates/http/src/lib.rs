//! One request, with no redirects and a reply that is bounded or streamed.

use std::{
    net::{Ipv4Addr, Ipv6Addr},
    sync::Mutex,
};

use reqwest::{Client, RequestBuilder, redirect};
pub use reqwest::{Method, StatusCode, header::HeaderMap};
pub use sayso_model::is_loopback;
use sayso_model::{Error, Result, lock};
pub use url::Url;

const LONGEST_REPLY_TO_A_POST: usize = 256 * 1024;

#[derive(Default)]
pub struct Http {
    /// With the origin that it was built for.
    client: Mutex<Option<(String, Client)>>,
}

pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

/// A reply that is too large to hold, piece by piece.
pub struct Download {
    response: reqwest::Response,
}

impl Download {
    pub fn status(&self) -> StatusCode {
        self.response.status()
    }

    pub fn headers(&self) -> &HeaderMap {
        self.response.headers()
    }

    pub fn length(&self) -> Option<u64> {
        self.response.content_length()
    }

    pub async fn next_chunk(&mut self) -> Result<Option<impl AsRef<[u8]> + use<>>> {
        let chunk = self.response.chunk().await;
        chunk.map_err(|error| failed("Lost the connection to", self.response.url(), error))
    }
}

impl Http {
    /// From the byte `from` on, if the server answers 206.
    pub async fn download(&self, url: &Url, from: u64) -> Result<Download> {
        self.begin(url, |client| match from {
            0 => client.get(url.clone()),
            _ => client.get(url.clone()).header("range", format!("bytes={from}-")),
        })
        .await
    }

    pub async fn post(&self, url: &Url, headers: HeaderMap, body: String) -> Result<(StatusCode, Vec<u8>)> {
        self.submit(Method::POST, url, headers, body.into()).await.map(|reply| (reply.status, reply.body))
    }

    pub async fn get(&self, url: &Url, longest_reply: usize) -> Result<(StatusCode, Vec<u8>)> {
        self.send(url, longest_reply, |client| client.get(url.clone())).await.map(|reply| (reply.status, reply.body))
    }

    pub async fn submit(&self, method: Method, url: &Url, headers: HeaderMap, body: Vec<u8>) -> Result<Reply> {
        self.exchange(method, url, headers, body, LONGEST_REPLY_TO_A_POST).await
    }

    pub async fn exchange(
        &self,
        method: Method,
        url: &Url,
        headers: HeaderMap,
        body: Vec<u8>,
        longest_reply: usize,
    ) -> Result<Reply> {
        self.send(url, longest_reply, |client| client.request(method, url.clone()).headers(headers).body(body)).await
    }

    async fn send(
        &self,
        url: &Url,
        longest_reply: usize,
        request: impl FnOnce(Client) -> RequestBuilder,
    ) -> Result<Reply> {
        let mut download = self.begin(url, request).await?;
        let mut reply = Vec::new();
        while let Some(chunk) = download.next_chunk().await? {
            if reply.len() + chunk.as_ref().len() > longest_reply {
                return Err(Error::failed(format!("Its reply is longer than {} KiB", longest_reply / 1024)));
            }
            reply.extend_from_slice(chunk.as_ref());
        }
        Ok(Reply { status: download.status(), headers: std::mem::take(download.response.headers_mut()), body: reply })
    }

    async fn begin(&self, url: &Url, request: impl FnOnce(Client) -> RequestBuilder) -> Result<Download> {
        let client = self.client(url).map_err(|error| failed("Cannot set up a connection to", url, error))?;
        let sending = request(client).send();
        Ok(Download { response: sending.await.map_err(|error| failed("Cannot reach", url, error))? })
    }

    fn client(&self, url: &Url) -> reqwest::Result<Client> {
        let mut kept = lock(&self.client);
        match &*kept {
            Some((origin, client)) if *origin == origin_of(url) => Ok(client.clone()),
            _ => Ok(kept.insert((origin_of(url), build(url)?)).1.clone()),
        }
    }
}

/// No error quotes a value, which may be a secret.
pub fn headers<'a>(pairs: impl IntoIterator<Item = (&'static str, &'a str)>) -> Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    for (name, value) in pairs {
        headers.insert(name, value.parse().map_err(|_| Error::invalid(format!("The {name} header is wrong")))?);
    }
    Ok(headers)
}

#[allow(deprecated, reason = "the other provider, aws-lc, builds slowly and would run code before every hook")]
pub fn crypto() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

fn build(url: &Url) -> reqwest::Result<Client> {
    // It fails only if a provider is installed already.
    let _ = crypto().install_default();
    let mut builder = Client::builder()
        .user_agent(concat!("sayso/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none())
        // A pool of idle connections would wake up to tend them.
        .pool_max_idle_per_host(0);
    if is_loopback(url) {
        let loopback = [(Ipv4Addr::LOCALHOST, 0).into(), (Ipv6Addr::LOCALHOST, 0).into()];
        builder = builder.no_proxy().resolve_to_addrs("localhost", &loopback);
        if url.scheme() != "https" {
            // So that a local model also works on a system without root certificates.
            builder = builder.tls_certs_only([]);
        }
    }
    builder.build()
}

/// No error quotes more of the URL than its origin, since the rest may hold a secret.
fn failed(what: &str, url: &Url, error: reqwest::Error) -> Error {
    Error::unavailable(format!("{what} {}: {}", origin_of(url), root_cause(&error.without_url())))
}

fn origin_of(url: &Url) -> String {
    url.origin().ascii_serialization()
}

fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
