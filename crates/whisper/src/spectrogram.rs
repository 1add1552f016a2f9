//! From a recording to the log-mel spectrogram that Whisper was trained on.

use std::f32::consts::TAU;

use candle_core::{Device, Error, Result, Tensor};
use rubato::{Fft, FixedSync, Resampler, audioadapter_buffers::direct::InterleavedSlice};
use sayso_model::speech::Audio;

const RATE: usize = 16_000;
const WINDOW: usize = 400;
const HOP: usize = 160;
const BINS: usize = WINDOW / 2 + 1;
pub const FRAMES_PER_SECOND: usize = RATE / HOP;
/// The model tends to miss a word that starts with the very first frame.
const LEAD_IN: usize = RATE / 4;

pub struct Spectrograph {
    /// A windowed Fourier transform as one matrix: the cosines of all bins, and then their sines.
    fourier: Tensor,
    /// Bands × bins.
    filters: Tensor,
}

impl Spectrograph {
    pub fn new(bands: usize) -> Result<Self> {
        let angle = |turns: usize| TAU * (turns % WINDOW) as f32 / WINDOW as f32;
        let fourier = [f32::cos, f32::sin].into_iter().flat_map(|wave| {
            (0..BINS)
                .flat_map(move |bin| (0..WINDOW).map(move |at| wave(angle(bin * at)) * (1.0 - angle(at).cos()) / 2.0))
        });
        Ok(Self {
            fourier: Tensor::from_iter(fourier, &Device::Cpu)?.reshape((2 * BINS, WINDOW))?,
            filters: Tensor::from_vec(mel_filters(bands), (bands, BINS), &Device::Cpu)?,
        })
    }

    /// Bands × `frames`, with silence after the recording's end.
    pub fn of(&self, audio: &Audio, frames: usize) -> Result<Tensor> {
        let mut samples = vec![0.0; LEAD_IN];
        samples.extend(resampled(audio)?);
        samples.resize(frames * HOP + WINDOW, 0.0);
        let windows: Vec<&[f32]> = samples.windows(WINDOW).step_by(HOP).take(frames).collect();
        let windows = Tensor::from_vec(windows.concat(), (frames, WINDOW), &Device::Cpu)?;
        let power = self.fourier.matmul(&windows.t()?)?.sqr()?.reshape((2, BINS, frames))?.sum(0)?;
        let level = (self.filters.matmul(&power)?.maximum(1e-10)?.log()? / 10f64.ln())?;
        let loudest: f32 = level.max_all()?.to_scalar()?;
        level.maximum(loudest - 8.0)?.affine(0.25, 1.0)
    }
}

fn resampled(Audio { samples, rate }: &Audio) -> Result<Vec<f32>> {
    if *rate as usize == RATE {
        return Ok(samples.clone());
    }
    let mut resampler = Fft::<f32>::new(*rate as usize, RATE, 1024, 1, FixedSync::Both).map_err(Error::wrap)?;
    let input = InterleavedSlice::new(samples, 1, samples.len()).map_err(Error::wrap)?;
    Ok(resampler.process_all(&input, samples.len(), None).map_err(Error::wrap)?.take_data())
}

/// Triangles of equal area on Slaney's mel scale, which is linear up to 1 kHz and logarithmic above.
fn mel_filters(bands: usize) -> Vec<f32> {
    let (knee, log_step) = (15.0, 6.4f32.ln() / 27.0);
    let hertz = |mel: f32| if mel < knee { mel * 1000.0 / knee } else { 1000.0 * ((mel - knee) * log_step).exp() };
    let highest = knee + (RATE as f32 / 2000.0).ln() / log_step;
    let edges: Vec<f32> = (0..bands + 2).map(|edge| hertz(highest * edge as f32 / (bands + 1) as f32)).collect();
    let triangles = edges.array_windows().flat_map(|&[low, middle, high]| {
        (0..BINS).map(move |bin| {
            let at = (bin * RATE) as f32 / WINDOW as f32;
            ((at - low) / (middle - low)).min((high - at) / (high - middle)).max(0.0) * 2.0 / (high - low)
        })
    });
    triangles.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tone_lands_in_its_band_at_every_rate() {
        let spectrograph = Spectrograph::new(80).unwrap();
        for rate in [8_000, 16_000, 22_050, 48_000] {
            let samples = (0..rate / 2).map(|at| (TAU * 1000.0 * at as f32 / rate as f32).sin()).collect();
            let bands = spectrograph.of(&Audio { samples, rate }, 100).unwrap();
            let loudest: Vec<u32> = bands.argmax(0).unwrap().to_vec1().unwrap();
            // 1 kHz is 15 of the 45.2 mels up to 8 kHz.
            assert_eq!(loudest[50], 26, "at {rate} Hz");
        }
    }
}
