//! Claude Code, reached through its hooks.

mod edit_preview;
mod hook_entries;
pub mod install;
mod mcp_entry;
pub mod tools;
pub mod transcript;
