//! The core's side of the pipe to the process that holds the model.

use std::{
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use sayso_model::{
    Error, Result,
    speech::{Audio, Expectation, Hearing, Utterance},
};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    process::Child,
};

/// Enough for a large model on a slow computer.
const PATIENCE: Duration = Duration::from_secs(180);

/// Dropping it ends the process.
pub struct Recogniser {
    pub folder: PathBuf,
    child: Box<Child>,
}

impl Recogniser {
    /// The model loads while the person speaks. What is wrong with it shows at the first utterance.
    pub fn start(cli: &Path, folder: PathBuf) -> Result<Self> {
        let mut command = crate::unseen(cli);
        command
            .args(["voice", "worker"])
            .arg(&folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let child = command.spawn().map_err(|error| {
            Error::unavailable(format!("Cannot start {}, which runs the speech model: {error}", cli.display()))
        })?;
        Ok(Self { folder, child: Box::new(child) })
    }

    /// It takes the recogniser, so that an exchange that is given up or fails leaves none with half a message in it.
    pub async fn hear(mut self, audio: Audio, expectation: Expectation) -> Result<(Self, Hearing)> {
        let reply = tokio::time::timeout(PATIENCE, self.exchange(audio, expectation)).await;
        let reply = reply.map_err(|_| Error::failed("The speech model took too long. Choose a smaller one"))?;
        let hearing =
            reply.ok_or_else(|| Error::failed("The speech model ended unexpectedly, perhaps for lack of memory"))?;
        Ok((self, hearing?))
    }

    async fn exchange(&mut self, audio: Audio, expectation: Expectation) -> Option<Result<Hearing>> {
        let mut message =
            serde_json::to_vec(&Utterance { rate: audio.rate, samples: audio.samples.len(), expectation }).ok()?;
        message.push(b'\n');
        message.extend(audio.samples.into_iter().flat_map(f32::to_le_bytes));
        self.child.stdin.as_mut()?.write_all(&message).await.ok()?;
        let mut reply = String::new();
        BufReader::new(self.child.stdout.as_mut()?).read_line(&mut reply).await.ok()?;
        serde_json::from_str(&reply).ok()
    }
}
