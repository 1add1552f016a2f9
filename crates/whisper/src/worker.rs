//! The model's side of the pipe to the core.

use std::{
    io::{BufRead, Write},
    path::Path,
};

use sayso_model::speech::{Audio, Utterance};

use crate::Whisper;

/// Answers each utterance until `input` ends, as it does when the core has been idle for a while, or has gone.
pub fn serve(folder: &Path, mut input: impl BufRead, mut output: impl Write) -> std::io::Result<()> {
    let model = Whisper::load(folder);
    let mut line = String::new();
    while input.read_line(&mut line)? > 0 {
        let Utterance { rate, samples, expectation } = serde_json::from_str(&std::mem::take(&mut line))?;
        let mut bytes = vec![0; samples * size_of::<f32>()];
        input.read_exact(&mut bytes)?;
        let audio = Audio { samples: bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect(), rate };
        let hearing = model.as_ref().map_err(Clone::clone).and_then(|model| model.hear(&audio, &expectation));
        writeln!(output, "{}", serde_json::to_string(&hearing)?)?;
        output.flush()?;
    }
    Ok(())
}
