//! The desktop's windows, where the system lets a program list and raise those of another.

#[cfg(windows)]
#[path = "win32.rs"]
mod system;
#[cfg(target_os = "linux")]
#[path = "x11.rs"]
mod system;
#[cfg(not(any(windows, target_os = "linux")))]
mod system {
    use super::{Attempt, Window};

    const CLOSED: &str = "This system does not let Sayso raise a window.";

    pub fn list(_display: Option<String>) -> Attempt<Vec<Window>> {
        Err(CLOSED.to_owned())
    }

    pub fn raise(_display: Option<String>, _window: Window) -> Attempt<()> {
        Err(CLOSED.to_owned())
    }
}

use crate::{Attempt, blocking};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Window {
    pub id: u64,
    pub pid: u32,
}

pub async fn list(display: Option<String>) -> Attempt<Vec<Window>> {
    blocking(move || system::list(display)).await
}

pub async fn raise(display: Option<String>, window: Window) -> Attempt<()> {
    blocking(move || system::raise(display, window)).await
}
