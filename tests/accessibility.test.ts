// Every screen and dialog of the real window: axe in both themes, markup as text, and room at any size.

import { join } from "node:path";
import { expect } from "vitest";
import { App, decisionOf, paths, type Window } from "./harness";
import { AXE, INJECTED, MISFITS } from "./harness/page-checks";
import { expectNone, loadAxe, widthIs } from "./harness/shots";
import { test } from "./harness/test";
import { tour } from "./harness/tour";

const TOUR = { timeout: 900_000 };

async function fitsAt(window: Window, size: string, stop: string) {
  await window.screenshot(join(paths.output, size, `${stop}.png`));
  await expectNone(window, stop, MISFITS);
}

test("every screen passes axe in both themes, and an agent's markup stays text", TOUR, async ({ window, inbox }) => {
  await loadAxe(window);
  await tour(window, inbox, "en", async (stop) => {
    await fitsAt(window, "wide", stop);
    await expectNone(window, stop, AXE);
    await expectNone(window, stop, INJECTED);
  });
});

test("the window speaks the system's language", async ({ desktop }) => {
  const window = await (await App.start(desktop, [], { LC_ALL: "zh_CN.UTF-8" })).window();
  await window.shows("欢迎使用 Sayso");
  expect(await window.evaluate("return document.documentElement.lang")).toBe("zh-CN");
});

test("every screen fits at 200% zoom, in Chinese", TOUR, async ({ window, inbox }) => {
  await inbox.cli("config", "set", "appearance.language", "zh-CN");
  await window.shows("欢迎使用 Sayso");
  for (let step = 0; step < 5; step++) await window.press("Control+=");
  await widthIs(window, 640);
  await tour(window, inbox, "zh-CN", (stop) => fitsAt(window, "zoomed", stop));
});

test("every screen fits in the narrowest window", TOUR, async ({ window, inbox }) => {
  await window.resize(480, 700);
  await widthIs(window, 480);
  await tour(window, inbox, "en", (stop) => fitsAt(window, "narrow", stop));
});

test("in a narrow window, no key answers a request that is out of sight", async ({ window, session }) => {
  await window.resize(480, 700);
  const hook = session.askToRun("touch unseen");
  await window.click("button", /touch unseen/);
  await window.has("button", "Allow");
  await window.click("button", "Back to the list");
  await window.press("a");

  await window.press("ArrowRight");
  await window.click("button", "Deny");

  expect((await decisionOf(hook))?.behavior).toBe("deny");
});

test("zooming in while writing a note keeps the request and the note in view", async ({ window, session }) => {
  const hook = session.askToRun("touch zoomed");
  await window.click("button", "Deny with a note");
  await window.fill("Note", "Not that file");

  for (let step = 0; step < 5; step++) await window.press("Control+=");
  await widthIs(window, 640);

  await window.has("button", "Back to the list");
  await window.activate("button", "Deny with a note");
  expect((await decisionOf(hook))?.message).toContain("Not that file");
});

test("another language takes effect at once, and keeps the place and what was typed", async ({ window, session }) => {
  const hook = session.askToRun("git push --force origin main");
  await window.click("button", "Deny with a note");
  await window.fill("Note", "Open a pull request");
  await window.click("button", "Settings");

  await window.click("button", "简体中文");

  await window.shows("历史保留时间");
  await window.click("button", /^收件箱/);
  await window.shows(/Claude Code 想运行命令[^]*高风险/);
  await window.click("button", "拒绝并留言");
  expect((await decisionOf(hook))?.message).toContain("Open a pull request");
});
