// Synthesised speech, clean or with noise, and what `sayso voice try` makes of it.

import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Response } from "../../ui/src/api/generated";
import type { Sandbox } from "./sandbox";

export const FLITE = ["slt", "rms", "awb", "kal16"];
export const ESPEAK = ["en-us", "en-gb+f3"];
export const MANDARIN = ["cmn-latn-pinyin", "cmn-latn-pinyin+f3"];

const MARGIN_SECS = 0.3;
const HEADER_BYTES = 44;

export interface Sound {
  samples: number[];
  rate: number;
}

export interface TrialTurn {
  heard: string;
  understood: string | null;
  response: string | null;
  answer: Response | null;
  request_id: string | null;
  says: string | null;
  reads_back: boolean;
  needs_screen: boolean;
  action: string | null;
  speech_seconds: number;
  thinking_seconds: number;
}

export async function synthesise(sandbox: Sandbox, text: string, voice: string): Promise<Sound> {
  const file = join(sandbox.folder, `${randomUUID()}.wav`);
  if (FLITE.includes(voice)) await sandbox.run("flite", ["-voice", voice, "-t", text, "-o", file]);
  else await sandbox.run("espeak-ng", ["-v", voice, "-s", "150", "-w", file, text]);
  return readSound(file);
}

/** One channel of 16 bits, with the plain header that all the synthesisers write. */
export function readSound(file: string): Sound {
  const bytes = readFileSync(file);
  const length = (bytes.length - HEADER_BYTES) / 2;
  const samples = Array.from({ length }, (_, at) => bytes.readInt16LE(HEADER_BYTES + 2 * at) / 32768);
  return { samples, rate: bytes.readUInt32LE(24) };
}

const power = (samples: number[]) => samples.reduce((sum, sample) => sum + sample ** 2, 0) / samples.length;

/** A hiss over a rumble, as of a fan, with a power of 1. */
export function noise(length: number, seed: number): number[] {
  let [state, rumble] = [seed + 1, 0];
  const raw = Array.from({ length }, () => {
    state = (state * 48_271) % 2_147_483_647;
    const hiss = state / 2_147_483_647 - 0.5;
    rumble = 0.95 * rumble + 0.3 * hiss;
    return hiss + rumble;
  });
  const scale = Math.sqrt(power(raw));
  return raw.map((sample) => sample / scale);
}

/** With a moment before and after, and noise that is `decibels` below the speech throughout. */
export function withNoise({ samples, rate }: Sound, decibels: number, seed = 0): Sound {
  const margin = new Array<number>(Math.round(rate * MARGIN_SECS)).fill(0);
  const padded = [...margin, ...samples, ...margin];
  const level = Math.sqrt(power(samples)) * 10 ** (-decibels / 20);
  return { samples: noise(padded.length, seed).map((hiss, at) => (padded[at] ?? 0) + hiss * level), rate };
}

export function saveSound(sandbox: Sandbox, { samples, rate }: Sound): string {
  const bytes = Buffer.alloc(HEADER_BYTES + 2 * samples.length);
  bytes.write("RIFF....WAVEfmt ");
  const [plainAndMono, twoBytesOfSixteenBits] = [0x10001, 0x100002];
  bytes.writeUInt32LE(bytes.length - 8, 4);
  [16, plainAndMono, rate, 2 * rate, twoBytesOfSixteenBits].forEach((word, at) =>
    bytes.writeUInt32LE(word, 16 + 4 * at),
  );
  bytes.write("data", 36);
  bytes.writeUInt32LE(2 * samples.length, 40);
  samples.forEach((sample, at) => {
    bytes.writeInt16LE(Math.round(Math.max(-1, Math.min(1, sample)) * 32767), HEADER_BYTES + 2 * at);
  });
  const file = join(sandbox.folder, `${randomUUID()}.wav`);
  writeFileSync(file, bytes);
  return file;
}
