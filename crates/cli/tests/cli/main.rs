//! The real `sayso` binary against a real `sayso serve`, fed with events that Claude Code sent.

mod agents_shell;
mod answering;
mod approvals;
mod backups;
mod cam_connecting;
mod cam_events;
mod cam_harness;
mod cam_lookalikes;
mod cam_ratings;
mod cam_replies;
mod cam_restarts;
mod cam_typing;
mod crashes;
mod faults;
mod grants;
mod harness;
mod hook_failures;
mod installation;
mod judge;
mod judge_keys;
mod limits;
mod policies;
mod restarts;
mod scripted_model;
mod sessions;
mod stored_by_releases;
#[cfg_attr(unix, path = "system/unix.rs")]
#[cfg_attr(windows, path = "system/windows.rs")]
mod system;
mod terminal_race;
mod triage;
mod windows;
