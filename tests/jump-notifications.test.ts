// Terminal, Logs and Resume on a real notification.

import { expect } from "vitest";
import { App, until } from "./harness";
import { activeWindow, openXterm, recordResumes, SeatedSession } from "./harness/seats";
import { test } from "./harness/test";

test("Terminal raises the session's terminal and answers nothing", async ({ dunst, app, desktop, inbox }) => {
  const window = await openXterm(desktop, "own", new SeatedSession(inbox, "seated").command);
  await openXterm(desktop, "front");

  await dunst.press(await dunst.shows("touch seated"), "Terminal");

  await until("its terminal to be active", async () => (await activeWindow(desktop)) === window);
  expect([(await inbox.requests()).length, await app.hasWindow()]).toEqual([1, false]);
});

test("a jump that fails opens the session, with the reason", async ({ dunst, app, session }) => {
  session.ask("Bash", { command: "touch lost", description: "Words about the file" });

  await dunst.press(await dunst.shows("touch lost"), "Terminal");

  const window = await app.window();
  await window.shows("It runs without a terminal.");
  await window.shows("Words about the file");
  expect(await window.screen()).toBe("Sessions");
});

test("a crash notifies with its masked last output, and offers Logs and Resume", async ({
  dunst,
  desktop,
  inbox,
  sandbox,
}) => {
  const resumed = recordResumes(sandbox);
  const app = await App.start(desktop, ["--background"]);
  const crash = async (name: string) => {
    const session = new SeatedSession(inbox, name);
    const content = [{ type: "text", text: `Last words of ${name}: API_TOKEN=hunter2hunter2` }];
    const entry = { type: "assistant", uuid: name, message: { role: "assistant", content } };
    sandbox.write(`home/${session.id}.jsonl`, `${JSON.stringify(entry)}\n`);
    await openXterm(desktop, name, session.command);
    await session.crash();
    return { session, banner: await dunst.shows(`Last words of ${name}`) };
  };

  const { session, banner } = await crash("first");
  expect(banner.title).toBe("tidepool · Claude Code failed");
  expect(banner.body).toContain("Stopped unexpectedly");
  expect(banner.body).not.toContain("hunter2");
  expect(await dunst.buttons(banner)).toEqual(["Logs", "Open", "Resume"]);
  await dunst.press(banner, "Resume");
  expect(await resumed()).toEqual([sandbox.project, `--resume ${session.id}`]);
  expect(await app.hasWindow()).toBe(false);

  await dunst.press((await crash("second")).banner, "Logs");
  const window = await app.window();
  await window.has("dialog", /Logs/);
  await window.shows("Last words of second");
});
