// The terminal and the inbox race, and the first answer wins.

import { expect } from "vitest";
import { bash, DIALOG } from "./harness";
import { test } from "./harness/test";

const CARD = "wants to run a command";

test("Yes in the terminal clears the card", async ({ window, claude, inbox, sandbox }) => {
  claude.model.will(bash("touch typed"));
  const terminal = await claude.start("Make a file");
  const request = await inbox.asked("touch typed");
  await window.shows(CARD);

  await terminal.pressUntilGone("Enter", DIALOG);

  await window.stopsShowing(CARD);
  expect((await inbox.reaches(request, "canceled")).cancel_reason).toBe("answered_elsewhere");
  await terminal.shows("Done.");
  expect(sandbox.projectHas("typed")).toBe(true);
});

test("Yes to a slow command clears the card while it still runs", async ({ window, claude, inbox, sandbox }) => {
  // It blocks until something writes to the pipe, which the test does last.
  claude.model.will(bash("mkfifo pipe && cat pipe"));
  const terminal = await claude.start("Wait for the pipe");
  const request = await inbox.asked("mkfifo pipe");
  await window.shows(CARD);

  await terminal.pressUntilGone("Enter", DIALOG);

  await window.stopsShowing(CARD);
  expect((await inbox.reaches(request, "canceled")).cancel_reason).toBe("answered_elsewhere");
  expect(claude.model.inputs).toHaveLength(1);
  await sandbox.run("sh", ["-c", "until [ -p pipe ]; do sleep 0.05; done; echo released >pipe"]);
  await claude.model.received("released");
});

test("Esc in the terminal clears the card", async ({ window, claude, inbox, sandbox }) => {
  claude.model.will(bash("touch escaped"));
  const terminal = await claude.start("Make a file");
  const request = await inbox.asked("touch escaped");
  await window.shows(CARD);

  await terminal.pressUntilGone("Escape", DIALOG);

  await window.stopsShowing(CARD);
  await inbox.reaches(request, "canceled");
  expect(sandbox.projectHas("escaped")).toBe(false);
});

test("with no inbox running, Claude Code asks in its terminal as ever", async ({ claude, sandbox }) => {
  claude.model.will(bash("touch alone"));
  const terminal = await claude.start("Make a file");

  await terminal.shows(DIALOG);
  expect(sandbox.projectHas("alone")).toBe(false);
  await terminal.pressUntilGone("Enter", DIALOG);

  await terminal.shows("Done.");
  expect(sandbox.projectHas("alone")).toBe(true);
  expect(await terminal.screen()).not.toMatch(/hook (error|problem)/i);
});
