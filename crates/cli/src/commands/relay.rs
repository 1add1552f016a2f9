use std::time::Duration;

use sayso_relay::{Options, Relay};

use crate::{
    arguments,
    context::{Context, Done, print},
};

/// In the data folder, unless another is named.
pub const DATABASE: &str = "relay.db";

pub async fn run(context: &Context, arguments: arguments::Relay) -> Done {
    let database = match arguments.database {
        Some(database) => database,
        None => context.home.create().map(|()| context.home.folder().join(DATABASE))?,
    };
    let create_key = arguments.create_key.or_else(|| std::env::var("SAYSO_RELAY_CREATE_KEY").ok());
    let relay = Relay::start(Options {
        listen: arguments.listen.0,
        database,
        public_url: arguments.public_url,
        create_key: create_key.map(|key| sayso_secrets::tidy_key(&key).map(str::to_owned)).transpose()?,
        life: Duration::from_secs(arguments.life),
        most_rows: arguments.max_messages,
        longest_text: arguments.max_text,
        rooms_per_minute: arguments.rooms_per_minute,
    })
    .await?;
    let told_to_exit = sayso_host::exit_signal();
    print(&format!("ready: {}", relay.url()));
    tokio::select! {
        failed = relay.serve() => Ok(failed?),
        () = told_to_exit => Ok(()),
    }
}
