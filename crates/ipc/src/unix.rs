//! A Unix socket that only its owner can open.

use std::{
    fs, io,
    os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
};

use crate::Home;

pub type BlockingStream = std::os::unix::net::UnixStream;
pub type Stream = tokio::net::UnixStream;
pub struct Acceptor(tokio::net::UnixListener);

/// macOS has room for 104 bytes in a socket's address, and Linux for 108.
const LONGEST_ADDRESS: usize = 100;

fn own_uid() -> u32 {
    rustix::process::geteuid().as_raw()
}

pub fn create_private(folder: &Path) -> io::Result<()> {
    fs::DirBuilder::new().mode(0o700).recursive(true).create(folder)
}

/// In the data folder, unless that path is too long for an address.
pub fn published_at(home: &Home) -> PathBuf {
    let usual = home.folder().join("sayso.sock");
    if usual.as_os_str().len() <= LONGEST_ADDRESS {
        return usual;
    }
    PathBuf::from(format!("/tmp/sayso-{}/{}", own_uid(), home.digest()))
}

/// `prepare` gets the folder that is used in place of the data folder, if one is.
fn address(home: &Home, prepare: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<PathBuf> {
    let address = published_at(home);
    let Some(folder) = address.parent().filter(|folder| *folder != home.folder()) else { return Ok(address) };
    prepare(folder)?;
    // Anyone can create names in /tmp, and whoever owns the socket can say "allow".
    let found = fs::symlink_metadata(folder)?;
    if !found.is_dir() || found.uid() != own_uid() || found.mode() & 0o077 != 0 {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, format!("{} is not private", folder.display())));
    }
    Ok(address)
}

pub fn connect_blocking(home: &Home) -> io::Result<BlockingStream> {
    BlockingStream::connect(address(home, |_| Ok(()))?)
}

pub async fn connect(home: &Home) -> io::Result<Stream> {
    Stream::connect(address(home, |_| Ok(()))?).await
}

impl Acceptor {
    pub fn bind(home: &Home) -> io::Result<Self> {
        allow_many_connections();
        let address = address(home, create_private)?;
        let _ = fs::remove_file(&address);
        let listener = tokio::net::UnixListener::bind(&address)?;
        fs::set_permissions(&address, fs::Permissions::from_mode(0o600))?;
        Ok(Self(listener))
    }

    pub async fn accept(&self) -> io::Result<(Stream, Option<u32>)> {
        loop {
            let (stream, _) = self.0.accept().await?;
            // macOS has no credentials for a peer that has already gone.
            if let Ok(peer) = stream.peer_cred()
                && peer.uid() == own_uid()
            {
                return Ok((stream, peer.pid().and_then(|pid| u32::try_from(pid).ok())));
            }
        }
    }
}

/// Each waiting hook holds a descriptor, and the usual soft limit is 1,024, or 256 on macOS.
fn allow_many_connections() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    const WANTED: u64 = if cfg!(target_os = "macos") { 10_240 } else { 16_384 };
    let limit = getrlimit(Resource::Nofile);
    if limit.current.is_some_and(|current| current < WANTED) {
        let current = Some(limit.maximum.map_or(WANTED, |maximum| maximum.min(WANTED)));
        let _ = setrlimit(Resource::Nofile, Rlimit { current, ..limit });
    }
}
