//! One task that listens, thinks and speaks in turn.
//!
//! Invariant: the microphone is open only while nothing is spoken, and never without the status saying so. A recording
//! goes to the model's process and nowhere else.

use std::{future::pending, pin::Pin, sync::Arc, time::Duration};

use sayso_attention::language;
use sayso_inbox::Inbox;
use sayso_model::{
    Caller, Change, Error, Result, Session, SettingsView, Topic, lock,
    speech::{Audio, Hearing, LONGEST_UTTERANCE_SECS},
};
use serde_json::json;
use tokio::{
    sync::{mpsc, oneshot},
    task::spawn_blocking,
    time::{Instant, sleep, sleep_until},
};

use crate::{
    Microphone, Recording, Voice,
    dialogue::{Dialogue, Step},
    errands,
    heard::{Heard, Loudness},
    recogniser::Recogniser,
    speaker::Speech,
    status::{Conversation, VoicePhase},
    understanding,
};

/// People let go during their last syllable.
const AFTER_RELEASE: Duration = Duration::from_millis(250);
const LONGEST_HOLD: Duration = Duration::from_secs(LONGEST_UTTERANCE_SECS as u64 - 1);

pub(crate) enum Signal {
    Press(oneshot::Sender<Result<()>>),
    Release,
    Cancel,
}

enum Activity {
    Resting,
    Listening { recording: Box<dyn Recording>, cut_off: Option<String> },
    Thinking { exchange: Exchange, loudness: Loudness, cut_off: Option<String>, sessions: Vec<Session> },
    Speaking { speech: Speech, words: String },
}

type Exchange = Pin<Box<dyn Future<Output = Result<(Recogniser, Hearing)>> + Send>>;

enum Event {
    Signal(Signal),
    TimeIsUp,
    Recognised(Result<(Recogniser, Hearing)>),
    Spoken(Result<()>),
}

pub(crate) struct Service {
    voice: Arc<Voice>,
    inbox: Inbox,
    microphone: Arc<dyn Microphone>,
    recogniser: Option<Recogniser>,
    dialogue: Option<Dialogue>,
    activity: Activity,
    /// When a hold is too long, or a rest ends the conversation.
    deadline: Option<Instant>,
    longest_rest: Duration,
}

impl Service {
    pub fn new(voice: Arc<Voice>, inbox: Inbox, microphone: Arc<dyn Microphone>) -> Self {
        let (activity, longest_rest) = (Activity::Resting, Duration::ZERO);
        Self { voice, inbox, microphone, recogniser: None, dialogue: None, activity, deadline: None, longest_rest }
    }

    pub async fn run(mut self, mut signals: mpsc::UnboundedReceiver<Signal>) {
        loop {
            let event = tokio::select! {
                // A cancel that has arrived must win over an answer that is about to be sent.
                biased;
                Some(signal) = signals.recv() => Event::Signal(signal),
                event = self.activity.outcome() => event,
                () = sleep_until(self.deadline.unwrap_or_else(Instant::now)), if self.deadline.is_some() => Event::TimeIsUp,
            };
            if let Err(error) = self.handle(event).await {
                self.stop_what_goes_on().await;
                self.rest(|shown| shown.problem = Some(error.message));
            }
        }
    }

    async fn handle(&mut self, event: Event) -> Result<()> {
        let is_listening = matches!(self.activity, Activity::Listening { .. });
        match event {
            Event::Signal(Signal::Press(_)) if is_listening => Ok(()),
            Event::Signal(Signal::Press(reply)) => {
                let opened = self.listen().await;
                let _ = reply.send(opened.clone());
                opened
            }
            Event::Signal(Signal::Release) if is_listening => self.think().await,
            Event::Signal(Signal::Release) => Ok(()),
            Event::TimeIsUp if is_listening => Err(Error::invalid(format!(
                "The microphone closes after {} seconds. Nothing was sent",
                LONGEST_HOLD.as_secs()
            ))),
            Event::TimeIsUp | Event::Signal(Signal::Cancel) => {
                self.stop_what_goes_on().await;
                (self.recogniser, self.dialogue, self.deadline) = (None, None, None);
                self.show(|shown| *shown = Conversation::default());
                Ok(())
            }
            Event::Recognised(outcome) => {
                let Activity::Thinking { loudness, cut_off, sessions, .. } = self.take_activity() else {
                    return Ok(());
                };
                let (recogniser, hearing) = outcome?;
                self.recogniser = Some(recogniser);
                let is_suspect = cut_off.is_some() || loudness.is_cut() || loudness.has_more_than(&hearing.text);
                let is_its_own = cut_off.is_some_and(|words| understanding::echoes(&hearing.text, &words));
                self.answer(Heard::of(hearing, is_suspect).filter(|_| !is_its_own), &sessions).await
            }
            Event::Spoken(outcome) => {
                outcome?;
                self.dialogue.iter_mut().for_each(Dialogue::was_spoken);
                self.rest(|_| {});
                Ok(())
            }
        }
    }

    /// Pressing again drops what has not been acted on yet, so it takes a slip of the tongue back.
    async fn listen(&mut self) -> Result<()> {
        let cut_off = self.stop_what_goes_on().await;
        let settings = self.inbox.call::<SettingsView>(&Caller::app(), "settings.get", json!({})).await?.values;
        self.longest_rest = Duration::from_secs(settings.voice_idle_secs.get().into());
        let model = self.voice.model(&settings.voice_model)?;
        model.ensure_present()?;

        self.show(|shown| {
            let (said, request_id) = (shown.said.take(), shown.request_id.take());
            *shown = Conversation { phase: VoicePhase::Listening, said, request_id, ..Conversation::default() };
        });
        let microphone = self.microphone.clone();
        self.activity = Activity::Listening { recording: blocking(move || microphone.open()).await?, cut_off };
        self.deadline = Some(Instant::now() + LONGEST_HOLD);
        if self.recogniser.as_ref().is_none_or(|running| running.folder != model.folder) {
            self.recogniser = Some(Recogniser::start(&self.voice.cli, model.folder)?);
        }
        Ok(())
    }

    async fn think(&mut self) -> Result<()> {
        let Activity::Listening { recording, cut_off } = self.take_activity() else { return Ok(()) };
        sleep(AFTER_RELEASE).await;
        let audio: Audio = blocking(move || recording.finish()).await?;
        self.show(|shown| shown.phase = VoicePhase::Thinking);
        let loudness = Loudness::of(&audio);
        if loudness.is_dead() {
            return Err(Error::unavailable(
                "The microphone gave no sound at all. It may be muted, or the system's privacy settings may keep it from Sayso",
            ));
        }
        let Some(recogniser) = self.recogniser.take_if(|_| loudness.has_speech()) else {
            return self.answer(None, &[]).await;
        };
        let sessions = errands::sessions(&self.inbox).await;
        let exchange = Box::pin(recogniser.hear(audio, self.dialogue().expectation(&sessions)));
        self.activity = Activity::Thinking { exchange, loudness, cut_off, sessions };
        Ok(())
    }

    async fn answer(&mut self, heard: Option<Heard>, sessions: &[Session]) -> Result<()> {
        let inbox = self.inbox.clone();
        let dialogue = self.dialogue();
        let turn = dialogue.hear(heard.as_ref(), sessions);
        let needs_screen = matches!(turn.step, Step::Show(_));
        let words = errands::carry_out(turn.step, dialogue, &inbox).await;
        let (tongue, request_id) = (dialogue.tongue(), dialogue.request_id().map(str::to_owned));
        let said = Some(words.clone()).filter(|words| !words.is_empty());
        let phase = if said.is_some() { VoicePhase::Speaking } else { VoicePhase::Idle };
        let (heard, understood) = (heard.map(|heard| heard.text), turn.understood);
        self.show(|shown| {
            *shown = Conversation { phase, heard, understood, said, request_id, needs_screen, problem: None }
        });
        match phase {
            VoicePhase::Speaking => {
                self.activity = Activity::Speaking { speech: Speech::start(&words, tongue)?, words }
            }
            _ => self.rest(|_| {}),
        }
        Ok(())
    }

    /// Gives the words that it cut off, if any.
    async fn stop_what_goes_on(&mut self) -> Option<String> {
        match self.take_activity() {
            Activity::Speaking { speech, words } => {
                speech.hush().await;
                return Some(words);
            }
            Activity::Listening { recording, .. } => drop(blocking(move || recording.finish()).await),
            Activity::Resting | Activity::Thinking { .. } => {}
        }
        None
    }

    fn take_activity(&mut self) -> Activity {
        self.deadline = None;
        std::mem::replace(&mut self.activity, Activity::Resting)
    }

    fn dialogue(&mut self) -> &mut Dialogue {
        self.dialogue.get_or_insert_with(|| Dialogue::new(language::tongue()))
    }

    fn rest(&mut self, change: impl FnOnce(&mut Conversation)) {
        (self.activity, self.deadline) = (Activity::Resting, Some(Instant::now() + self.longest_rest));
        self.show(|shown| {
            shown.phase = VoicePhase::Idle;
            change(shown);
        });
    }

    fn show(&self, change: impl FnOnce(&mut Conversation)) {
        change(&mut lock(&self.voice.conversation));
        self.inbox.publish(Change::of(Topic::Voice));
    }
}

impl Activity {
    async fn outcome(&mut self) -> Event {
        match self {
            Self::Thinking { exchange, .. } => Event::Recognised(exchange.await),
            Self::Speaking { speech, .. } => Event::Spoken(speech.finished().await),
            Self::Resting | Self::Listening { .. } => pending().await,
        }
    }
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    spawn_blocking(work).await.map_err(|error| Error::failed(format!("The microphone failed: {error}")))?
}
