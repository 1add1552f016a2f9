// Sayso interrupts only when it matters.

import { expect } from "vitest";
import type { HistoryItem } from "../ui/src/api/generated";
import { App, bash, decisionOf, FakeSession, until } from "./harness";
import { test } from "./harness/test";

/** Stands in for the project's test run, and leaves a sign that it ran. */
const CARGO = '#!/bin/sh\ntouch "$HOME/tidepool/tested"\n';

test("Claude Code's safe command runs unseen, and a force push waits, marked", async ({
  dunst,
  desktop,
  claude,
  inbox,
  sandbox,
}) => {
  sandbox.env.PATH = `${sandbox.makeFolder("bin")}:${sandbox.env.PATH ?? ""}`;
  sandbox.write("bin/cargo", CARGO, 0o700);
  const app = await App.start(desktop);
  const window = await app.window();
  claude.model.will(bash("cargo test"), bash("cargo test && git push --force"));

  await claude.start("Test and push");

  const push = await inbox.asked("git push --force");
  await window.has("button", "Deny");
  expect(await window.evaluate("return [...document.querySelectorAll('mark')].map((mark) => mark.innerText)")).toEqual([
    "git push --force",
  ]);
  expect(await inbox.requests()).toMatchObject([{ id: push.id, risk: "high" }]);

  expect(sandbox.projectHas("tested")).toBe(true);
  const history = await inbox.json<HistoryItem[]>("history");
  expect(history).toMatchObject([{ summary: "cargo test", actor: { kind: "rule" } }]);
  await dunst.shows("git push --force");
  expect(dunst.received()).toHaveLength(1);
  expect(await inbox.notices()).toEqual([]);
  await app.trayEntry("1 thing needs you");
});

test("the tray pauses auto-approval", async ({ app, inbox, session }) => {
  expect(await decisionOf(session.askToRun("git status"))).toEqual({ behavior: "allow" });

  await app.chooseInTray("Pause auto-approval");

  await until("the setting", async () => (await inbox.cli("config", "get", "triage.paused")).trim() === "true");
  session.askToRun("git log");
  await inbox.asked("git log");
});

test("what arrives while notifications are paused notifies when the tray resumes them", async ({
  dunst,
  app,
  inbox,
  session,
}) => {
  session.askToRun("touch before");
  const before = await dunst.shows("touch before");
  await inbox.cli("config", "set", "notifications.paused", "true");
  await dunst.withdrawn(before);
  session.askToRun("touch during");
  await app.trayEntry("2 things need you");
  expect(dunst.received()).toHaveLength(1);

  await app.chooseInTray("Pause notifications");

  await dunst.shows("touch before");
  await dunst.shows("touch during");
});

test("the end of a snooze notifies by itself", async ({ dunst, desktop, inbox, session }) => {
  const app = await App.start(desktop, ["--background"]);
  const snooze = (seconds: number) =>
    inbox.cli("config", "set", "notifications.snoozed_until", new Date(Date.now() + seconds * 1000).toISOString());
  await snooze(3600);
  session.askToRun("touch snoozed");
  await app.trayEntry("1 thing needs you");
  expect(dunst.received()).toEqual([]);

  await snooze(2);

  await dunst.shows("touch snoozed");
});

test("a request that is left gets a reminder, which can answer it", async ({ dunst, desktop, inbox, session }) => {
  await App.start(desktop, ["--background"]);
  await inbox.cli("config", "set", "notifications.remind_after_secs", "1");
  const hook = session.askToRun("touch left");

  await dunst.press(await dunst.shows(/^Still waiting: tidepool.*\ntouch left/), "Allow");

  expect(await decisionOf(hook)).toEqual({ behavior: "allow" });
  expect(dunst.received()).toHaveLength(2);
});

test("a burst folds into one summary, but not its high risk", async ({ dunst, desktop, inbox, session }) => {
  await App.start(desktop, ["--background"]);
  // Held back and then released, they are one burst however slow the machine is.
  await inbox.cli("config", "set", "notifications.paused", "true");
  for (let number = 0; number < 8; number++) session.askToRun(`touch file-${number}`);
  await until("all to be open", async () => (await inbox.requests()).length === 8);
  session.askToRun("git push --force");
  await inbox.asked("git push --force");

  await inbox.cli("config", "set", "notifications.paused", "false");

  await dunst.shows("5 more requests");
  await dunst.shows("git push --force");
  expect(await dunst.onScreen()).toHaveLength(5);
});

test("the same request from two sessions has one notification and one answer", async ({ dunst, desktop, inbox }) => {
  await App.start(desktop, ["--background"]);
  const first = new FakeSession(inbox).askToRun("touch shared");
  const alone = await dunst.shows("touch shared");
  const second = new FakeSession(inbox).askToRun("touch shared");
  const shared = await dunst.shows("Asked 2 times");
  expect(shared.id).toBe(alone.id);

  await dunst.press(shared, "Allow");

  expect([await decisionOf(first), await decisionOf(second)]).toEqual([{ behavior: "allow" }, { behavior: "allow" }]);
});

test("an agent that dies in the middle of a turn notifies", async ({ dunst, desktop, claude, inbox }) => {
  await App.start(desktop, ["--background"]);
  claude.model.will(bash("touch never"));
  const run = claude.print("Make a file");
  const asking = await dunst.shows("touch never");

  await run.stop("SIGKILL");

  const notice = await until("a notice", async () => (await inbox.notices()).find(({ kind }) => kind === "crashed"));
  await dunst.shows(notice.title);
  await dunst.withdrawn(asking);
});
