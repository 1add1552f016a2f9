use std::io;

use sayso_model::{Error, Result};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};

use crate::{FromClient, FromCore, Home, system, wire};

pub struct Listener(system::Acceptor);

/// The core's end of one connection.
pub struct Connection {
    stream: BufReader<system::Stream>,
    peer_pid: Option<u32>,
}

impl Listener {
    /// Replaces a socket left by an earlier core, so only the holder of the data folder's lock may call this.
    pub fn bind(home: &Home) -> Result<Self> {
        let acceptor = system::Acceptor::bind(home);
        acceptor
            .map(Self)
            .map_err(|error| Error::failed(format!("Cannot listen in {}: {error}", home.folder().display())))
    }

    pub async fn accept(&self) -> io::Result<Connection> {
        let (stream, peer_pid) = self.0.accept().await?;
        Ok(Connection { stream: BufReader::new(stream), peer_pid })
    }
}

impl Connection {
    /// From the kernel, not from the peer.
    pub fn peer_pid(&self) -> Option<u32> {
        self.peer_pid
    }

    /// `None` once the peer has gone.
    pub async fn receive(&mut self) -> Result<Option<FromClient>> {
        let mut line = Vec::new();
        let read = (&mut self.stream).take(wire::LONGEST_LINE as u64 + 1).read_until(b'\n', &mut line).await;
        match read {
            Ok(0) | Err(_) => Ok(None),
            Ok(_) => wire::decode_within_limits(&line).map(Some),
        }
    }

    /// Resolves when the peer goes, or speaks out of turn. Dropping the future loses nothing.
    pub async fn hang_up(&mut self) {
        let _ = self.stream.fill_buf().await;
    }

    pub async fn send(&mut self, message: &FromCore) -> io::Result<()> {
        self.stream.get_mut().write_all(&wire::encode(message)?).await
    }
}
