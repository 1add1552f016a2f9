// What the window adds to triage: profiles, grants, one decision for several, and the record of the rest.

import { readFileSync } from "node:fs";
import { expect } from "vitest";
import type { Grant } from "../ui/src/api/generated";
import { decisionOf, FakeSession, until } from "./harness";
import { test } from "./harness/test";

const ALLOW = { behavior: "allow" };

/** With suggestions, a request is not one that the person's own rule raised, so triage may settle it. */
const ask = (session: FakeSession, command: string) =>
  session.hook("PermissionRequest", { tool_name: "Bash", tool_input: { command }, permission_suggestions: [{}] });

test("the profile chosen at first run applies, and a pause shows until it is resumed", async ({
  window,
  inbox,
  session,
}) => {
  await window.shows("Tests and builds run the project’s code.");
  await window.click("radio", /^Strict/);
  await until("the profile", async () => (await inbox.cli("config", "get", "triage.profile")).includes("strict"));
  expect(await decisionOf(ask(session, "ls"))).toEqual(ALLOW);
  ask(session, "ls | wc -l");
  await window.shows("ls | wc -l");

  await inbox.cli("config", "set", "triage.paused", "true");
  await window.click("button", "Resume: Auto-approval is paused");
  await window.stopsShowing("Auto-approval is paused");
  expect(await decisionOf(ask(session, "pwd"))).toEqual(ALLOW);
});

test("a project's grant warns of an earlier denial, expires, and settles what it covers", async ({
  window,
  inbox,
  session,
}) => {
  const denied = ask(session, "npm install left-pad");
  await window.click("button", "Deny");
  await denied.ended();
  const first = ask(session, "npm install react");
  await window.shows("npm install react");
  const second = ask(new FakeSession(inbox), "npm install vite");
  await inbox.asked("vite");

  await window.click("button", "Don’t ask again");
  await window.click("menuitem", /^Commands that start with/);
  await window.click("button", "This project");
  await window.click("button", "7 days");
  await window.shows(/You denied 1 request that this would allow\s+npm install left-pad/);
  await window.shows("It also allows 1 other open request");
  await window.click("button", "Allow and save");

  expect([await decisionOf(first), await decisionOf(second)]).toEqual([ALLOW, ALLOW]);
  const [grant] = await inbox.json<Grant[]>("grants");
  const days = (Date.parse(grant?.expires_at ?? "") - Date.parse(grant?.created_at ?? "")) / 86_400_000;
  expect([grant?.scope, days]).toEqual(["project", 7]);
});

test("three agents' equal requests take one click, and a batch skips high risk", async ({ window, inbox, session }) => {
  const twins = [1, 2, 3].map(() => ask(new FakeSession(inbox), "pnpm install"));
  await window.shows("Your answer goes to all 3");
  await window.click("button", "Allow");
  expect(await Promise.all(twins.map(decisionOf))).toEqual([ALLOW, ALLOW, ALLOW]);

  const plain = ask(session, "touch plain");
  await window.shows("touch plain");
  ask(session, "git push --force");
  await window.shows("1 of 2");
  for (const key of ["x", "j", "x"]) await window.press(key);
  await window.shows("2 requests selected");
  await window.click("button", "Allow 1");

  expect(await decisionOf(plain)).toEqual(ALLOW);
  expect((await inbox.requests()).map(({ summary }) => summary)).toEqual(["git push --force"]);
});

test("History names the rule behind an approval, can always ask about it, and exports", async ({
  window,
  inbox,
  session,
}) => {
  expect(await decisionOf(ask(session, "git status"))).toEqual(ALLOW);
  await window.click("button", "History");
  await window.shows("The rule ");
  await window.shows("100% settled for you");

  await window.click("button", "Always ask about this");
  await window.shows("Sayso will ask about this from now on.");
  ask(session, "git status");
  await inbox.asked("git status");

  await window.click("button", "Export");
  await window.click("menuitem", "CSV");
  const path = await until("the file's path", async () => /Saved as (\S+)/.exec(await window.text())?.[1]);
  expect(readFileSync(path, "utf8")).toContain("git status");
});

test("a snooze, quiet hours and a muted project are set in Settings", async ({ window, inbox, session }) => {
  await session.report("UserPromptSubmit", { prompt: "Tidy up" });
  await window.click("button", "Settings");
  await window.click("button", "Notifications");
  await window.fill("Quiet hours", "22:00-7:30");
  await window.click("button", "Mute a project");
  await window.click("menuitem", "tidepool");
  await window.has("button", "Unmute tidepool");
  await window.click("button", "Snooze");
  await window.click("menuitem", "For 1 hour");

  await window.click("button", "Inbox");
  await window.shows("Notifications are snoozed until");
  expect(await inbox.cli("config", "get", "notifications.quiet_hours")).toContain("22:00-07:30");
  expect(await inbox.cli("config", "get", "notifications.muted_projects")).toContain("tidepool");
});
