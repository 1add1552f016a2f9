//! A recording from a file, for `sayso voice try`.

use std::path::Path;

use hound::{SampleFormat, WavReader};
use sayso_model::{
    Error, Result,
    speech::{Audio, LONGEST_UTTERANCE_SECS},
};

const RATES: std::ops::RangeInclusive<u32> = 4_000..=384_000;
/// Half a minute of the richest audio is well below this.
const LARGEST_FILE: u64 = 128 * 1024 * 1024;

pub fn read_wav(file: &Path) -> Result<Audio> {
    let wrong = |cause: String| Error::invalid(format!("Cannot use {}: {cause}", file.display()));
    let too_long = || wrong(format!("it is longer than {LONGEST_UTTERANCE_SECS} seconds"));
    if file.metadata().is_ok_and(|facts| facts.len() > LARGEST_FILE) {
        return Err(too_long());
    }
    let bytes = with_its_true_length(std::fs::read(file).map_err(|error| wrong(error.to_string()))?);
    let not_wav = |error: hound::Error| wrong(format!("it is not a WAV file of plain samples ({error})"));
    let reader = WavReader::new(&bytes[..]).map_err(not_wav)?;
    let format = reader.spec();
    if !RATES.contains(&format.sample_rate) {
        return Err(wrong(format!("its rate is {} Hz", format.sample_rate)));
    }
    let full_scale = 2f32.powi(i32::from(format.bits_per_sample) - 1);
    let samples: hound::Result<Vec<f32>> = match format.sample_format {
        SampleFormat::Float => reader.into_samples().map(|sample| sample.map(finite)).collect(),
        SampleFormat::Int => reader.into_samples::<i32>().map(|sample| Ok(sample? as f32 / full_scale)).collect(),
    };
    let audio = Audio::from_channels(&samples.map_err(not_wav)?, format.channels, format.sample_rate);
    if audio.seconds() > LONGEST_UTTERANCE_SECS as f32 { Err(too_long()) } else { Ok(audio) }
}

fn finite(sample: f32) -> f32 {
    if sample.is_finite() { sample.clamp(-1.0, 1.0) } else { 0.0 }
}

/// A program that writes to a pipe, or is interrupted, leaves a length in the header that the file does not have.
fn with_its_true_length(mut bytes: Vec<u8>) -> Vec<u8> {
    /// A whole number of frames of up to 8 channels, with samples of any width.
    const WHOLE_FRAMES: usize = 96;
    let mut at = 12;
    while let Some(&[a, b, c, d]) = bytes.get(at + 4..at + 8) {
        let (claimed, left) = (u32::from_le_bytes([a, b, c, d]) as usize, bytes.len() - at - 8);
        if bytes[at..].starts_with(b"data") && claimed > left {
            bytes[at + 4..at + 8].copy_from_slice(&((left - left % WHOLE_FRAMES) as u32).to_le_bytes());
        }
        at += 8 + claimed.next_multiple_of(2);
    }
    bytes
}
