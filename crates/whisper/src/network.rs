//! Whisper's encoder and decoder, from candle's layers.
//!
//! candle-transformers has them too, but its decoder works through the whole text again for each token, and it brings
//! some hundred other models into the build.

use candle_core::{Device, Module, Result, Tensor};
use candle_nn::{Conv1d, Conv1dConfig, Embedding, LayerNorm, Linear, VarBuilder, ops::softmax_last_dim};
use serde::Deserialize;

/// How many rows of silence one can stand for. With more, a model begins to repeat itself, and the tiny one sooner.
fn silent_rows_as_one(layers: usize) -> u32 {
    if layers > 4 { 7 } else { 3 }
}

/// The part of `config.json` that gives the network's shape.
#[derive(Deserialize)]
pub struct Shape {
    pub num_mel_bins: usize,
    d_model: usize,
    encoder_layers: usize,
    encoder_attention_heads: usize,
    decoder_layers: usize,
    decoder_attention_heads: usize,
    max_source_positions: usize,
    max_target_positions: usize,
    pub vocab_size: usize,
    #[serde(default)]
    pub suppress_tokens: Vec<u32>,
}

/// Keys and values, each as heads × positions × features.
#[derive(Clone)]
pub struct Memory(Tensor, Tensor);

struct Attention {
    norm: LayerNorm,
    query: Linear,
    key: Linear,
    value: Linear,
    out: Linear,
    heads: usize,
}

impl Attention {
    fn load(width: usize, heads: usize, layer: &VarBuilder, name: &str) -> Result<Self> {
        let linear = |part: &str, has_bias| candle_nn::linear_b(width, width, has_bias, layer.pp(name).pp(part));
        Ok(Self {
            norm: norm(width, layer.pp(format!("{name}_layer_norm")))?,
            query: linear("q_proj", true)?,
            key: linear("k_proj", false)?,
            value: linear("v_proj", true)?,
            out: linear("out_proj", true)?,
            heads,
        })
    }

    fn by_head(&self, rows: Tensor) -> Result<Tensor> {
        rows.reshape((rows.dim(0)?, self.heads, ()))?.transpose(0, 1)?.contiguous()
    }

    fn memorise(&self, rows: &Tensor) -> Result<Memory> {
        Ok(Memory(self.by_head(self.key.forward(rows)?)?, self.by_head(self.value.forward(rows)?)?))
    }

    fn attend(&self, normed: &Tensor, Memory(keys, values): &Memory, bias: &Tensor) -> Result<Tensor> {
        let queries = (self.by_head(self.query.forward(normed)?)? / (keys.dim(2)? as f64).sqrt())?;
        let scores = queries.matmul(&keys.t()?)?.broadcast_add(bias)?;
        self.out.forward(&softmax_last_dim(&scores)?.matmul(values)?.transpose(0, 1)?.flatten_from(1)?)
    }
}

struct FeedForward {
    norm: LayerNorm,
    up: Linear,
    down: Linear,
}

impl FeedForward {
    fn load(width: usize, layer: &VarBuilder) -> Result<Self> {
        Ok(Self {
            norm: norm(width, layer.pp("final_layer_norm"))?,
            up: candle_nn::linear(width, 4 * width, layer.pp("fc1"))?,
            down: candle_nn::linear(4 * width, width, layer.pp("fc2"))?,
        })
    }

    fn add_to(&self, rows: Tensor) -> Result<Tensor> {
        self.down.forward(&self.up.forward(&self.norm.forward(&rows)?)?.gelu_erf()?)? + rows
    }
}

fn norm(width: usize, weights: VarBuilder) -> Result<LayerNorm> {
    candle_nn::layer_norm(width, 1e-5, weights)
}

pub struct Encoder {
    convolutions: [Conv1d; 2],
    positions: Tensor,
    layers: Vec<(Attention, FeedForward)>,
    norm: LayerNorm,
}

impl Encoder {
    pub fn load(shape: &Shape, weights: VarBuilder) -> Result<Self> {
        let width = shape.d_model;
        let convolution = |from, stride, name| {
            let steps = Conv1dConfig { padding: 1, stride, ..Conv1dConfig::default() };
            candle_nn::conv1d(from, width, 3, steps, weights.pp(name))
        };
        let layers = (0..shape.encoder_layers).map(|index| {
            let layer = weights.pp("layers").pp(index);
            let attention = Attention::load(width, shape.encoder_attention_heads, &layer, "self_attn")?;
            Ok((attention, FeedForward::load(width, &layer)?))
        });
        Ok(Self {
            convolutions: [convolution(shape.num_mel_bins, 1, "conv1")?, convolution(width, 2, "conv2")?],
            positions: weights.get((shape.max_source_positions, width), "embed_positions.weight")?,
            layers: layers.collect::<Result<_>>()?,
            norm: norm(width, weights.pp("layer_norm"))?,
        })
    }

    /// From bands × frames, which must end in silence.
    ///
    /// The model knows only sounds of 30 seconds, and with fewer rows it repeats itself. But the rows of the silence
    /// differ only in their position, so a few can stand for all, each weighing as much as those it replaces.
    pub fn encode(&self, spectrogram: &Tensor) -> Result<Sound> {
        let mut bands = spectrogram.unsqueeze(0)?;
        for convolution in &self.convolutions {
            bands = convolution.forward(&bands)?.gelu_erf()?;
        }
        let step = silent_rows_as_one(self.layers.len());
        // The last row has the convolutions' padding in it.
        let (whole, all) = (bands.dim(2)? as u32 - 1, self.positions.dim(0)? as u32);
        let kept = || (0..whole).chain((whole..all).step_by(step as usize));
        let positions = self.positions.index_select(&Tensor::from_iter(kept(), &Device::Cpu)?, 0)?;
        let sources = Tensor::from_iter(kept().map(|row| row.min(whole - 1)), &Device::Cpu)?;
        let weights = kept().map(|row| if row < whole { 0.0 } else { (step as f32).ln() });
        let weights = Tensor::from_iter(weights, &Device::Cpu)?;

        let mut rows = (bands.squeeze(0)?.t()?.contiguous()?.index_select(&sources, 0)? + positions)?;
        for (attention, feed_forward) in &self.layers {
            let normed = attention.norm.forward(&rows)?;
            rows =
                feed_forward.add_to((attention.attend(&normed, &attention.memorise(&normed)?, &weights)? + rows)?)?;
        }
        Ok(Sound { rows: self.norm.forward(&rows)?, weights })
    }
}

pub struct Sound {
    rows: Tensor,
    /// For each row, the logarithm of how many it stands for.
    weights: Tensor,
}

struct DecoderLayer {
    to_text: Attention,
    to_sound: Attention,
    feed_forward: FeedForward,
}

pub struct Decoder {
    tokens: Embedding,
    positions: Tensor,
    layers: Vec<DecoderLayer>,
    norm: LayerNorm,
}

/// How far the decoder has come with one sound. A clone is cheap, and goes on by itself.
#[derive(Clone)]
pub struct Progress {
    /// For each layer: the sound, and the text so far.
    layers: Vec<(Memory, Option<Memory>)>,
    weights: Tensor,
    length: usize,
}

impl Decoder {
    pub fn load(shape: &Shape, weights: VarBuilder) -> Result<Self> {
        let (width, heads) = (shape.d_model, shape.decoder_attention_heads);
        let layers = (0..shape.decoder_layers).map(|index| {
            let layer = weights.pp("layers").pp(index);
            Ok(DecoderLayer {
                to_text: Attention::load(width, heads, &layer, "self_attn")?,
                to_sound: Attention::load(width, heads, &layer, "encoder_attn")?,
                feed_forward: FeedForward::load(width, &layer)?,
            })
        });
        Ok(Self {
            tokens: candle_nn::embedding(shape.vocab_size, width, weights.pp("embed_tokens"))?,
            positions: weights.get((shape.max_target_positions, width), "embed_positions.weight")?,
            layers: layers.collect::<Result<_>>()?,
            norm: norm(width, weights.pp("layer_norm"))?,
        })
    }

    pub fn begin(&self, sound: &Sound) -> Result<Progress> {
        let layers = self.layers.iter().map(|layer| Ok((layer.to_sound.memorise(&sound.rows)?, None)));
        Ok(Progress { layers: layers.collect::<Result<_>>()?, weights: sound.weights.clone(), length: 0 })
    }

    /// Appends `tokens` to the text, and gives the logits of the one that follows.
    pub fn advance(&self, progress: &mut Progress, tokens: &[u32]) -> Result<Tensor> {
        let (known, new) = (progress.length, tokens.len());
        let hides_the_future = (0..new).flat_map(|row| {
            (0..known + new).map(move |column| if column > known + row { f32::NEG_INFINITY } else { 0.0 })
        });
        let mask = Tensor::from_iter(hides_the_future, &Device::Cpu)?.reshape((new, known + new))?;
        let embedded = self.tokens.forward(&Tensor::new(tokens, &Device::Cpu)?)?;
        let mut rows = (embedded + self.positions.narrow(0, known, new)?)?;
        for (DecoderLayer { to_text, to_sound, feed_forward }, (sound, text)) in
            self.layers.iter().zip(&mut progress.layers)
        {
            let normed = to_text.norm.forward(&rows)?;
            let mut all = to_text.memorise(&normed)?;
            if let Some(Memory(keys, values)) = text.take() {
                all = Memory(Tensor::cat(&[keys, all.0], 1)?, Tensor::cat(&[values, all.1], 1)?);
            }
            rows = (to_text.attend(&normed, text.insert(all), &mask)? + rows)?;
            rows = feed_forward
                .add_to((to_sound.attend(&to_sound.norm.forward(&rows)?, sound, &progress.weights)? + rows)?)?;
        }
        progress.length += new;
        self.norm.forward(&rows.narrow(0, new - 1, 1)?)?.matmul(&self.tokens.embeddings().t()?)?.squeeze(0)
    }
}
