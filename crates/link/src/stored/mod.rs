//! The feature's queries, a module for each table.

pub mod outbox;
pub mod peers;
pub mod port;
pub mod read_letters;
pub mod shares;
