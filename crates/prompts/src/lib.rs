//! A library of saved prompts and skills, and their copies in the agents' folders.
//!
//! The core knows this feature only by its [`actions`].

mod actions;
mod assets;
mod export;
mod files;
mod front_matter;
mod library;
mod names;
mod places;
mod plan;
mod source;
mod store;

pub use actions::actions;
pub use places::Places;
