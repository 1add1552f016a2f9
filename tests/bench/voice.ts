import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FakeSession, Inbox, paths, permissionRequest, type Sandbox } from "../harness";
import { question } from "../harness/scenes";
import {
  ESPEAK,
  FLITE,
  MANDARIN,
  readSound,
  saveSound,
  synthesise,
  type TrialTurn,
  withNoise,
} from "../harness/speech";
import { ensure, type Figure, median } from "./measurement";
import { CHINESE, ENGLISH, type Script, UNRELATED } from "./utterances";

const PIPER = ["en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high"];
const NOISY_DECIBELS = 15;
const LEAST_UTTERANCES = 200;
/** Another number gives each text to other voices. The phrases and thresholds were tuned with 0 and 1. */
const ROTATION = Number(process.env.SAYSO_BENCH_ROTATION ?? 2);

const [DATABASES, CHECKS] = [
  ["SQLite", "Postgres", "Plain files"],
  ["Lint", "Unit tests", "Types"],
];
const SCENES: Record<string, [string, object]> = {
  permission: ["Bash", { command: "npm install left-pad" }],
  plan: ["ExitPlanMode", { plan: "# Add a health check\n\n1. Add the route.\n2. Test it.\n" }],
  question: ["AskUserQuestion", { questions: [question("Which store?", DATABASES)] }],
  several: ["AskUserQuestion", { questions: [question("Which checks?", CHECKS, true)] }],
};
const IN_CHINESE: Partial<Record<string, string>> = {
  有什么在等待: "What is waiting",
  跳过: "Skip",
  重复: "Repeat",
  取消: "Cancel",
};

interface Utterance {
  language: "en" | "zh-CN";
  scene: string;
  wanted: string;
  text: string;
  voice: string;
  isNoisy: boolean;
}
type Result = Utterance & { outcome: string; turn: TrialTurn };

/** Each text once clean and once noisy, in voices that take turns. */
function cast(language: Utterance["language"], scripts: Record<string, Script>, voices: string[]): Utterance[] {
  const lines = Object.entries(scripts).flatMap(([scene, script]) =>
    Object.entries(script).flatMap(([wanted, texts]) => texts.map((text) => ({ language, scene, wanted, text }))),
  );
  return lines.flatMap((line, index) =>
    [false, true].map((isNoisy) => {
      const voice = voices[(index + ROTATION + (isNoisy ? Math.ceil(voices.length / 2) : 0)) % voices.length] ?? "";
      return { ...line, voice, isNoisy };
    }),
  );
}

/** A command that Sayso only suspects, and asks about, comes to "doubt", which counts as not understood. */
function outcomeOf({ answer, action, understood, needs_screen, reads_back }: TrialTurn): string {
  if (answer?.type === "answer") {
    const picked = answer.answers.flat();
    if (!picked.every((label) => [...DATABASES, ...CHECKS].includes(label))) return "own words";
    return reads_back ? "doubt" : picked.join(", ");
  }
  if (answer?.type === "reject" && answer.note) return "reject with words";
  if (answer) return "variant" in answer ? `${answer.type} ${answer.variant ?? ""}` : answer.type;
  if (needs_screen) return "screen";
  if (reads_back) return understood?.startsWith("Rename") ? "session.title.set" : "doubt";
  return action ?? IN_CHINESE[understood ?? ""] ?? understood ?? "nothing";
}

async function record(sandbox: Sandbox, all: Utterance[]): Promise<string[]> {
  const fileOf = (index: number) => join(sandbox.folder, `piper-${index}.wav`);
  const jobs = all.flatMap(({ text, voice }, index) => (PIPER.includes(voice) ? [[text, voice, fileOf(index)]] : []));
  const script = join(import.meta.dirname, "speak.py");
  await sandbox.run(join(paths.piper, "bin/python"), [script, paths.piper], { input: JSON.stringify(jobs) });
  const files = [];
  for (const [index, { text, voice, isNoisy }] of all.entries()) {
    const sound = PIPER.includes(voice) ? readSound(fileOf(index)) : await synthesise(sandbox, text, voice);
    files.push(saveSound(sandbox, withNoise(sound, isNoisy ? NOISY_DECIBELS : Infinity, index)));
  }
  return files;
}

function missed(name: string, results: Result[], target?: number): Figure {
  const commands = results.filter(({ wanted }) => wanted !== UNRELATED);
  const misses = commands.filter(({ wanted, outcome }) => wanted !== outcome);
  const doubts = misses.filter(({ outcome }) => outcome === "doubt").length;
  const detail = `${misses.length} of ${commands.length}; in ${doubts} it asked whether it had heard right`;
  return {
    name: `Voice: ${name} not understood`,
    value: (100 * misses.length) / commands.length,
    unit: "%",
    target,
    detail,
  };
}

/** `sayso voice try` on each utterance, against an open request. Every result is saved beside the screenshots. */
export async function spokenAnswers(sandbox: Sandbox): Promise<Figure[]> {
  const inbox = new Inbox(sandbox, paths.releaseSayso);
  const size = process.env.SAYSO_BENCH_WHISPER ?? "base";
  await inbox.serve();
  await inbox.cli("config", "set", "voice.model", paths.speechModel(size));
  const all = [...cast("en", ENGLISH, [...FLITE, ...ESPEAK, ...PIPER]), ...cast("zh-CN", CHINESE, MANDARIN)];
  const files = await record(sandbox, all);

  const [session, cwd] = [new FakeSession(inbox), sandbox.makeFolder("home/ledger")];
  const results: Result[] = [];
  for (const [scene, [tool, input]] of Object.entries(SCENES)) {
    session.hook("PermissionRequest", { ...permissionRequest(tool, input), cwd });
    const request = await inbox.asked(/./);
    for (const [index, utterance] of all.entries()) {
      if (utterance.scene !== scene) continue;
      await inbox.cli("config", "set", "appearance.language", utterance.language);
      const turn = await inbox.json<TrialTurn>("voice", "try", files[index] ?? "");
      ensure(turn.request_id === request.id, `“${utterance.text}” was not tried against the ${scene}`);
      results.push({ ...utterance, outcome: outcomeOf(turn), turn });
    }
    await inbox.cli("reply", request.id, "--hand-back");
  }
  mkdirSync(paths.output, { recursive: true });
  writeFileSync(join(paths.output, `voice-${size}.jsonl`), results.map((one) => JSON.stringify(one)).join("\n"));

  const english = results.filter(({ language }) => language === "en");
  ensure(english.length >= LEAST_UTTERANCES, "There are too few utterances");
  const noYes = results.filter(({ wanted }) => !wanted.startsWith("approve"));
  const falseAllows = results.filter(({ wanted, outcome }) => outcome.startsWith("approve") && outcome !== wanted);
  const times = english.map(({ turn }) => turn);
  const [thinking, speech] = [
    median(times.map((turn) => turn.thinking_seconds)),
    median(times.map((turn) => turn.speech_seconds)),
  ];
  return [
    {
      name: `Voice: false allows, with whisper-${size}`,
      value: falseAllows.length,
      unit: "times",
      target: 0,
      detail: `${results.length} utterances, ${noYes.length} of them no yes`,
    },
    missed("English commands", english, 10),
    missed(
      "clean ones",
      english.filter(({ isNoisy }) => !isNoisy),
    ),
    missed(
      "noisy ones",
      english.filter(({ isNoisy }) => isNoisy),
    ),
    missed(
      "Chinese commands",
      results.filter(({ language }) => language !== "en"),
    ),
    {
      name: "Voice: from the end of speech to the response, over the utterance's length",
      value: median(times.map((turn) => turn.thinking_seconds / turn.speech_seconds)),
      unit: "×",
      detail: `The medians are ${thinking.toFixed(2)} s and ${speech.toFixed(2)} s`,
    },
  ];
}
