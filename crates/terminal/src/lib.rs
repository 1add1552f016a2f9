//! Takes the person to a session's terminal, or opens one in which it resumes.
//!
//! Invariant: never guess. The process tree says which program holds a session's terminal. Variables are inherited and
//! go stale, so they only say where within that program. What a session reported is never run by a shell, written into
//! a script, or put where it could be read as an option.

mod actions;
mod editor;
mod elsewhere;
pub mod emulators;
mod jump;
pub mod plan;
pub mod processes;
mod program;
mod resume;
pub mod seat;
mod tmux;
mod windows;
mod zellij;

pub use actions::actions;
pub use program::Invocation;
pub use windows::Window;

/// The error is a sentence for the person.
type Attempt<T> = Result<T, String>;

pub type Variables = std::collections::BTreeMap<String, String>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum System {
    Linux,
    MacOs,
    Windows,
}

impl System {
    const THIS: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::MacOs
    } else {
        Self::Linux
    };
}

/// Where the person was taken.
struct Arrival {
    place: String,
    /// What is left for them to do.
    caveat: Option<String>,
}

/// Why they were not.
struct Miss {
    reason: String,
    /// Shows a session that no terminal shows.
    attach_command: Option<String>,
}

impl<T: Into<String>> From<T> for Miss {
    fn from(reason: T) -> Self {
        Self { reason: reason.into(), attach_command: None }
    }
}

/// Work that reads the system, off the core's own threads.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Attempt<T> + Send + 'static) -> Attempt<T> {
    tokio::task::spawn_blocking(work).await.map_err(|error| format!("The system could not be read: {error}."))?
}
