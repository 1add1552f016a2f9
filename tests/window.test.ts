// The real window, as a new user meets it and as a practised one drives it.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { decisionOf, type Window } from "./harness";
import { test } from "./harness/test";

async function pressEach(window: Window, ...chords: string[]) {
  for (const chord of chords) await window.press(chord);
}

test("first run connects Claude Code after a preview, and its sample takes the real path", async ({
  window,
  inbox,
  sandbox,
}) => {
  const settings = join(sandbox.home, ".claude/settings.json");
  await window.shows("in an automatic mode an agent asks little");
  await window.click("button", "Connect Claude Code");
  await window.shows("PermissionRequest");
  expect(existsSync(settings)).toBe(false);
  await window.click("button", "Connect");
  await window.has("button", "Finish");
  await window.shows("Claude Code starts in auto mode");
  expect(readFileSync(settings, "utf8")).toContain("PermissionRequest");

  await window.click("button", "Send a sample request");
  await window.shows("A sample: nothing will run");
  const sample = await inbox.asked("");
  await window.click("button", "Allow");
  await window.click("button", "Finish");

  await window.shows("Nothing needs you");
  expect(await inbox.show(sample)).toMatchObject({ sample: true, decided_by: { kind: "person", surface: "app" } });
  expect(await inbox.cli("config", "get", "first_run.done")).toContain("true");
});

test("settings that changed since the preview are not written until they are previewed again", async ({
  window,
  sandbox,
}) => {
  const settings = join(sandbox.makeFolder("home/.claude"), "settings.json");
  await window.click("button", "Connect Claude Code");
  await window.has("button", "Connect");
  writeFileSync(settings, '{ "model": "chosen-meanwhile" }\n');

  await window.click("button", "Connect");
  await window.shows("has changed since the preview");
  await window.shows('"model"');
  expect(readFileSync(settings, "utf8")).not.toContain("hooks");

  await window.click("button", "Connect");
  await window.has("button", "Finish");
  expect(readFileSync(settings, "utf8")).toMatch(/chosen-meanwhile[^]*hooks/);
});

test("requests are answered, and found in History, by keyboard alone", async ({ window, inbox, session }) => {
  // Without suggestions, a request counts as raised by the person's own rule and offers no grant.
  const grantable = { tool_name: "Bash", tool_input: { command: "touch first" }, permission_suggestions: [{}] };
  const first = session.hook("PermissionRequest", grantable);
  await inbox.asked("touch first");
  const second = session.askToRun("touch second");
  await inbox.asked("touch second");
  const risky = session.askToRun("git push --force origin main");
  await window.shows("1 of 3");

  await pressEach(window, "j", "j");
  await window.shows("High risk");
  await window.has("button", "Allow");
  await window.press("a");
  await window.shows("High risk takes Control+Enter");
  expect(await inbox.requests()).toHaveLength(3);
  await window.press("Control+Enter");
  expect(await decisionOf(risky)).toEqual({ behavior: "allow" });

  await window.shows("2 of 2");
  await window.has("button", "Deny with a note");
  await pressEach(window, "n", ..."bad".split(""), "Control+Enter");
  expect((await decisionOf(second))?.message).toContain("bad");

  await window.shows("1 of 1");
  await window.has("button", "Allow");
  await window.press("o");
  await window.has("group", "Transcript");
  await window.has("button", "Don’t ask again");
  await window.press("Shift+A");
  await window.has("menuitem", /This exact command/);
  await window.press("1");
  await window.has("button", "Allow and save");
  await window.press("Control+Enter");
  expect(await decisionOf(first)).toEqual({ behavior: "allow" });
  expect(await decisionOf(session.hook("PermissionRequest", grantable))).toEqual({ behavior: "allow" });

  // Keys are off until the dialog has gone.
  await window.stopsShowing("Allow and save");
  await pressEach(window, "g", "h");
  await window.shows("git push --force");
  await pressEach(window, "/", ..."second".split(""));
  await window.stopsShowing("git push --force");
  await window.shows(/Denied\s+You, in the app\s+bad/);

  await pressEach(window, "Control+k", ..."rules".split(""), "Enter");
  await window.has("button", "Revoke");
  await window.press("?");
  await window.has("dialog", "Keyboard shortcuts");
});

test("markup and hidden characters from an agent stay visible text", async ({ window, inbox, session }) => {
  const markup = '<img src=x onerror="window.ran=1"><b id="injected">bold</b>';
  const live = "return [window.ran, document.querySelector('#injected, img, a[href], iframe')]";
  session.askToRun(`echo '${markup}' \u202Etxt.exe`);
  await inbox.asked("echo");
  session.ask("ExitPlanMode", {
    plan: `# Plan\n\n${markup}\n\n[the docs](http://127.0.0.1:9/docs) ![chart](x.png) &#x200B;`,
  });

  await window.shows(`echo '${markup}' ⟨U+202E⟩txt.exe`);
  expect(await window.evaluate(live)).toEqual([null, null]);

  await window.shows("1 of 2");
  await window.press("j");
  await window.shows("the docs (http://127.0.0.1:9/docs) [Image: chart] (x.png) ⟨U+200B⟩");
  await window.shows(markup);
  expect(await window.evaluate(live)).toEqual([null, null]);
});
