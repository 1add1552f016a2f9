//! Voice: one more surface on the same requests and actions.
//!
//! The shell brings the microphone, and `sayso voice worker` holds the model, so neither is linked through this crate.

mod actions;
mod dialogue;
mod errands;
mod heard;
mod model;
mod reading;
mod recogniser;
mod service;
mod speakable;
mod speaker;
mod status;
mod trial;
mod understanding;
mod wav;

use std::{
    ffi::OsStr,
    path::PathBuf,
    sync::{Arc, Mutex, OnceLock},
};

pub use actions::actions;
pub use model::{MODELS_FOLDER, Model};
use sayso_inbox::Inbox;
use sayso_model::{Error, Result, speech::Audio};
use service::{Service, Signal};
pub use status::{Conversation, VoicePhase, VoiceStatus};
use tokio::{process::Command, sync::mpsc};
pub use trial::{Trial, TrialTurn};
pub use wav::read_wav;

/// Its calls may block.
pub trait Microphone: Send + Sync {
    fn open(&self) -> Result<Box<dyn Recording>>;
}

/// Dropping it closes the microphone too.
pub trait Recording: Send {
    fn finish(self: Box<Self>) -> Result<Audio>;
}

/// What the actions share with the task that holds the conversation.
pub struct Voice {
    data_folder: PathBuf,
    cli: PathBuf,
    signals: OnceLock<mpsc::UnboundedSender<Signal>>,
    conversation: Mutex<Conversation>,
    fetching: Mutex<actions::Fetching>,
}

impl Voice {
    /// `cli` is the `sayso` program. Does no I/O.
    pub fn new(data_folder: PathBuf, cli: PathBuf) -> Self {
        Self { data_folder, cli, signals: OnceLock::new(), conversation: Mutex::default(), fetching: Mutex::default() }
    }

    /// Holds conversations until it is dropped, which closes the microphone and ends the model's process.
    pub fn converse(
        self: &Arc<Self>,
        inbox: Inbox,
        microphone: Arc<dyn Microphone>,
    ) -> impl Future<Output = ()> + use<> {
        let (sender, signals) = mpsc::unbounded_channel();
        let _ = self.signals.set(sender);
        Service::new(self.clone(), inbox, microphone).run(signals)
    }

    fn model(&self, setting: &str) -> Result<Model> {
        Model::named(setting, &self.data_folder)
    }

    fn signal(&self, signal: Signal) -> Result<()> {
        let sent = self.signals.get().and_then(|signals| signals.send(signal).ok());
        sent.ok_or_else(|| Error::unavailable("Only the desktop app listens, and it is not running"))
    }
}

/// A program that opens no console, and ends with its handle.
fn unseen(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    #[cfg(windows)]
    command.creation_flags(0x0800_0000); // CREATE_NO_WINDOW
    command.kill_on_drop(true);
    command
}
