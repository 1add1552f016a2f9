//! The local socket or named pipe, and who is calling.

mod client;
mod home;
mod listener;
pub mod process;
mod wire;

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;

pub use client::{BlockingConnection, Client, RECONNECT_PAUSE, RECONNECT_WINDOW, Subscription};
pub use home::Home;
pub use listener::{Connection, Listener};
pub use wire::{FromClient, FromCore, Origin};
