//! The feature's actions, called through the gate of a real inbox, on files in a scratch home.

mod assets;
mod bench;
mod git;
mod prompts;
mod skills;
