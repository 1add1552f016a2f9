//! What passes between the core and the process that holds the speech model.

use serde::{Deserialize, Serialize};

use crate::keyword::keywords;

keywords!(Tongue { English = "english", Chinese = "chinese" });

/// The model hears no more than this at once.
pub const LONGEST_UTTERANCE_SECS: u32 = 30;

/// The files of a model's folder, the largest last.
pub const MODEL_FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

/// One channel, from -1 to 1. It has no `Debug` and no `Serialize`, so that it cannot end up in a log or a record.
#[derive(Clone)]
pub struct Audio {
    pub samples: Vec<f32>,
    /// In hertz.
    pub rate: u32,
}

impl Audio {
    pub fn from_channels(interleaved: &[f32], channels: u16, rate: u32) -> Self {
        let frames = interleaved.chunks_exact(channels.max(1).into());
        Self { samples: frames.map(|frame| frame.iter().sum::<f32>() / frame.len() as f32).collect(), rate }
    }

    pub fn seconds(&self) -> f32 {
        self.samples.len() as f32 / self.rate as f32
    }
}

/// What the speaker is likely to say.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Expectation {
    pub tongue: Tongue,
    /// Words whose spelling the model should lean to, if it hears English.
    pub english: String,
    pub chinese: String,
}

/// A line of JSON, followed by the samples as little-endian floats. The reply is a line with a `Result<Hearing>`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Utterance {
    pub rate: u32,
    pub samples: usize,
    pub expectation: Expectation,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hearing {
    pub text: String,
    pub tongue: Tongue,
    /// The geometric mean of the probabilities of its tokens, without punctuation.
    pub confidence: f32,
    /// The model's probability that nobody spoke.
    pub no_speech: f32,
    /// What it makes of the same sound when it expects nothing.
    pub unprompted: String,
}
