//! Serves the app's files, and its API as a WebSocket at `/api`.

mod admission;
mod files;
mod routes;
mod site;
mod socket;
mod tls;
pub mod wire;

use std::{convert::Infallible, net::SocketAddr, sync::Arc, time::Duration};

use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use sayso_model::{Error, Result, Settings, SiteUrl};
pub use site::Site;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpListener,
    task::JoinSet,
    time::timeout,
};

use self::{routes::Routes, tls::Certificate};
use crate::service::Context;

const MOST_CONNECTIONS: usize = 128;
/// For each step of a caller that has not yet shown a credential.
const PATIENCE: Duration = Duration::from_secs(10);
/// Enough to load the app over a poor connection.
const TIME_FOR_FILES: Duration = Duration::from_secs(120);
const LONGEST_HEAD: usize = 32 * 1024;
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(200);

/// The settings whose change takes a new listener.
#[derive(PartialEq)]
pub struct Plan {
    address: SocketAddr,
    url: Option<SiteUrl>,
    tls: Option<tls::Files>,
}

impl Plan {
    pub fn of(settings: &Settings) -> Result<Option<Self>> {
        settings.ensure_phone_is_private()?;
        let tls = settings.phone_certificate.clone().map(|chain| tls::Files {
            key: settings.phone_private_key.clone().unwrap_or_else(|| chain.clone()).0,
            chain: chain.0,
        });
        Ok(settings.phone_listen.map(|address| Self { address: address.0, url: settings.phone_url.clone(), tls }))
    }
}

pub struct Server {
    plan: Plan,
    listener: TcpListener,
    certificate: Option<Certificate>,
    routes: Arc<Routes>,
    context: Context,
    connections: JoinSet<()>,
}

impl Server {
    pub async fn listen(plan: Plan, context: Context) -> Result<Self> {
        let certificate = plan.tls.clone().map(Certificate::load).transpose()?;
        let failed = |error| Error::unavailable(format!("Cannot listen on {}: {error}", plan.address));
        let listener = TcpListener::bind(plan.address).await.map_err(failed)?;
        let site = Site::of(listener.local_addr().map_err(failed)?, certificate.is_some(), plan.url.clone())?;
        let routes = Arc::new(Routes::of(site)?);
        Ok(Self { plan, listener, certificate, routes, context, connections: JoinSet::new() })
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn site(&self) -> &Site {
        &self.routes.site
    }

    /// Nothing is lost if this future is dropped.
    pub async fn accept(&mut self) -> Infallible {
        loop {
            let accepted = tokio::select! {
                Some(_) = self.connections.join_next() => continue,
                accepted = self.listener.accept(), if self.connections.len() < MOST_CONNECTIONS => accepted,
            };
            let Ok((stream, _)) = accepted else {
                tokio::time::sleep(PAUSE_AFTER_ERROR).await;
                continue;
            };
            let _ = stream.set_nodelay(true);
            let (routes, context) = (self.routes.clone(), self.context.clone());
            let acceptor = self.certificate.as_mut().map(Certificate::acceptor);
            self.connections.spawn(async move {
                let Some(acceptor) = acceptor else { return attend(Box::new(stream), &routes, &context).await };
                if let Ok(Ok(stream)) = timeout(PATIENCE, acceptor.accept(stream)).await {
                    attend(Box::new(stream), &routes, &context).await;
                }
            });
        }
    }
}

trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

async fn attend(stream: Box<dyn Stream>, routes: &Routes, context: &Context) {
    let (upgrades, mut upgrade) = tokio::sync::mpsc::unbounded_channel();
    let service = service_fn(|mut request| {
        let response = routes.respond(&request);
        if response.status() == hyper::StatusCode::SWITCHING_PROTOCOLS {
            let _ = upgrades.send(hyper::upgrade::on(&mut request));
        }
        std::future::ready(Ok::<_, Infallible>(response))
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(LONGEST_HEAD);
    let _ = timeout(TIME_FOR_FILES, http.serve_connection(TokioIo::new(stream), service).with_upgrades()).await;
    if let Ok(upgrade) = upgrade.try_recv()
        && let Ok(upgraded) = upgrade.await
    {
        socket::attend(upgraded, context).await;
    }
}
