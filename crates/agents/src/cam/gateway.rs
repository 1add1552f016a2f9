//! The port that CAM posts to.
//!
//! Invariant: it is opened only when the database and CAM's configuration name the same port and token.

use std::{
    net::Ipv4Addr,
    ops::Range,
    sync::{Arc, Weak},
    time::Duration,
};

use async_trait::async_trait;
use sayso_inbox::agent::{Gateway, News, Reporter};
use sayso_model::{Error, NoticeKind, Preview, Result};
use tokio::{
    net::TcpListener,
    sync::{Mutex, watch},
};

use super::{
    install::{self, TOKEN_PREFIX},
    intake::Intake,
    server::{self, Server, TokenHash},
    stored,
};

/// Below the ports that systems hand to outgoing connections, so that it is still free after a restart.
const PORTS: Range<u16> = 20_000..32_000;
const PORTS_TRIED: usize = 50;
/// The core before this one may still be letting go of the port.
const PAUSES_AT_START: [Duration; 3] = [Duration::from_millis(100); 3];

#[derive(Default)]
pub(super) struct CamGateway {
    /// Weak, so that the port closes with the core.
    running: watch::Sender<Option<Weak<Running>>>,
}

struct Running {
    intake: Arc<Intake>,
    server: Mutex<Option<Server>>,
}

enum Status {
    NotConnected,
    Listening { port: u16, token: String },
    Broken(String),
}

impl CamGateway {
    pub async fn run(&self, reporter: Reporter) {
        let running = Arc::new(Running { intake: Arc::new(Intake::new(reporter)), server: Mutex::default() });
        for pause in PAUSES_AT_START {
            if !matches!(running.status(&mut *running.server.lock().await).await, Ok(Status::Broken(_))) {
                break;
            }
            tokio::time::sleep(pause).await;
        }
        self.running.send_replace(Some(Arc::downgrade(&running)));
        if let Err(error) = self.catch_up(&running.intake).await {
            tracing::error!(%error, "could not take up CAM's sessions");
        }
        std::future::pending().await
    }

    async fn catch_up(&self, intake: &Intake) -> Result<()> {
        if let Some(problem) = self.problem().await {
            let title = "CAM cannot reach Sayso".to_owned();
            let news = News { kind: NoticeKind::Warning, title, body: Some(problem), output: None, risk: None };
            intake.reporter.tell(news).await?;
        }
        intake.retire_all_answered().await
    }

    pub async fn intake(&self) -> Result<Arc<Intake>> {
        Ok(self.running().await?.intake.clone())
    }

    /// Posts a test event as CAM would, with what its configuration says. `None` if it is not connected.
    pub async fn probe(&self) -> Result<Option<String>> {
        let running = self.running().await?;
        let status = running.status(&mut *running.server.lock().await).await?;
        match status {
            Status::NotConnected => Ok(None),
            Status::Broken(problem) => Err(Error::unavailable(problem)),
            Status::Listening { port, token } => {
                server::probe(port, &token).await?;
                Ok(Some(format!("A test event with CAM's token reached the inbox on port {port}")))
            }
        }
    }

    async fn running(&self) -> Result<Arc<Running>> {
        let mut changes = self.running.subscribe();
        let running = changes.wait_for(Option::is_some).await.ok().and_then(|running| running.as_ref()?.upgrade());
        running.ok_or_else(|| Error::unavailable("Sayso is closing"))
    }
}

impl Running {
    /// Opens the port first, if it should be open and is not.
    async fn status(&self, server: &mut Option<Server>) -> Result<Status> {
        let Some(entry) = install::installed()? else { return Ok(Status::NotConnected) };
        let hash = TokenHash::of(&entry.token);
        let stored = stored::gateway(self.intake.reporter.store()).await?;
        let Some((port, _)) = stored.filter(|(port, known)| entry.port == Some(*port) && known.is(&hash)) else {
            return Ok(Status::Broken("CAM's address or token is not this inbox's. Run `sayso connect cam`.".into()));
        };
        if server.is_none() {
            match TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await {
                Ok(listener) => *server = Some(Server::start(listener, hash, self.intake.clone())),
                Err(error) => {
                    let advice = "Run `sayso connect cam` to move to a free one.";
                    return Ok(Status::Broken(format!("Sayso cannot listen on port {port}: {error}. {advice}")));
                }
            }
        }
        Ok(Status::Listening { port, token: entry.token })
    }
}

#[async_trait]
impl Gateway for CamGateway {
    async fn preview(&self) -> Result<Preview> {
        let running = self.running().await?;
        let plan = match running.status(&mut *running.server.lock().await).await? {
            Status::Listening { port, token } => install::plan_connect(&port.to_string(), &token)?,
            _ => install::plan_connect("<a free port>", TOKEN_PREFIX)?,
        };
        Ok(plan.preview())
    }

    /// Whoever has taken the old port has been sent the old token, so the two are replaced together.
    async fn open(&self) -> Result<()> {
        let running = self.running().await?;
        let mut server = running.server.lock().await;
        if matches!(running.status(&mut server).await?, Status::Listening { .. }) {
            return Ok(());
        }
        let (listener, port) = bind_a_free_port().await?;
        let token = format!("{TOKEN_PREFIX}{}{}", uuid::Uuid::new_v4().simple(), uuid::Uuid::new_v4().simple());
        let (plan, hash) = (install::plan_connect(&port.to_string(), &token)?, TokenHash::of(&token));
        stored::set_gateway(running.intake.reporter.store(), Some((port, &hash))).await?;
        *server = None;
        plan.apply()?;
        *server = Some(Server::start(listener, hash, running.intake.clone()));
        Ok(())
    }

    async fn close(&self) -> Result<()> {
        let running = self.running().await?;
        let mut server = running.server.lock().await;
        if let Some(server) = server.take() {
            server.stop().await;
        }
        stored::set_gateway(running.intake.reporter.store(), None).await
    }

    /// A configuration that cannot be read is the installer's to explain.
    async fn problem(&self) -> Option<String> {
        let running = self.running().await.ok()?;
        match running.status(&mut *running.server.lock().await).await {
            Ok(Status::Broken(problem)) => Some(problem),
            _ => None,
        }
    }
}

async fn bind_a_free_port() -> Result<(TcpListener, u16)> {
    let mut cause = String::new();
    for _ in 0..PORTS_TRIED {
        let port = PORTS.start + uuid::Uuid::new_v4().as_u128() as u16 % (PORTS.end - PORTS.start);
        match TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await {
            Ok(listener) => return Ok((listener, port)),
            Err(error) => cause = error.to_string(),
        }
    }
    Err(Error::unavailable(format!("Sayso found no port to listen on: {cause}")))
}
