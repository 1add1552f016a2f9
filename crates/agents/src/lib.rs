//! One module for each coding agent, and what they share. Everything here is synchronous.

pub mod claude_code;
pub mod config;
mod installer;
pub mod regular_file;
pub mod reverse_lines;

pub use config::ConfigPlan;
pub use installer::{HookCommand, Installer};
