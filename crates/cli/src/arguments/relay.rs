use std::path::PathBuf;

use clap::{Args, value_parser};
use sayso_model::ListenAddress;

#[derive(Args)]
pub struct Relay {
    /// An IP address with a port. It speaks plain HTTP, so put your own HTTPS in front
    #[arg(long, value_name = "ADDR", value_parser = |text: &str| ListenAddress::try_from(text.to_owned()))]
    pub listen: ListenAddress,
    /// The database [default: relay.db, in the data folder]
    #[arg(long, value_name = "FILE")]
    pub database: Option<PathBuf>,
    /// The address in invites [default: that under which a room was made]
    #[arg(long, value_name = "URL")]
    pub public_url: Option<url::Url>,
    /// Only those who know it can make rooms [default: SAYSO_RELAY_CREATE_KEY, if that is set]
    #[arg(long, value_name = "KEY")]
    pub create_key: Option<String>,
    /// How long a room can stay open
    #[arg(long, value_name = "SECS", default_value_t = 72 * 3600, value_parser = value_parser!(u64).range(1..=7 * 24 * 3600))]
    pub life: u64,
    /// For each room
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = value_parser!(u32).range(10..=1000))]
    pub max_messages: u32,
    /// In UTF-16 units
    #[arg(long, value_name = "N", default_value_t = 8000, value_parser = value_parser!(u32).range(500..=50_000))]
    pub max_text: u32,
    /// For all callers together. With 0, no room can be made
    #[arg(long, value_name = "N", default_value_t = 2000)]
    pub rooms_per_minute: u32,
}
