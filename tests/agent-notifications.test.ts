// Each agent's notification names its project and the agent, and offers what will work.

import { expect } from "vitest";
import { App, until } from "./harness";
import { Cam } from "./harness/cam";
import { Codex, escalated } from "./harness/codex";
import { Gemini } from "./harness/gemini";
import { OpenCode } from "./harness/opencode";
import { test } from "./harness/test";

test("Codex's request to leave its sandbox is named, and denied", async ({ dunst, app, inbox }) => {
  const codex = await Codex.connect(inbox);
  codex.model.will(escalated("touch by-codex"), { text: "Done." });
  await codex.start("Make a file");
  const request = await inbox.asked("touch by-codex");
  const banner = await dunst.shows("touch by-codex");
  expect(banner.title).toBe("tidepool · Codex wants to run a command");
  expect(await dunst.buttons(banner)).toContain("Terminal");

  await dunst.press(banner, "Deny");

  await inbox.reaches(request, "rejected");
  expect(await app.hasWindow()).toBe(false);
});

test("OpenCode's request is named, and allowed", async ({ dunst, app, inbox, sandbox }) => {
  const opencode = await OpenCode.connect(inbox);
  opencode.model.will(OpenCode.shell("touch by-opencode"), { text: "Done." });
  await opencode.start("Make a file");
  const banner = await dunst.shows("touch by-opencode");
  expect(banner.title).toBe("tidepool · OpenCode wants to run a command");

  await dunst.press(banner, "Allow");

  await until("the file", () => sandbox.projectHas("by-opencode"));
  expect(await app.hasWindow()).toBe(false);
});

test("Gemini CLI outside tmux is named, and offers only its terminal", async ({ dunst, app, inbox }) => {
  const gemini = await Gemini.connect(inbox);
  gemini.model.will(Gemini.shell("touch by-gemini"));
  await gemini.start("Make a file", { seesTmux: false });

  const banner = await dunst.shows("touch by-gemini");

  expect(banner.title).toBe("tidepool · Gemini CLI wants to run a command");
  expect([await dunst.buttons(banner), await app.hasWindow()]).toEqual([["Open", "Terminal"], false]);
});

test("CAM's confirmation is answered with Yes, and its error offers Logs and Resume", async ({
  dunst,
  desktop,
  inbox,
}) => {
  await App.start(desktop, ["--background"]);
  const cam = await Cam.connect(inbox);
  const terminal = await cam.asks("cam-1", "Continue with the build? [y/n]");
  const question = await dunst.shows("Continue with the build?");
  expect(question.title).toBe("tidepool · CAM has a question");
  expect(await dunst.buttons(question)).toEqual(["No", "Open", "Terminal", "Yes"]);

  await dunst.press(question, "Yes");
  await terminal.shows("Heard: y");

  await cam.post("cam-1", "error", { message: "The disk is full" }, { terminal_snapshot: "linking tidepool" });
  const error = await dunst.shows("The disk is full");
  expect([error.title, error.body]).toEqual(["tidepool · CAM failed", expect.stringContaining("linking tidepool")]);
  expect(await dunst.buttons(error)).toEqual(["Logs", "Open", "Resume"]);
});
