//! The words that every other crate shares. Nothing here does I/O.

mod keyword;

mod address;
mod agent;
mod caller;
mod change;
mod desktop;
mod error;
mod export;
mod grant;
mod history;
pub mod limits;
mod notice;
mod peer;
mod policy;
mod preview;
mod profile;
mod quiet_hours;
pub mod redaction;
mod report;
mod request;
mod response;
mod room;
mod session;
mod settings;
pub mod speech;
mod subject;
mod terminal;
pub mod text;
mod transcript;
pub mod typescript;

pub use address::*;
pub use agent::*;
pub use caller::*;
pub use change::*;
pub use desktop::*;
pub use error::*;
pub use export::*;
pub use grant::*;
pub use history::*;
pub use notice::*;
pub use peer::*;
pub use policy::*;
pub use preview::*;
pub use profile::*;
pub use quiet_hours::*;
pub use report::*;
pub use request::*;
pub use response::*;
pub use room::*;
pub use session::*;
pub use settings::*;
pub use subject::*;
pub use terminal::*;
pub use transcript::*;

pub type Timestamp = chrono::DateTime<chrono::Utc>;

/// The present, at the millisecond precision that the store keeps.
pub fn now() -> Timestamp {
    chrono::SubsecRound::trunc_subsecs(chrono::Utc::now(), 3)
}

/// For state that is valid after every statement, so that a panic elsewhere does not spoil it.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
