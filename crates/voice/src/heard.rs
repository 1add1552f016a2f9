//! How far what the model wrote can be trusted.

use sayso_model::speech::{Audio, Hearing, Tongue};

use crate::understanding;

/// Below this, it is as good as noise.
const LEAST_CONFIDENCE: f32 = 0.12;
/// Below this, nothing is sent before it has been read back.
const FAIR_CONFIDENCE: f32 = 0.4;
const HIGH_CONFIDENCE: f32 = 0.75;
const UTMOST_CONFIDENCE: f32 = 0.95;
const MOST_NO_SPEECH: f32 = 0.6;
/// With more sound than this for its words, the model has left some out.
const MOST_SECONDS_A_WORD: f32 = 0.6;
const SPARE_SECONDS: f32 = 0.5;

const FRAMES_PER_SECOND: u32 = 50;
/// The root mean square below which a frame is silent: -54 dB.
const QUIETEST_SPEECH: f32 = 0.002;
/// Speech rises this far above its background. A hiss or a hum does not.
const LEAST_CONTRAST: f32 = 2.0;
const SHORTEST_SPEECH_FRAMES: usize = 5;
const EDGE_FRAMES: usize = 3;

#[derive(Debug, Clone)]
pub struct Heard {
    pub text: String,
    pub tongue: Tongue,
    plain: String,
    confidence: f32,
    /// Words may be missing at its start or end, such as a "don't". Or Sayso itself was speaking.
    is_suspect: bool,
}

impl Heard {
    /// `None` if nobody spoke.
    pub fn of(hearing: Hearing, is_suspect: bool) -> Option<Self> {
        let Hearing { text, tongue, confidence, no_speech, unprompted: plain } = hearing;
        let is_a_garbled_no = understanding::is_a_plain_no(&plain) && understanding::sound_alike(&plain, &text);
        let text = if is_a_garbled_no { plain.clone() } else { text };
        let may_be_noise = no_speech > MOST_NO_SPEECH;
        let is_speech = confidence >= if may_be_noise { FAIR_CONFIDENCE } else { LEAST_CONFIDENCE };
        is_speech.then_some(Self { text, tongue, plain, confidence, is_suspect: is_suspect || may_be_noise })
    }

    /// What else it may have been, none of which is acted on unconfirmed.
    pub fn alternatives(&self) -> impl Iterator<Item = Self> {
        let plain = Some(self.plain.clone()).filter(|_| !understanding::has_a_warning(&self.text));
        let texts = plain.into_iter().chain(understanding::nearest_harmless(&self.text));
        texts.map(|text| Self { text, is_suspect: true, ..self.clone() })
    }

    pub fn is_clear(&self) -> bool {
        !self.is_suspect && self.confidence >= FAIR_CONFIDENCE
    }

    /// What the model wrote when it expected nothing.
    pub fn plain(&self) -> &str {
        &self.plain
    }

    /// One of the two hearings has a negation that the other lacks.
    pub fn may_be_negated(&self) -> bool {
        understanding::has_a_warning(&self.plain) && !understanding::has_a_warning(&self.text)
    }

    /// The model leans to the words that it was told to expect. So a yes must also be there when it expects nothing,
    /// unless it is very clearly heard, and a lone word beyond all doubt.
    pub fn is_a_sure_yes(&self, is_the_same_yes: impl Fn(&str) -> bool) -> bool {
        let stands_alone = match understanding::is_brief(&self.text) {
            true => self.confidence >= UTMOST_CONFIDENCE && self.tongue == Tongue::English,
            false => self.confidence >= HIGH_CONFIDENCE || understanding::sound_alike(&self.plain, &self.text),
        };
        self.is_clear()
            && !self.may_be_negated()
            && !understanding::is_hedged(&self.text)
            && !understanding::casts_doubt(&self.plain)
            && !understanding::is_much_longer(&self.plain, &self.text)
            && (is_the_same_yes(&self.plain) || stands_alone)
    }
}

/// How loud a recording is, frame by frame.
pub struct Loudness(Vec<f32>);

impl Loudness {
    pub fn of(audio: &Audio) -> Self {
        let frames = audio.samples.chunks_exact((audio.rate / FRAMES_PER_SECOND).max(1) as usize);
        let spread = |frame: &[f32]| {
            let mean = frame.iter().sum::<f32>() / frame.len() as f32;
            (frame.iter().map(|sample| (sample - mean).powi(2)).sum::<f32>() / frame.len() as f32).sqrt()
        };
        Self(frames.map(spread).collect())
    }

    /// A real microphone always hisses a little. One that is muted, or that the system withholds, does not.
    pub fn is_dead(&self) -> bool {
        self.0.len() > SHORTEST_SPEECH_FRAMES && self.peak() == 0.0
    }

    pub fn has_speech(&self) -> bool {
        self.spoken_frames() >= SHORTEST_SPEECH_FRAMES
    }

    pub fn has_more_than(&self, text: &str) -> bool {
        let seconds = self.spoken_frames() as f32 / FRAMES_PER_SECOND as f32;
        seconds > SPARE_SECONDS + MOST_SECONDS_A_WORD * understanding::count_words(text) as f32
    }

    fn spoken_frames(&self) -> usize {
        let least = QUIETEST_SPEECH.max(self.background() * LEAST_CONTRAST);
        self.0.iter().filter(|level| **level > least).count()
    }

    /// Someone was in the middle of a word when the microphone opened or closed.
    pub fn is_cut(&self) -> bool {
        let least = (self.peak() / 5.0).max(self.background() * LEAST_CONTRAST);
        self.0.iter().take(EDGE_FRAMES).chain(self.0.iter().rev().take(EDGE_FRAMES)).any(|level| *level > least)
    }

    fn peak(&self) -> f32 {
        self.0.iter().copied().fold(0.0, f32::max)
    }

    fn background(&self) -> f32 {
        let mut levels = self.0.clone();
        levels.sort_by(f32::total_cmp);
        levels.get(levels.len() / 10).copied().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A tenth of a second of a tone for each level.
    fn loudness(levels: &[f32]) -> Loudness {
        let tone = |level: &f32| (0..1600).map(|at| level * (at as f32 / 4.0).sin()).collect::<Vec<_>>();
        Loudness::of(&Audio { samples: levels.iter().flat_map(tone).collect(), rate: 16_000 })
    }

    #[test]
    fn silence_and_a_steady_sound_are_no_speech() {
        for levels in [&[][..], &[0.0; 9], &[0.001, 0.0, 0.001, 0.0], &[0.5; 9]] {
            assert!(!loudness(levels).has_speech(), "{levels:?}");
        }
        assert!(loudness(&[0.05, 0.3, 0.3, 0.05]).has_speech());
        assert!(loudness(&[0.0; 9]).is_dead() && !loudness(&[0.001; 9]).is_dead());
    }

    #[test]
    fn a_clear_yes_is_not_sure_if_the_other_hearing_speaks_against_it() {
        let is_sure = |unprompted: &str| {
            let (text, unprompted) = ("Allow it.".to_owned(), unprompted.to_owned());
            let hearing = Hearing { text, unprompted, tongue: Tongue::English, confidence: 0.9, no_speech: 0.0 };
            Heard::of(hearing, false).unwrap().is_a_sure_yes(|plain| plain.to_lowercase().contains("allow it"))
        };
        assert!(is_sure("Allow it.") && is_sure("A low it."));
        for unprompted in ["Then allow it.", "And allow it.", "Refuse it.", "Nope.", "Skip it."] {
            assert!(!is_sure(unprompted), "{unprompted}");
        }
    }

    #[test]
    fn two_seconds_of_speech_are_more_than_one_word() {
        let long = loudness(&[[0.01; 4].as_slice(), &[0.3; 20], &[0.01; 4]].concat());
        assert!(long.has_more_than("Allow.") && !long.has_more_than("Yes, please allow it."));
    }

    #[test]
    fn speech_at_either_edge_is_cut() {
        assert!(!loudness(&[0.05, 0.3, 0.3, 0.05]).is_cut());
        assert!(loudness(&[0.2, 0.3, 0.01, 0.01]).is_cut());
        assert!(loudness(&[0.01, 0.01, 0.3, 0.2]).is_cut());
    }
}
