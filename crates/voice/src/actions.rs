use std::sync::Arc;

use sayso_inbox::{Action, ActionSpec, Call, NoInput};
use sayso_model::{Error, Result, Surface, Topic, lock};
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::sync::oneshot;
use ts_rs::TS;

use crate::{
    Voice,
    model::Model,
    service::Signal,
    status::{DownloadProgress, SpeechModel, VoiceStatus},
};

const AREA: &str = "Voice";

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Talk {
    /// True opens the microphone. False closes it, and what was said is acted on.
    held: bool,
}

#[derive(Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
struct Download {
    /// False pauses it.
    running: bool,
}

pub fn actions(voice: &Arc<Voice>) -> Vec<Action> {
    vec![
        ActionSpec::reads("voice.status", "Read the state of voice")
            .about(
                AREA,
                "Whether the microphone is open, what was last heard and said, and whether the model is there.",
            )
            .only_at_the_desk()
            .run_with(voice, status),
        ActionSpec::writes("voice.talk", "Open the microphone")
            .about(AREA, "Listens for as long as the button or the shortcut is held.")
            .only_on(&[Surface::App])
            .reserved_for_people()
            .never_asks()
            .unrecorded()
            .run_with(voice, talk),
        ActionSpec::writes("voice.cancel", "End the conversation")
            .about(AREA, "Stops listening and speaking, and sends nothing.")
            .only_on(&[Surface::App])
            .internal()
            .run_with(voice, |voice, _, _: NoInput| async move { voice.signal(Signal::Cancel) }),
        ActionSpec::writes("voice.model.download", "Download the speech model")
            .about(AREA, "Starts or pauses the download of the model from Hugging Face.")
            .only_on(&[Surface::App])
            .reserved_for_people()
            .never_asks()
            .unrecorded()
            .run_with(voice, download),
    ]
}

async fn status(voice: Arc<Voice>, call: Call, _: NoInput) -> Result<VoiceStatus> {
    let model = voice.model(&call.settings().voice_model);
    let fetching = lock(&voice.fetching);
    let is_of_this_model = fetching.model.as_ref() == model.as_ref().ok();
    let name = model.as_ref().ok().and_then(|model| model.name.clone());
    let presence = model.as_ref().map_err(Clone::clone).and_then(Model::ensure_present);
    let model = SpeechModel {
        is_ready: presence.is_ok(),
        megabytes: model.as_ref().ok().and_then(Model::megabytes),
        download: fetching.progress.filter(|_| is_of_this_model),
        problem: match name {
            Some(_) => fetching.problem.clone().filter(|_| is_of_this_model && presence.is_err()),
            None => presence.err().map(|error| error.message),
        },
        name,
    };
    Ok(VoiceStatus { conversation: lock(&voice.conversation).clone(), model })
}

async fn talk(voice: Arc<Voice>, _: Call, Talk { held }: Talk) -> Result<()> {
    if !held {
        return voice.signal(Signal::Release);
    }
    let (reply, opened) = oneshot::channel();
    voice.signal(Signal::Press(reply))?;
    opened.await.unwrap_or(Ok(()))
}

/// The one download that there can be.
#[derive(Default)]
pub(crate) struct Fetching {
    model: Option<Model>,
    task: Option<tokio::task::JoinHandle<()>>,
    progress: Option<DownloadProgress>,
    problem: Option<String>,
}

async fn download(voice: Arc<Voice>, call: Call, Download { running }: Download) -> Result<()> {
    let earlier = lock(&voice.fetching).task.take();
    if let Some(earlier) = earlier {
        earlier.abort();
        let _has_let_go_of_its_file = earlier.await;
    }
    *lock(&voice.fetching) = Fetching::default();
    if running {
        let model = voice.model(&call.settings().voice_model)?;
        let progress = Some(DownloadProgress { received_mb: 0, total_mb: model.megabytes().unwrap_or_default() });
        let mut fetching = lock(&voice.fetching);
        let task = Some(tokio::spawn(fetch(voice.clone(), call.clone(), model.clone())));
        *fetching = Fetching { model: Some(model), task, progress, problem: None };
    }
    call.publish(Topic::Voice);
    Ok(())
}

async fn fetch(voice: Arc<Voice>, call: Call, model: Model) {
    let megabytes = |bytes: u64| (bytes / 1_000_000) as u32;
    let outcome = model.download(|received, total| {
        // The small files come first, and would run the bar to its end.
        let now = Some(DownloadProgress { received_mb: megabytes(received), total_mb: megabytes(total) });
        if megabytes(total) > 10 && std::mem::replace(&mut lock(&voice.fetching).progress, now) != now {
            call.publish(Topic::Voice);
        }
    });
    let problem = outcome.await.err().map(|error: Error| error.message);
    if problem.is_none() {
        lock(&voice.conversation).problem = None;
    }
    let mut fetching = lock(&voice.fetching);
    (fetching.progress, fetching.problem) = (None, problem);
    call.publish(Topic::Voice);
}
