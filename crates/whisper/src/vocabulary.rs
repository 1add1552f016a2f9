//! Words as tokens, and the tokens that steer the model.

use candle_core::Error;
use sayso_model::speech::Tongue;
use tokenizers::Tokenizer;

/// The model has room for 448 tokens, its own text included.
const LONGEST_PROMPT: usize = 160;

pub struct Vocabulary {
    tokenizer: Tokenizer,
    pub start: u32,
    /// All words come before it.
    pub end: u32,
    pub no_speech: u32,
    earlier_text: u32,
    transcribe: u32,
    no_timestamps: u32,
}

impl Vocabulary {
    pub fn parse(json: &str) -> sayso_model::Result<Self> {
        let tokenizer = Tokenizer::from_bytes(json).map_err(|error| sayso_model::Error::invalid(error.to_string()))?;
        let token = |name: &str| {
            let found = tokenizer.token_to_id(&format!("<|{name}|>"));
            found.ok_or_else(|| sayso_model::Error::invalid(format!("it lacks the token {name}")))
        };
        Ok(Self {
            start: token("startoftranscript")?,
            end: token("endoftext")?,
            no_speech: token("nospeech").or_else(|_| token("nocaptions"))?,
            earlier_text: token("startofprev")?,
            transcribe: token("transcribe")?,
            no_timestamps: token("notimestamps")?,
            tokenizer,
        })
    }

    /// `None` for a model that knows only English. Its vocabulary ends one token earlier.
    pub fn name_of(&self, tongue: Tongue) -> Option<u32> {
        const END_IF_ONLY_ENGLISH: u32 = 50_256;
        let name = if tongue == Tongue::Chinese { "<|zh|>" } else { "<|en|>" };
        self.tokenizer.token_to_id(name).filter(|_| self.end != END_IF_ONLY_ENGLISH)
    }

    /// The model takes `words` for what was said before, and leans to their spelling.
    pub fn prompt(&self, words: &str, tongue: Tongue) -> candle_core::Result<Vec<u32>> {
        let mut prompt = Vec::new();
        if !words.is_empty() {
            let encoded = self.tokenizer.encode_fast(format!(" {words}"), false).map_err(Error::msg)?;
            prompt.push(self.earlier_text);
            // An option's label comes from an agent, and must not steer.
            prompt.extend(encoded.get_ids().iter().filter(|token| **token < self.end).take(LONGEST_PROMPT));
        }
        prompt.push(self.start);
        prompt.extend(self.name_of(tongue).into_iter().flat_map(|name| [name, self.transcribe]));
        prompt.push(self.no_timestamps);
        Ok(prompt)
    }

    pub fn spell(&self, tokens: &[u32]) -> candle_core::Result<String> {
        Ok(self.tokenizer.decode(tokens, true).map_err(Error::msg)?.trim().to_owned())
    }
}
