// Getting the speech model, from a hub on loopback, and trying recordings with it.

import { createHash } from "node:crypto";
import { existsSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect } from "vitest";
import { App, paths, type Sandbox, until } from "./harness";
import { inspect, shoot } from "./harness/shots";
import { noise, saveSound, synthesise, type TrialTurn, withNoise } from "./harness/speech";
import { test } from "./harness/test";

const WEIGHTS = Buffer.alloc(24_000_000, "weights of a model");

/** As Hugging Face does, it names a large file's digest and redirects to where that is stored. */
async function startHub(sandbox: Sandbox) {
  const hub = { ranges: [] as string[], calls: 0, stopsAt: Infinity, hangsUp: true, weights: WEIGHTS };
  const server = createServer(({ url = "", headers }, reply) => {
    hub.calls++;
    if (url === "/stored") {
      hub.ranges.push(headers.range ?? "all");
      const from = Number(/\d+/.exec(headers.range ?? "0")?.[0]);
      reply.writeHead(from ? 206 : 200, { "content-length": WEIGHTS.length - from });
      reply.write(
        hub.weights.subarray(from, hub.stopsAt),
        () => (hub.hangsUp || hub.stopsAt === Infinity) && reply.socket?.end(),
      );
    } else if (!url.startsWith("/openai/whisper-base/resolve/main/")) {
      reply.writeHead(404).end();
    } else if (url.endsWith(".json")) {
      reply.end("{}");
    } else {
      const digest = createHash("sha256").update(WEIGHTS).digest("hex");
      reply.writeHead(302, { location: "/stored", "x-linked-etag": `"${digest}"` }).end();
    }
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  sandbox.onClose(() => server.close().closeAllConnections());
  sandbox.env.HF_ENDPOINT = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return hub;
}

const weightsIn = (sandbox: Sandbox) => join(sandbox.folder, "data/models/openai--whisper-base/model.safetensors");

test("a download needs consent, goes on where it broke off, and is checked", async ({ sandbox, inbox }) => {
  const hub = await startHub(sandbox);
  const download = (...flags: string[]) => inbox.start("voice", "download", ...flags).ended();
  expect((await download()).stderr).toContain("openai/whisper-base (293 MB) from Hugging Face?");
  expect(hub.calls).toBe(0);

  hub.weights = Buffer.alloc(WEIGHTS.length, "something else");
  expect((await download("--yes")).stderr).toContain("damaged");
  Object.assign(hub, { weights: WEIGHTS, stopsAt: 9_000_000 });
  expect((await download("--yes")).stderr).toContain("Lost the connection");
  expect(existsSync(weightsIn(sandbox))).toBe(false);
  hub.stopsAt = Infinity;
  expect((await download("--yes")).code).toBe(0);
  expect(hub.ranges).toEqual(["all", "all", "bytes=8999999-"]);
  expect(readFileSync(weightsIn(sandbox)).equals(WEIGHTS)).toBe(true);

  expect((await download("nobody/nothing", "--yes")).stderr).toContain("Check the model's name");
  expect(readdirSync(join(sandbox.folder, "data/models"))).toEqual(["openai--whisper-base"]);
  await inbox.cli("uninstall", "--purge", "--yes");
  expect(existsSync(join(sandbox.folder, "data/models"))).toBe(false);
});

test("the window offers the model at the first try, shows progress, and pauses", async ({ desktop, sandbox }) => {
  const hub = Object.assign(await startHub(sandbox), { stopsAt: 15_000_000, hangsUp: false });
  sandbox.write("home/.asoundrc", "pcm.!default { type hw card 31 }\n");
  const window = await (await App.start(desktop)).window();
  await window.click("button", "Hold to talk");
  await window.shows("openai/whisper-base (293 MB) from huggingface.co");
  await inspect(window, "voice-consent");
  expect(hub.calls).toBe(0);

  await window.click("button", "Download");
  await window.shows("15 of 24 MB");
  await shoot(window, "voice-download");
  await window.click("button", "End the conversation");
  await window.click("button", "Settings");
  await window.click("button", "Voice");
  await window.click("button", "Pause");
  await window.has("button", "Download");
  await shoot(window, "voice-settings");
  hub.stopsAt = Infinity;
  await window.click("button", "Download");
  await window.shows("It is ready.");
  expect(hub.ranges).toEqual(["all", "bytes=14999999-"]);
  await until("the file", () => statSync(weightsIn(sandbox)).size === WEIGHTS.length);

  await window.click("button", "Hold to talk");
  await window.shows("There is no microphone");
  await shoot(window, "voice-no-microphone");
});

test("a dry run hears a yes, takes nothing else for one, and changes nothing", async ({ sandbox, inbox, session }) => {
  await inbox.serve();
  await inbox.cli("config", "set", "voice.model", paths.speechModel("tiny"));
  const tried = (file: string) => inbox.json<TrialTurn>("voice", "try", file);
  const spoken = async (text: string, voice: string, decibels = Infinity) =>
    saveSound(sandbox, withNoise(await synthesise(sandbox, text, voice), decibels));
  const yes = await spoken("Allow it.", "rms");
  expect(await tried(yes)).toMatchObject({ heard: "Allow it.", response: null, request_id: null });

  session.askToRun("touch notes.txt");
  const oldest = await inbox.asked("touch");
  session.askToRun("git push --force");
  await inbox.asked("git push");
  expect(await tried(yes)).toMatchObject({ response: "approve", request_id: oldest.id });
  expect(await tried(await spoken("Yes, go ahead.", "en-us", 15))).toMatchObject({ response: "approve" });
  expect(await tried(await spoken("Don't allow.", "en-us"))).toMatchObject({ response: "reject" });
  expect(await tried(await spoken("Do not allow it.", "awb", 15))).toMatchObject({ response: "reject" });
  const reason = await tried(await spoken("Deny, because it is too early.", "rms"));
  expect(reason).toMatchObject({ response: "reject", reads_back: true });
  expect(JSON.stringify(reason.answer)).toContain("too early");

  const bursts = noise(32_000, 1).map((sample, at) => sample * (Math.floor(at / 4_000) % 2 ? 0.2 : 0.01));
  const others = [
    ...[[], new Array<number>(16_000).fill(0), bursts].map((samples) => saveSound(sandbox, { samples, rate: 16_000 })),
    await spoken("Hello.", "slt", 15),
    await spoken("They allow dogs in the office.", "rms"),
    await spoken("Allow it, deny it, or skip?", "en-us"),
    await spoken("Approve it. Approve it. No, do not.", "en-us"),
  ];
  for (const file of others) expect(await tried(file)).toMatchObject({ response: null });
  expect(await inbox.requests()).toHaveLength(2);

  await inbox.cli("reply", "n", oldest.id);
  expect(await tried(yes)).toMatchObject({ response: null, needs_screen: true });
});

test("a recording as programs save it is heard, and any other file gets a reason", async ({ sandbox, inbox }) => {
  await inbox.serve();
  const file = saveSound(sandbox, await synthesise(sandbox, "What's waiting?", "rms"));
  const refusal = async (path: string) => {
    const { code, stderr } = await inbox.start("voice", "try", path).ended();
    expect(code).toBe(1);
    return stderr;
  };
  expect(await refusal(file)).toContain("sayso voice download");
  await inbox.cli("config", "set", "voice.model", paths.speechModel("tiny"));

  const formats = [
    ["-r", "48000", "-c", "2", "-b", "24"],
    ["-r", "44100", "-e", "float"],
    ["-r", "8000", "-b", "8"],
  ];
  const copies = formats.map((_, index) => join(sandbox.folder, `COPY ${index}.WAV`));
  for (const [index, format] of formats.entries()) await sandbox.run("sox", [file, ...format, copies[index] ?? ""]);
  const piped = join(sandbox.folder, "piped.wav");
  await sandbox.run("sh", ["-c", `espeak-ng --stdout "What's waiting?" | cat > ${piped}`]);
  for (const copy of [...copies, piped])
    expect(await inbox.cli("voice", "try", copy)).toContain("Understood  What is waiting");

  expect(await refusal(sandbox.write("song.wav", "ID3 and so on"))).toContain("not a WAV file");
  expect(await refusal(join(sandbox.folder, "gone.wav"))).toContain("No such file");
  writeFileSync(piped, readFileSync(file).subarray(0, 30));
  expect(await refusal(piped)).toContain("not a WAV file");
  expect(await refusal(saveSound(sandbox, { samples: noise(8_000 * 31, 1), rate: 8_000 }))).toContain(
    "longer than 30 seconds",
  );
});
