//! This feature's queries, a module for each table.

pub mod exports;
pub mod prompts;
pub mod skills;
