use std::os::fd::OwnedFd;

use tokio::io::{Interest, unix::AsyncFd};

/// A descriptor that becomes readable when a process exits.
pub struct Watch(AsyncFd<OwnedFd>);

impl Watch {
    pub(super) fn on(descriptor: OwnedFd) -> Option<Self> {
        // SAFETY: the `AsyncFd` owns the descriptor, which therefore stays open and the same until it is dropped.
        #[allow(unsafe_code)]
        unsafe { AsyncFd::register_with_interest(descriptor, Interest::READABLE) }.ok().map(Self)
    }

    pub async fn exit(&self) {
        let _ = self.0.readable().await;
    }
}
