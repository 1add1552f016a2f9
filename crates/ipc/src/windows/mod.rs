//! A named pipe that only its owner can open.

mod security;
#[cfg(test)]
mod tests;

use std::{
    io,
    os::windows::io::{AsHandle, BorrowedHandle},
    path::PathBuf,
};

use interprocess::{
    local_socket::{self, GenericNamespaced, ListenerOptions, Name, ToNsName, traits::StreamCommon},
    os::windows::{local_socket::ListenerOptionsExt, security_descriptor::SecurityDescriptor},
};
pub use security::create_private;

use crate::Home;

pub type BlockingStream = local_socket::Stream;
pub type Stream = local_socket::tokio::Stream;

pub struct Acceptor {
    listener: local_socket::tokio::Listener,
    name: String,
    published_at: PathBuf,
}

/// Pipe names are shared by all users. The core picks a new one at each start and leaves it in the data folder, so
/// that nobody else can take the name first.
pub fn published_at(home: &Home) -> PathBuf {
    home.folder().join("pipe-name")
}

fn name(home: &Home) -> io::Result<Name<'static>> {
    std::fs::read_to_string(published_at(home))?.to_ns_name::<GenericNamespaced>()
}

/// A core that crashed leaves its pipe's name free for anyone, and whoever holds the pipe can say "allow".
fn check_owner(pipe: BorrowedHandle) -> io::Result<()> {
    if security::owner_of(pipe)? != security::own_user()? {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "its pipe belongs to another user"));
    }
    Ok(())
}

pub fn connect_blocking(home: &Home) -> io::Result<BlockingStream> {
    let stream: BlockingStream = local_socket::traits::Stream::connect(name(home)?)?;
    let BlockingStream::NamedPipe(pipe) = &stream;
    check_owner(pipe.as_handle())?;
    Ok(stream)
}

pub async fn connect(home: &Home) -> io::Result<Stream> {
    let stream = <Stream as local_socket::traits::tokio::Stream>::connect(name(home)?).await?;
    let Stream::NamedPipe(pipe) = &stream;
    check_owner(pipe.as_handle())?;
    Ok(stream)
}

impl Acceptor {
    pub fn bind(home: &Home) -> io::Result<Self> {
        let name = format!("sayso-{}-{}", home.digest(), uuid::Uuid::new_v4().simple());
        Self::named(name, security::for_a_private_pipe()?, home)
    }

    /// Fails if a pipe has that name already. The pipe takes no client from another computer.
    fn named(name: String, access: SecurityDescriptor, home: &Home) -> io::Result<Self> {
        let options = ListenerOptions::new().name(name.as_str().to_ns_name::<GenericNamespaced>()?);
        let listener = options.security_descriptor(access).create_tokio()?;
        std::fs::write(published_at(home), &name)?;
        Ok(Self { listener, name, published_at: published_at(home) })
    }

    pub async fn accept(&self) -> io::Result<(Stream, Option<u32>)> {
        let stream = local_socket::traits::tokio::Listener::accept(&self.listener).await?;
        let pid = stream.peer_creds().ok().and_then(|peer| peer.pid());
        Ok((stream, pid))
    }
}

impl Drop for Acceptor {
    fn drop(&mut self) {
        // The core that takes over may have published its own name by now.
        if std::fs::read_to_string(&self.published_at).is_ok_and(|name| name == self.name) {
            let _ = std::fs::remove_file(&self.published_at);
        }
    }
}
