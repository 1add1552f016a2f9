//! A named pipe that only its owner can open.

use std::io;

use interprocess::{
    local_socket::{self, GenericNamespaced, ListenerOptions, Name, ToNsName, traits::StreamCommon},
    os::windows::{local_socket::ListenerOptionsExt, security_descriptor::SecurityDescriptor},
};

use crate::Home;

pub type BlockingStream = local_socket::Stream;
pub type Stream = local_socket::tokio::Stream;
pub struct Acceptor(local_socket::tokio::Listener);

/// Pipe names are shared by all users. The core picks a new secret one at each start and leaves it in the
/// data folder, so that nobody else can take the name first and pose as the inbox.
pub fn published_at(home: &Home) -> std::path::PathBuf {
    home.folder().join("pipe-name")
}

fn name(home: &Home) -> io::Result<Name<'static>> {
    std::fs::read_to_string(published_at(home))?.to_ns_name::<GenericNamespaced>()
}

pub fn connect_blocking(home: &Home) -> io::Result<BlockingStream> {
    local_socket::traits::Stream::connect(name(home)?)
}

pub async fn connect(home: &Home) -> io::Result<Stream> {
    <Stream as local_socket::traits::tokio::Stream>::connect(name(home)?).await
}

impl Acceptor {
    pub fn bind(home: &Home) -> io::Result<Self> {
        let name = format!("sayso-{}-{}", home.digest(), uuid::Uuid::new_v4().simple());
        let owner_only = SecurityDescriptor::deserialize(widestring::u16cstr!("D:P(A;;GA;;;OW)"))?;
        let options = ListenerOptions::new().name(name.as_str().to_ns_name::<GenericNamespaced>()?);
        let listener = options.security_descriptor(owner_only).create_tokio()?;
        std::fs::write(published_at(home), &name)?;
        Ok(Self(listener))
    }

    pub async fn accept(&self) -> io::Result<(Stream, Option<u32>)> {
        let stream = local_socket::traits::tokio::Listener::accept(&self.0).await?;
        let pid = stream.peer_creds().ok().and_then(|peer| peer.pid());
        Ok((stream, pid))
    }
}
