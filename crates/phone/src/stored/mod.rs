//! This feature's queries.

pub mod devices;
pub mod pushes;
