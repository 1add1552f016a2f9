//! A conversation that changes nothing and says nothing aloud, for `sayso voice try`.

use std::time::Instant;

use sayso_attention::language::tongue_for;
use sayso_model::{
    Language, Request, Response, ResponseKind, Result, Session,
    speech::{Audio, Expectation, Hearing},
};
use serde::Serialize;
use serde_json::Value;

use crate::{
    dialogue::{Dialogue, Step},
    heard::{Heard, Loudness},
};

pub struct Trial {
    dialogue: Dialogue,
    oldest: Option<Request>,
    sessions: Vec<Session>,
}

#[derive(Debug, Default, Serialize)]
pub struct TrialTurn {
    /// Empty for silence or noise.
    pub heard: String,
    pub confidence: Option<f32>,
    /// What the model heard when it expected nothing.
    pub unprompted: Option<String>,
    pub understood: Option<String>,
    /// What would be sent: at once, or once the person's own words have been read back.
    pub response: Option<ResponseKind>,
    /// The same, whole.
    pub answer: Option<Response>,
    pub request_id: Option<String>,
    /// What Sayso would say next, where that does not depend on the inbox.
    pub says: Option<String>,
    /// It would ask for a yes first.
    pub reads_back: bool,
    pub needs_screen: bool,
    pub action: Option<&'static str>,
    pub args: Option<Value>,
    pub speech_seconds: f32,
    /// From the recording to its meaning, without loading the model.
    pub thinking_seconds: f32,
}

impl Trial {
    /// As if `oldest` had just been read out.
    pub fn new(oldest: Option<Request>, sessions: Vec<Session>, language: Language) -> Self {
        let mut trial = Self { dialogue: Dialogue::new(tongue_for(language)), oldest, sessions };
        trial.read_the_request();
        trial
    }

    pub fn turn(
        &mut self,
        audio: &Audio,
        model: impl FnOnce(&Audio, &Expectation) -> Result<Hearing>,
    ) -> Result<TrialTurn> {
        let began = Instant::now();
        self.dialogue.was_spoken();
        let loudness = Loudness::of(audio);
        let hearing =
            loudness.has_speech().then(|| model(audio, &self.dialogue.expectation(&self.sessions))).transpose()?;
        let (confidence, unprompted) = hearing.as_ref().map(|one| (one.confidence, one.unprompted.clone())).unzip();
        let is_suspect = hearing.as_ref().is_some_and(|hearing| loudness.has_more_than(&hearing.text));
        let heard = hearing.and_then(|hearing| Heard::of(hearing, is_suspect));
        let request_id = self.dialogue.request_id().map(str::to_owned);
        let turn = self.dialogue.hear(heard.as_ref(), &self.sessions);
        let mut result = TrialTurn {
            heard: heard.map(|heard| heard.text).unwrap_or_default(),
            confidence,
            unprompted,
            understood: turn.understood,
            answer: self.dialogue.dictated_response(),
            reads_back: self.dialogue.awaits_a_yes(),
            speech_seconds: audio.seconds(),
            request_id,
            ..TrialTurn::default()
        };
        match turn.step {
            Step::Say(words) => result.says = Some(words),
            Step::Show(words) => (result.says, result.needs_screen) = (Some(words), true),
            Step::ReadNext => result.says = self.read_the_request(),
            Step::Send { response, .. } => result.answer = Some(response),
            Step::Run(errand) => (result.action, result.args) = (Some(errand.action), Some(errand.args)),
            Step::End => {}
        }
        result.response = result.answer.as_ref().map(Response::kind);
        result.thinking_seconds = began.elapsed().as_secs_f32();
        Ok(result)
    }

    fn read_the_request(&mut self) -> Option<String> {
        let request = self.oldest.clone().filter(|request| !self.dialogue.has_skipped(&request.row.id))?;
        Some(self.dialogue.present(request))
    }
}
