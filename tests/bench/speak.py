"""Reads [[text, voice, file], ...] from stdin, and has Piper's voices in the folder argv[1] speak each."""

import json
import sys
import wave
from functools import cache
from pathlib import Path

from piper import PiperVoice, SynthesisConfig

# Without its own randomness, a voice says the same on every run.
STEADY = SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0)


@cache
def voice_named(name: str) -> PiperVoice:
    return PiperVoice.load(Path(sys.argv[1]) / f"{name}.onnx")


for text, voice, file in json.load(sys.stdin):
    with wave.open(file, "wb") as sound:
        voice_named(voice).synthesize_wav(text, sound, STEADY)
