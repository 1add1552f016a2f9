//! Edits to an agent's own configuration files.
//!
//! Invariant: whatever is not Sayso's stays byte for byte, and a file that cannot be understood is not written.

mod file;
mod json;
mod json_layout;
mod json_mask;
mod json_splice;
mod plan;
mod toml;

pub(crate) use file::ConfigFile;
pub(crate) use json::{JsonDocument, Step};
pub use plan::ConfigPlan;
pub(crate) use plan::FileEdit;
pub(crate) use toml::TomlDocument;
