// Synthesised speech goes through a virtual microphone and the real model into the real app.

import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { childrenOf } from "./bench/process";
import { App, bash, decisionOf, type Desktop, Inbox, paths, tool, until } from "./harness";
import { proposePlan, question } from "./harness/scenes";
import { inspect, shoot } from "./harness/shots";
import { SoundServer, Talker } from "./harness/sound-server";
import { test } from "./harness/test";

const OVERLAY = "Sayso Voice";

/** Sayso's own voice at three times its pace, so that a test need not listen for long. */
function hurry({ sandbox }: Desktop): Record<string, string> {
  const folder = sandbox.makeFolder("engine");
  sandbox.write("engine/espeak-ng", '#!/bin/sh\nexec /usr/bin/espeak-ng -s 450 "$@"\n', 0o700);
  symlinkSync("/usr/bin/git", join(folder, "git"));
  return { PATH: folder };
}

async function startTalking(desktop: Desktop, args = ["--background"], env = hurry(desktop)) {
  const inbox = new Inbox(desktop.sandbox);
  const sound = await SoundServer.start(desktop.sandbox);
  const app = await App.start(desktop, args, env);
  await inbox.cli("config", "set", "voice.model", paths.speechModel("tiny"));
  await app.trayEntry("Open Sayso");
  return { app, talker: new Talker(inbox, sound) };
}

function workersOf(app: App): string[] {
  const commands = childrenOf(app.program.pid).map((child) => readFileSync(`/proc/${child}/cmdline`, "utf8"));
  return commands.filter((command) => command.includes("worker"));
}

test("a permission and a two-part question of Claude Code are answered aloud", async ({
  desktop,
  claude,
  inbox,
  sandbox,
}) => {
  const { talker } = await startTalking(desktop);
  const questions = [
    question("Which database?", ["SQLite", "Postgres"]),
    question("Which checks?", ["Lint", "Tests", "Types"], true),
  ];
  claude.model.will(bash("mkdir -p build/docs"), tool("AskUserQuestion", { questions }));
  await claude.start("Set it up");
  const permission = await inbox.asked("mkdir");

  const read = await talker.askWhatIsWaiting("slt");
  expect(read.said).toBe("In tidepool, Claude Code asks: Run mkdir p build docs. Allow it, deny it, or skip?");
  expect((await talker.tell("Yes, allow it.", /^Allow$/)).said).toContain("It is allowed.");
  await until("the folder", () => sandbox.projectHas("build/docs"));
  const decided = await inbox.reaches(permission, "executed");
  expect(decided).toMatchObject({ response: { type: "approve" }, decided_by: { kind: "person", surface: "voice" } });

  await inbox.asked("Which database?");
  expect((await talker.askWhatIsWaiting("awb")).said).toContain("Question 1 of 2. Which database? Option 1: SQLite.");
  expect((await talker.tell("Option two.", /: Postgres$/, "en-us")).said).toContain("Question 2 of 2");
  await talker.tell("Options one and three.", /: Lint, Types$/, "kal16");
  const result = await claude.model.received('"Which database?"="Postgres"');
  expect(result).toContain('"Which checks?"="Lint, Types"');
});

test("a plan of Claude Code is sent back with dictated changes, and approved with a variant", async ({
  desktop,
  claude,
  inbox,
}) => {
  const { app, talker } = await startTalking(desktop);
  const terminal = await proposePlan(claude);
  claude.model.will(tool("ExitPlanMode", {}));
  const first = await inbox.asked("Add a health check");

  expect((await talker.askWhatIsWaiting()).said).toContain("Here is a plan. Add a health check. 1. Add GET health.");
  const changes = await talker.dictate(
    "Request changes. Also report the version.",
    /^Request changes: .*report the version/,
    "awb",
  );
  expect(changes.said).toContain("report the version. Did I get that right?");
  expect((await inbox.show(first)).state).toBe("open");
  await talker.agree();
  expect(await claude.model.received("report the version")).not.toContain("approved your plan");

  const second = await until("the next plan", async () => (await inbox.requests()).find(({ id }) => id !== first.id));
  await talker.askWhatIsWaiting("slt");
  expect((await talker.dictate("Approve and bypass all permissions.", /bypass/)).said).toContain(
    "confirmed on the screen",
  );
  await until("the window", () => app.hasWindow());
  expect((await inbox.show(second)).state).toBe("open");
  await talker.tell("Approve and accept edits.", /^Approve \(accept edits/);
  await claude.model.received("approved your plan");
  await terminal.shows("accept edits on");
});

test("an answer stays with the request that was read out, and high risk needs the screen", async ({
  desktop,
  inbox,
  session,
}) => {
  const { app, talker } = await startTalking(desktop);
  const read = session.askToRun("touch notes.txt");
  const first = await inbox.asked("touch");
  await talker.askWhatIsWaiting();
  const later = session.askToRun("npm install left-pad");
  await inbox.asked("npm");
  await inbox.cli("reply", "n", first.id);
  expect((await talker.tell("Yes, allow it.", /^Allow$/)).said).toContain("Too late");
  expect(await decisionOf(read)).toMatchObject({ behavior: "deny" });

  const risky = session.askToRun("git push --force origin main");
  await inbox.asked("git push");
  await talker.askWhatIsWaiting();
  expect(await inbox.requests()).toHaveLength(2);
  expect((await talker.tell("Do not allow that.", /^Deny$/, "slt")).said).toMatch(
    /turned down.*git push force.*high risk/,
  );
  expect(await decisionOf(later)).toMatchObject({ behavior: "deny" });

  expect(await talker.dictate("Yes, allow it.", /^Allow$/)).toMatchObject({ needs_screen: true });
  const window = await app.window();
  await window.shows("That has to be confirmed on the screen");
  await window.shows(/Heard\s+Yes/);
  await inspect(window, "voice-high-risk");
  expect(risky.running).toBe(true);
});

test("orders pass the gate as voice, and the reply says how it went", async ({ desktop, inbox, session }) => {
  const { talker } = await startTalking(desktop);
  await session.report("UserPromptSubmit", { prompt: "Work", cwd: desktop.sandbox.makeFolder("home/ledger") });

  expect((await talker.tell("Stop the session in ledger.", /^Stop the session in ledger$/)).said).toContain("queued");
  expect(await inbox.requests()).toMatchObject([{ kind: "approval", action: "session.stop", surface: "voice" }]);
  await inbox.cli("policy", "set", "session.stop", "voice", "disabled");
  expect((await talker.tell("Stop the session in ledger.", /^Stop the session in ledger$/)).said).toMatch(
    /refused.*policy for Voice/,
  );

  expect(
    (await talker.dictate("Rename this session to payment system.", /to: payment system$/i, "awb")).said,
  ).toContain("Did I get that right?");
  expect((await inbox.sessions())[0]?.title).toBe("Work");
  expect((await talker.agree()).said).toBe("That is done.");
  expect((await inbox.sessions())[0]?.title).toMatch(/^payment system$/i);
});

test("the open microphone shows, the system's voice is heard, and the model leaves when idle", async ({
  desktop,
  inbox,
  session,
  sandbox,
}) => {
  const sound = await SoundServer.start(sandbox);
  await sound.startSpeechDispatcher();
  const app = await App.start(desktop, ["--background"]);
  const talker = new Talker(inbox, sound);
  await inbox.cli("config", "set", "voice.model", paths.speechModel("tiny"));
  await inbox.cli("config", "set", "voice.idle_secs", "3");
  const hook = session.askToRun(`touch ${"notes ".repeat(38)}`);
  await inbox.asked("touch");
  await app.trayEntry("Open Sayso");
  expect([await sound.isRecording(), workersOf(app)]).toEqual([false, []]);

  await talker.press();
  await app.trayEntry("The microphone is open");
  const overlay = await desktop.window(OVERLAY);
  await sound.speak("What's waiting?", "rms");
  await desktop.screenshot(join(paths.output, "voice-overlay-listening.png"));
  expect(Number(await sandbox.run("xdotool", ["getwindowfocus"]).catch(() => "0"))).not.toBe(Number(overlay));
  await talker.release();
  await talker.phaseIs("speaking");
  await sound.hearsTheLoudspeaker();
  await desktop.screenshot(join(paths.output, "voice-overlay-speaking.png"));
  expect(await sound.isRecording()).toBe(false);
  expect(workersOf(app)).toHaveLength(1);

  expect((await talker.begin("Yes, allow it.", "rms")).said).toContain("Hear it to the end first.");
  await talker.dictate("Never mind.", /^Cancel$/);
  await until("the model to leave", () => workersOf(app).length === 0);
  expect(await talker.status()).toMatchObject({ heard: null, said: null });
  await until("the overlay to go", async () => (await desktop.windows()).length === 0);
  expect(hook.running).toBe(true);
  expect(await sandbox.run("sh", ["-c", 'grep -rli "allow it" "$SAYSO_HOME" || true'])).toBe("");
});

test("the window's key talks, and Chinese is answered in Chinese", async ({ desktop, inbox, session, sandbox }) => {
  const { app, talker } = await startTalking(desktop, []);
  const window = await app.window();
  session.askToRun("npm install left-pad");
  await window.shows("left-pad");
  await sandbox.run("xdotool", ["keydown", "v"]);
  await window.shows("Listening");
  await shoot(window, "voice-listening");
  await talker.sound.speak("What's waiting?", "awb");
  await sandbox.run("xdotool", ["keyup", "v"]);
  await window.shows("Run npm install left pad");
  await talker.phaseIs("idle");
  await shoot(window, "voice-read-out");
  expect((await desktop.windows()).map(({ title }) => title)).toEqual(["Sayso"]);
  await window.click("button", "End the conversation");
  await window.stopsShowing("Understood");

  await inbox.cli("config", "set", "appearance.language", "zh-CN");
  await app.trayEntry("打开 Sayso");
  await sandbox.run(paths.desktop, ["--talk"]);
  await talker.sound.speak("拒绝。", "cmn-latn-pinyin");
  await sandbox.run(paths.desktop, ["--talk"]);
  expect((await talker.phaseIs("idle")).said).toMatch(/\p{Script=Han}/u);
});

test("each thing that is missing is named, and the inbox goes on", async ({ desktop, inbox, session, sandbox }) => {
  const problemOf = async (talker: Talker, speak: () => Promise<unknown>) => {
    await talker.press();
    await speak();
    await talker.release();
    return until("a problem", async () => (await talker.status()).problem);
  };
  const { app, talker } = await startTalking(desktop, [], { PATH: sandbox.makeFolder("nothing") });
  const window = await app.window();
  const hook = session.askToRun("touch notes.txt");
  const request = await inbox.asked("touch");
  const asks = () => talker.sound.speak("What's waiting?", "rms");

  expect(await problemOf(talker, asks)).toContain("no speech engine");
  await window.shows("Install speech-dispatcher or espeak-ng");
  expect((await talker.say("Yes, allow it.", "rms")).said).toContain("Hear it to the end first");
  expect(
    await problemOf(talker, () => talker.phaseIs("listening").then(() => sandbox.run("sleep", ["0.5"]))),
  ).toContain("privacy settings");

  const folder = sandbox.makeFolder("model");
  await inbox.cli("config", "set", "voice.model", folder);
  await talker.press().then(() => talker.release());
  await window.shows("has no config.json");
  for (const file of ["config.json", "tokenizer.json"])
    symlinkSync(join(paths.speechModel("tiny"), file), join(folder, file));
  sandbox.write("model/model.safetensors", readFileSync(join(folder, "config.json"), "utf8"));
  expect(await problemOf(talker, asks)).toContain("model.safetensors is not of a Whisper model, or is damaged");

  await talker.sound.stop();
  await talker.press().then(() => talker.release());
  await window.shows("The microphone cannot be used");
  await window.click("button", "Allow");
  expect(await decisionOf(hook)).toMatchObject({ behavior: "allow" });
  expect((await inbox.show(request)).decided_by).toMatchObject({ surface: "app" });
});
