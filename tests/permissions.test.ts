// The real Claude Code asks to use a tool, and the person answers in the real window.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { bash, DIALOG, tool } from "./harness";
import { test } from "./harness/test";

test("an allowed command runs, and is recorded as executed", async ({ window, claude, inbox, sandbox }) => {
  claude.model.will(bash("touch allowed"), { text: "The file is there." });
  await claude.start("Make a file");
  const request = await inbox.asked("touch allowed");
  await window.shows("touch allowed");
  expect(sandbox.projectHas("allowed")).toBe(false);

  await window.click("button", "Allow");

  const executed = await inbox.reaches(request, "executed");
  expect(sandbox.projectHas("allowed")).toBe(true);
  expect(executed.decided_by).toMatchObject({ kind: "person", surface: "app" });
  await window.shows("Your turn");
  await window.shows("The file is there.");
});

test("an allowed command that fails is recorded as failed", async ({ window, claude, inbox }) => {
  claude.model.will(bash("touch no-such-folder/file"));
  await claude.start("Make a file");
  const request = await inbox.asked("touch no-such-folder/file");

  await window.click("button", "Allow");

  await claude.model.received("No such file or directory");
  await inbox.reaches(request, "failed");
});

test("a denied command does not run, and the model gets the note", async ({ window, claude, inbox, sandbox }) => {
  claude.model.will(bash("touch denied"));
  await claude.start("Make a file");
  const request = await inbox.asked("touch denied");

  await window.click("button", "Deny with a note");
  await window.fill("Note", "Put it under build instead");
  await window.press("Control+Enter");

  await claude.model.received("Put it under build instead");
  await inbox.reaches(request, "rejected");
  expect(sandbox.projectHas("denied")).toBe(false);
});

test("an edited command runs in place of the one asked for", async ({ window, claude, inbox, sandbox }) => {
  claude.model.will(bash("touch original"));
  await claude.start("Make a file");
  const request = await inbox.asked("touch original");

  await window.click("button", /^Edit\b/);
  await window.fill("Command", "touch edited");
  await window.press("Control+Enter");

  await inbox.reaches(request, "executed");
  expect([sandbox.projectHas("original"), sandbox.projectHas("edited")]).toEqual([false, true]);
});

test("Deny and stop ends the turn without asking the model again", async ({ window, claude, inbox, sandbox }) => {
  claude.model.will(bash("touch stopped"));
  const terminal = await claude.start("Make a file");
  const request = await inbox.asked("touch stopped");

  await window.click("button", "Other ways to deny");
  await window.click("menuitem", /^Deny and stop/);

  await inbox.reaches(request, "rejected");
  await terminal.shows("Interrupted");
  expect(claude.model.inputs).toHaveLength(1);
  expect(sandbox.projectHas("stopped")).toBe(false);
});

test("a file is written once its diff has been allowed", async ({ window, claude, inbox, sandbox }) => {
  const file_path = join(sandbox.project, "Makefile");
  claude.model.will(tool("Write", { file_path, content: "all: tidepool\n" }));
  await claude.start("Write a Makefile");
  const request = await inbox.asked("Makefile");
  await window.shows("all: tidepool");

  await window.click("button", "Allow");

  await inbox.reaches(request, "executed");
  expect(readFileSync(file_path, "utf8")).toBe("all: tidepool\n");
});

test("a session's grant covers the same call again, and no other", async ({ window, claude, inbox, sandbox }) => {
  claude.model.will(bash("mkdir -p granted"), bash("mkdir -p granted"), bash("touch other"));
  await claude.start("Make a folder twice");
  await inbox.asked("mkdir -p granted");

  await window.click("button", /^Don.t ask again/);
  await window.click("menuitem", /exact/i);
  await window.click("button", "Allow and save");

  await inbox.asked("touch other");
  const deciders = (await inbox.requests("all")).map((request) => request.decided_by?.kind);
  expect(deciders).toEqual(["person", "grant", undefined]);
  expect(sandbox.projectHas("other")).toBe(false);
});

test("a subagent's request is named as one and can be allowed", async ({ window, claude, inbox, sandbox }) => {
  const task = { description: "Make a file", prompt: "You are the subagent.", subagent_type: "general-purpose" };
  claude.model.will(tool("Agent", task), { ...bash("touch by-subagent"), when: task.prompt });
  await claude.start("Delegate");
  const request = await inbox.asked("touch by-subagent");
  expect(request.subagent).toBe("general-purpose");

  await window.click("button", /touch by-subagent/);
  await window.click("button", "Allow");

  await inbox.reaches(request, "executed");
  expect(sandbox.projectHas("by-subagent")).toBe(true);
});

test("claude -p waits for the answer, then finishes", async ({ window, claude, inbox, sandbox }) => {
  claude.model.will(bash("touch unattended"), { text: "Made it." });
  const run = claude.print("Make a file");
  await inbox.asked("touch unattended");

  await window.click("button", "Allow");

  expect(await run.ended()).toMatchObject({ code: 0, stdout: "Made it.\n" });
  expect(sandbox.projectHas("unattended")).toBe(true);
});

test("Answer in terminal leaves the decision to the terminal", async ({ window, claude, inbox, sandbox }) => {
  claude.model.will(bash("touch handed-back"));
  const terminal = await claude.start("Make a file");
  const request = await inbox.asked("touch handed-back");

  await window.click("button", "Answer in terminal");

  expect((await inbox.reaches(request, "canceled")).cancel_reason).toBe("handed_back");
  expect(sandbox.projectHas("handed-back")).toBe(false);
  await terminal.pressUntilGone("Enter", DIALOG);
  await terminal.shows("Done.");
  expect(sandbox.projectHas("handed-back")).toBe(true);
});
