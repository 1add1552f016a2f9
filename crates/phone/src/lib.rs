//! The inbox on a phone: the web app's server, pairing, and push notifications.
//!
//! Invariants: nothing listens or is pushed until `phone.listen` is set. A device reaches the core only through the
//! gate, as the `remote` surface. Credentials, pairing codes and the tokens of buttons are kept as hashes.

mod actions;
mod pairing;
mod presence;
mod push;
mod secret;
mod server;
mod service;
mod stored;

use std::sync::{Arc, Mutex};

pub use actions::{
    actions,
    devices::{Device, Invitation},
    push::PushTrial,
    status::Status,
};
pub use push::Message as PushMessage;
use sayso_secrets::Secrets;
pub use server::wire::{FromDevice, ToDevice};
pub use service::Service;

/// What the actions and the running [`Service`] share.
pub struct Phone {
    pairing: Mutex<pairing::Pairing>,
    presence: presence::Presence,
    post: push::Post,
    service: service::Handle,
}

impl Phone {
    /// Does no I/O.
    pub fn new(secrets: Arc<Secrets>) -> Self {
        Self {
            pairing: Mutex::default(),
            presence: presence::Presence::default(),
            post: push::Post::new(secrets),
            service: service::Handle::default(),
        }
    }
}
