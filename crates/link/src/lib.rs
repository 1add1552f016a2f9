//! Links inboxes over iroh: the person's own machines, their friends, and shared sessions.
//!
//! Invariants: nothing touches the network until `link.enabled` is set. A peer is known by the key that its
//! connection proves, and reaches the core only through the gate, as the `remote` surface.

mod actions;
mod activity;
mod code;
mod contacts;
mod conversation;
mod guest;
mod letters;
mod line;
mod mirror;
mod nearby;
mod network;
mod service;
mod stored;
pub mod wire;

use std::sync::{Arc, Mutex};

pub use actions::{
    actions,
    friends::{Friend, FriendCode, Nearby},
    machines::{Invitation, LinkedMachine},
    shares::SharedSession,
    status::Status,
};
use sayso_secrets::Secrets;
pub use service::Service;
use tokio::sync::watch;

/// What the actions, the core and the running [`Service`] share.
pub struct Link {
    secrets: Arc<Secrets>,
    state: watch::Sender<service::State>,
    /// Fires after a commit that changed a peer, a share or the outbox.
    ties: watch::Sender<()>,
    offer: Mutex<code::Offer>,
    contacts: contacts::Contacts,
    mirrors: mirror::Copies,
}

impl Link {
    /// Does no I/O.
    pub fn new(secrets: Arc<Secrets>) -> Self {
        Self {
            secrets,
            state: watch::Sender::default(),
            ties: watch::Sender::default(),
            offer: Mutex::default(),
            contacts: contacts::Contacts::default(),
            mirrors: mirror::Copies::default(),
        }
    }
}
