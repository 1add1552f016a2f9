//! Whisper. Only `sayso voice` runs it, in a process of its own, so that no core holds a model.

mod draft;
mod network;
mod spectrogram;
mod vocabulary;
mod worker;

use std::path::Path;

use candle_core::{DType, Device, Tensor};
use candle_nn::{VarBuilder, ops::softmax_last_dim};
use draft::Draft;
use network::{Decoder, Encoder, Progress, Shape};
use sayso_model::{
    Error, Result,
    speech::{Audio, Expectation, Hearing, LONGEST_UTTERANCE_SECS, MODEL_FILES, Tongue},
    text,
};
use spectrogram::{FRAMES_PER_SECOND, Spectrograph};
use vocabulary::Vocabulary;
pub use worker::serve;

/// This much of the silence after the speech is encoded in full.
const SILENCE_SECS: usize = 2;
/// Nobody speaks faster. A text that goes on longer is the model repeating itself.
const MOST_TOKENS_PER_SECOND: f32 = 8.0;
const MOST_TOKENS: usize = 220;
/// A model that is caught in a loop never gets to what else was said.
const MOST_CONFIDENCE_IN_A_LOOP: f32 = 0.3;
/// A word or two say little about their language, so another than the expected one must be this much likelier.
const ODDS_FOR_ANOTHER_TONGUE: f32 = 10.0;

pub struct Whisper {
    spectrograph: Spectrograph,
    encoder: Encoder,
    decoder: Decoder,
    vocabulary: Vocabulary,
    /// Added to the logits, it leaves only words and the end.
    only_words: Tensor,
}

impl Whisper {
    /// From a folder as Hugging Face has it.
    pub fn load(folder: &Path) -> Result<Self> {
        let [config, tokenizer, weights] = MODEL_FILES.map(|name| folder.join(name));
        let shape: Shape = read(&config, |json| Ok(serde_json::from_str(json)?))?;
        let vocabulary = read(&tokenizer, Vocabulary::parse)?;
        let network = || {
            let tensors = candle_core::safetensors::load(&weights, &Device::Cpu)?;
            let weights = VarBuilder::from_tensors(tensors, DType::F32, &Device::Cpu).pp("model");
            let mut only_words = vec![f32::NEG_INFINITY; shape.vocab_size];
            only_words.iter_mut().take(vocabulary.end as usize + 1).for_each(|word| *word = 0.0);
            for token in &shape.suppress_tokens {
                only_words.get_mut(*token as usize).into_iter().for_each(|symbol| *symbol = f32::NEG_INFINITY);
            }
            Ok(Self {
                spectrograph: Spectrograph::new(shape.num_mel_bins)?,
                encoder: Encoder::load(&shape, weights.pp("encoder"))?,
                decoder: Decoder::load(&shape, weights.pp("decoder"))?,
                only_words: Tensor::new(only_words, &Device::Cpu)?,
                vocabulary,
            })
        };
        network().map_err(|error| unusable(&weights, &cause(error)))
    }

    pub fn hear(&self, audio: &Audio, expectation: &Expectation) -> Result<Hearing> {
        self.transcribe(audio, expectation)
            .map_err(|error| Error::failed(format!("The speech model failed: {}", cause(error))))
    }

    fn transcribe(&self, audio: &Audio, expectation: &Expectation) -> candle_core::Result<Hearing> {
        let window = (audio.seconds().ceil() as usize + SILENCE_SECS).min(LONGEST_UTTERANCE_SECS as usize);
        let sound = self.encoder.encode(&self.spectrograph.of(audio, window * FRAMES_PER_SECOND)?)?;
        let fresh = self.decoder.begin(&sound)?;

        let opening = softmax_last_dim(&self.decoder.advance(&mut fresh.clone(), &[self.vocabulary.start])?)?;
        let chance_of = |token: u32| opening.get(token as usize)?.to_scalar::<f32>();
        let weight_of = |tongue| {
            let odds = if tongue == expectation.tongue { ODDS_FOR_ANOTHER_TONGUE } else { 1.0 };
            self.vocabulary.name_of(tongue).map_or(Ok(0.0), chance_of).map(|chance| chance * odds)
        };
        let (tongue, words) = match weight_of(Tongue::Chinese)? > weight_of(Tongue::English)? {
            true => (Tongue::Chinese, &expectation.chinese),
            false => (Tongue::English, &expectation.english),
        };

        let most = MOST_TOKENS.min(8 + (audio.seconds() * MOST_TOKENS_PER_SECOND) as usize);
        let (text, confidence) = self.write(fresh.clone(), self.vocabulary.prompt(words, tongue)?, most)?;
        let (unprompted, _) = self.write(fresh, self.vocabulary.prompt("", tongue)?, most)?;
        Ok(Hearing { text, tongue, confidence, no_speech: chance_of(self.vocabulary.no_speech)?, unprompted })
    }

    /// The likeliest token, one after another. A text that finds no end gets little confidence, or none.
    fn write(&self, mut progress: Progress, mut next: Vec<u32>, most: usize) -> candle_core::Result<(String, f32)> {
        let mut draft = Draft::default();
        while draft.tokens.len() < most {
            let chances = softmax_last_dim(&(self.decoder.advance(&mut progress, &next)? + &self.only_words)?)?;
            let token: u32 = chances.argmax(0)?.to_scalar()?;
            if token == self.vocabulary.end {
                return Ok((self.vocabulary.spell(&draft.tokens)?, draft.confidence()));
            }
            draft.push(token, &self.vocabulary.spell(&[token])?, chances.get(token as usize)?.to_scalar()?);
            next = vec![token];
        }
        let confidence = if draft.keep_one_round() { draft.confidence().min(MOST_CONFIDENCE_IN_A_LOOP) } else { 0.0 };
        Ok((self.vocabulary.spell(&draft.tokens)?, confidence))
    }
}

fn read<T>(file: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let bytes = std::fs::read(file).map_err(|error| unusable(file, &error.to_string()))?;
    text::decode_file(bytes).and_then(|json| parse(&json)).map_err(|error| unusable(file, &error.message))
}

fn unusable(file: &Path, cause: &str) -> Error {
    Error::invalid(format!(
        "{} is not of a Whisper model, or is damaged: {cause}. Delete it, and get it again",
        file.display()
    ))
}

/// Without the backtrace that candle may append.
fn cause(error: candle_core::Error) -> String {
    text::first_line(&error.to_string()).unwrap_or_default().to_owned()
}
