//! The arguments for machines, friends and shares.

use clap::{Args, Subcommand};
use sayso_model::ShareLevel;

use super::Queueing;

#[derive(Subcommand)]
pub enum MachinesCommand {
    /// End a link in both directions
    #[command(after_help = "Example:\n  sayso machines unlink build-1")]
    Unlink { id: String },
}

#[derive(Subcommand)]
pub enum FriendsCommand {
    /// Print the code with which someone can ask to be your friend
    #[command(after_help = "Example:\n  sayso friends code")]
    Code,
    /// List the people on this network who have chosen to be visible
    #[command(after_help = "Example:\n  sayso friends nearby")]
    Nearby,
    /// Send a friend request
    #[command(after_help = "Example:\n  sayso friends add sayso-friend-…")]
    Add { code: String },
    /// Accept a friend request
    #[command(after_help = "Example:\n  sayso friends accept 3f9a")]
    Accept { id: String },
    /// End a friendship, decline or withdraw a request, or unblock
    #[command(visible_aliases = ["decline", "unblock"], after_help = "Example:\n  sayso friends remove Ana")]
    Remove { id: String },
    /// Remove someone, and drop their requests from now on
    #[command(after_help = "Example:\n  sayso friends block 3f9a")]
    Block { id: String },
}

#[derive(Args)]
pub struct Share {
    pub session: String,
    /// A name, or the start of an id
    pub friend: String,
    /// view, message or answer
    #[arg(long, default_value = "view")]
    pub level: ShareLevel,
    /// How long it lasts. The default is eight hours
    #[arg(long = "for", value_name = "SECS")]
    pub for_secs: Option<u32>,
    #[command(flatten)]
    pub queueing: Queueing,
}
