//! Writing into the agents' folders.
//!
//! Invariant: a plan holds the bytes that its preview shows, and writes those or nothing, only below its roots.

mod blob;
mod inner_path;
mod plan;
mod root;
mod write;

pub use blob::{Blob, Bundle, FILE_BYTES};
pub use inner_path::InnerPath;
pub use plan::{FileEdit, FilePlan};
pub use root::Root;

use std::{io, path::Path};

use sayso_model::Error;

pub fn unreadable(path: &Path, error: io::Error) -> Error {
    Error::invalid(format!("Cannot read {}: {error}.", path.display()))
}
