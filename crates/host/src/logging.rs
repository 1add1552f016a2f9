//! The log: a file a day, kept for a week. It holds ids, kinds and errors, and never what an agent or a person wrote.

use sayso_ipc::Home;
use tracing::Level;
use tracing_appender::rolling::{Builder, Rotation};
use tracing_subscriber::{filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

const FILES_KEPT: usize = 7;

/// A log that cannot be written is no reason not to run.
pub fn start_logging(home: &Home) {
    let _ = home.create();
    let _ = std::fs::create_dir(home.logs());
    let files = Builder::new().rotation(Rotation::DAILY).filename_prefix("sayso").filename_suffix("log");
    match files.max_log_files(FILES_KEPT).build(home.logs()) {
        Ok(file) => {
            // Libraries are left out: what they log is not ours to vouch for.
            let ours = Targets::new().with_target("sayso", Level::INFO);
            let _ = tracing_subscriber::registry()
                .with(tracing_subscriber::fmt::layer().with_writer(file))
                .with(ours)
                .try_init();
        }
        Err(error) => {
            eprintln!("sayso: running without a log, since {} cannot be written: {error}", home.logs().display())
        }
    }
}
