// The Prompts screen, and what the real Claude Code makes of the files that it writes.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { until, type Sandbox, type Window } from "./harness";
import { test } from "./harness/test";

const openPrompts = (window: Window) => window.click("button", /^Prompts/);

function writeSkill(sandbox: Sandbox): string {
  const folder = sandbox.makeFolder("source");
  sandbox.write(
    "source/SKILL.md",
    "---\nname: sql-review\ndescription: Reviews SQL\n---\nRead the query plan first.\n",
  );
  sandbox.write("source/explain.sh", "#!/bin/sh\necho plan\n", 0o755);
  return folder;
}

test("a prompt is written, edited, restored and exported in the window", async ({ window, sandbox }) => {
  const command = join(sandbox.home, ".claude/commands/release-notes.md");
  await openPrompts(window);
  await window.click("button", "New prompt");
  await window.fill("Name", "Release notes");
  await window.fill("Text", "Keep it under 500 words.");
  await window.press("Control+Enter");
  await window.click("button", "Edit");
  await window.fill("Text", "Keep it under 300 words.");
  await window.click("button", "Save");

  await window.click("button", "Restore version 1");
  await window.shows(/-\s*Keep it under 300 words[^]*\+\s*Keep it under 500 words/);
  await window.click("button", "Restore");
  await window.shows("Restored from version 1");

  await window.click("button", "Export");
  await window.click("button", "Preview");
  await window.shows("~/.claude/commands/release-notes.md");
  expect(existsSync(command)).toBe(false);
  await window.within("dialog", /writes/).click("button", "Export");
  await window.shows("Up to date");
  expect(readFileSync(command, "utf8")).toBe("Keep it under 500 words.\n");
});

test("a draft outlives the window", async ({ app }) => {
  await app.chooseInTray("Open Sayso");
  const window = await app.window();
  await openPrompts(window);
  await window.click("button", "New prompt");
  await window.fill("Text", "Half a thought");

  await app.closeWindow();
  await until("the window to close", async () => !(await app.hasWindow()));
  await app.chooseInTray("Open Sayso");

  const reopened = await app.window();
  await openPrompts(reopened);
  await reopened.has("textbox", "Text");
  expect(await reopened.evaluate("return document.querySelector('textarea').value")).toBe("Half a thought");
});

test("a skill that changes after its preview is shown again before it is installed", async ({ window, sandbox }) => {
  const script = join(sandbox.home, ".claude/skills/sql-review/explain.sh");
  await openPrompts(window);
  await window.click("button", "Install a skill");
  await window.fill("Folder or git URL", writeSkill(sandbox));
  await window.press("Enter");
  await window.shows(/explain\.sh[^]*Executable[^]*echo plan/);

  sandbox.write("source/explain.sh", "#!/bin/sh\necho swapped\n");
  await window.click("button", "Install");
  await window.shows("echo swapped");
  expect(existsSync(script)).toBe(false);

  await window.click("button", "Install");
  await window.has("button", "Update from source");
  expect(readFileSync(script, "utf8")).toContain("echo swapped");
});

test("Claude Code runs an exported prompt and an installed skill as commands", async ({ claude, inbox, sandbox }) => {
  await inbox.serve();
  await inbox.run("prompt.create", {
    name: "Release notes",
    description: 'For a "tag": any',
    body: "Notes for $ARGUMENTS",
  });
  await inbox.run("asset.export", { name: "Release notes", project: sandbox.project });
  await inbox.run("skill.install", { source: writeSkill(sandbox) });

  await claude.print("/release-notes v2").ended();
  await claude.print("/sql-review").ended();

  const [prompted, skilled] = claude.model.inputs;
  expect(prompted).toContain("Notes for v2");
  expect(skilled).toContain("Read the query plan first.");
});
