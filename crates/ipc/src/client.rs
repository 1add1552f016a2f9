use std::{
    io::{self, BufRead, Write},
    time::Duration,
};

use sayso_model::{Change, Error, ErrorCode, Outcome, Result};
use serde_json::Value;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    time::{Instant, sleep, timeout},
};

use crate::{FromClient, FromCore, Home, Origin, system, wire};

/// How long a waiting client keeps looking for a core that has gone, in case it is only restarting.
pub const RECONNECT_WINDOW: Duration = Duration::from_secs(8);
pub const RECONNECT_PAUSE: Duration = Duration::from_millis(100);
/// The core accepts a call before it runs it. Past this, it is stuck.
const ACCEPT_TIME: Duration = Duration::from_secs(10);

/// The hook's end of a connection, which needs no async runtime.
pub struct BlockingConnection(io::BufReader<system::BlockingStream>);

impl BlockingConnection {
    pub fn open(home: &Home) -> io::Result<Self> {
        system::connect_blocking(home).map(|stream| Self(io::BufReader::new(stream)))
    }

    pub fn send(&mut self, message: &FromClient) -> io::Result<()> {
        self.0.get_mut().write_all(&wire::encode(message)?)
    }

    pub fn receive(&mut self) -> io::Result<FromCore> {
        let mut line = Vec::new();
        self.0.read_until(b'\n', &mut line)?;
        wire::decode(&line).map_err(io::Error::other)
    }
}

/// Calls the running core. Each call has its own connection, so a client outlives a restart.
#[derive(Clone)]
pub struct Client {
    home: Home,
    origin: Origin,
}

pub struct Subscription(BufReader<system::Stream>);

enum Failure {
    NotRunning(io::Error),
    /// The core went away after it got the message.
    Lost,
    Said(Error),
}

impl Client {
    pub fn new(home: Home, origin: Origin) -> Self {
        Self { home, origin }
    }

    pub async fn invoke(&self, action: &str, args: Value) -> Result<Outcome> {
        self.try_invoke(action, args).await.map_err(|failure| self.explain(failure))
    }

    /// For a wait that is safe to repeat: it carries on if the core restarts meanwhile.
    pub async fn invoke_across_restarts(&self, action: &str, args: Value) -> Result<Outcome> {
        self.invoke_until_answered(action, args, Instant::now()).await
    }

    /// Waits for a queued call. The core that queued it may be restarting already.
    pub async fn await_approval(&self, args: Value) -> Result<Outcome> {
        self.invoke_until_answered("approval.wait", args, Instant::now() + RECONNECT_WINDOW).await
    }

    async fn invoke_until_answered(&self, action: &str, args: Value, mut give_up_at: Instant) -> Result<Outcome> {
        loop {
            match self.try_invoke(action, args.clone()).await {
                Err(Failure::Lost) => give_up_at = Instant::now() + RECONNECT_WINDOW,
                Err(Failure::NotRunning(_)) if Instant::now() < give_up_at => {}
                other => return other.map_err(|failure| self.explain(failure)),
            }
            sleep(RECONNECT_PAUSE).await;
        }
    }

    pub async fn subscribe(&self) -> Result<Subscription> {
        let opened = self.open(&FromClient::Subscribe { origin: self.origin.clone() }).await;
        opened.map(Subscription).map_err(|failure| self.explain(failure))
    }

    async fn try_invoke(&self, action: &str, args: Value) -> Result<Outcome, Failure> {
        let call = FromClient::Invoke { action: action.to_owned(), args, origin: self.origin.clone() };
        match receive(&mut self.open(&call).await?).await? {
            FromCore::Outcome(outcome) => Ok(outcome),
            _ => Err(Failure::Lost),
        }
    }

    async fn open(&self, message: &FromClient) -> Result<BufReader<system::Stream>, Failure> {
        let line = wire::encode(message).map_err(|error| Failure::Said(Error::invalid(error.to_string())))?;
        if line.len() > wire::LONGEST_LINE {
            return Err(Failure::Said(wire::too_large()));
        }
        let opening = async {
            let mut stream = BufReader::new(system::connect(&self.home).await.map_err(Failure::NotRunning)?);
            stream.get_mut().write_all(&line).await.map_err(|_| Failure::Lost)?;
            receive(&mut stream).await?;
            Ok(stream)
        };
        let stuck = |_| Failure::Said(Error::unavailable("The inbox is running but does not respond. Restart Sayso"));
        timeout(ACCEPT_TIME, opening).await.map_err(stuck)?
    }

    fn explain(&self, failure: Failure) -> Error {
        let folder = self.home.folder().display();
        let message = match failure {
            Failure::Said(error) => return error,
            Failure::Lost => {
                "The inbox stopped before it replied. Check `sayso history` before you try again".to_owned()
            }
            Failure::NotRunning(error) => match error.kind() {
                io::ErrorKind::NotFound | io::ErrorKind::ConnectionRefused => {
                    format!("No inbox is running for {folder}. Open the Sayso app, or run `sayso serve`")
                }
                _ => format!("Cannot reach the inbox in {folder}: {error}"),
            },
        };
        Error::new(ErrorCode::Unavailable, message)
    }
}

impl Subscription {
    /// `None` once the core has gone.
    pub async fn next(&mut self) -> Option<Change> {
        match receive(&mut self.0).await {
            Ok(FromCore::Change(change)) => Some(change),
            _ => None,
        }
    }
}

async fn receive(stream: &mut BufReader<system::Stream>) -> Result<FromCore, Failure> {
    let mut line = Vec::new();
    if stream.read_until(b'\n', &mut line).await.is_err() || !line.ends_with(b"\n") {
        return Err(Failure::Lost);
    }
    match wire::decode(&line).map_err(Failure::Said)? {
        FromCore::Error(error) => Err(Failure::Said(error)),
        message => Ok(message),
    }
}
