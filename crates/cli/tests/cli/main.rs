//! The real `sayso` binary against a real `sayso serve`, fed with events that Claude Code sent.
#![cfg(unix)]

mod agents_shell;
mod answering;
mod approvals;
mod grants;
mod harness;
mod hook_failures;
mod judge;
mod judge_keys;
mod policies;
mod restarts;
mod scripted_model;
mod sessions;
mod terminal_race;
mod triage;
