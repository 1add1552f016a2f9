// Policies are set by clicking in Settings → Actions, and checked from the surfaces that they govern.

import { expect } from "vitest";
import type { ActionInfo, Outcome } from "../ui/src/api/generated";
import { App, decisionOf, type Inbox, type Window } from "./harness";
import { test } from "./harness/test";

async function openActions(window: Window) {
  await window.click("button", "Settings");
  await window.click("button", "Actions");
}

async function setPolicy(window: Window, cell: string, policy: "Allow" | "Ask" | "Off") {
  await window.click("gridcell", new RegExp(`^${cell}:`));
  await window.click("button", policy);
  await window.has("gridcell", new RegExp(`^${cell}: ${policy}`));
}

/** One call to a fresh `sayso mcp`, whose input stays open as a host keeps it. Returns the reply's line. */
function overMcp(inbox: Inbox, method: string, params: object, env?: Record<string, string>): Promise<string> {
  const clientInfo = { name: "Draftboard", version: "1" };
  const messages = [
    { id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
    { method: "notifications/initialized" },
    { id: 2, method, params },
  ];
  const input = messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");
  const host = inbox.sandbox.start("sh", ["-c", '{ cat; sleep infinity; } | "$0" mcp', inbox.binary], { input, env });
  return host.printed(/^.*"id":2\b.*\n/m);
}

/** The driver's typing loses newlines. */
async function paste(window: Window, text: string) {
  await window.click("textbox", "Policies");
  await window.press("Control+a");
  await window.evaluate("document.execCommand('insertText', false, arguments[0])", text);
}

async function policiesOf(inbox: Inbox, id: string) {
  return (await inbox.json<ActionInfo[]>("actions")).find((action) => action.id === id)?.policies;
}

test("a rename is allowed in the app, asks from the CLI under both names, and is off for external MCP", async ({
  window,
  inbox,
  session,
}) => {
  await session.report("UserPromptSubmit", { prompt: "Tidy up" });
  const title = async () => (await inbox.sessions())[0]?.title;
  await openActions(window);
  await setPolicy(window, "session.title.set from External MCP", "Allow");
  expect(await overMcp(inbox, "tools/list", {})).toContain('"session_title_set"');

  await setPolicy(window, "session.title.set from App", "Off");
  await setPolicy(window, "session.title.set from App", "Allow");
  await setPolicy(window, "session.title.set from CLI", "Ask");
  await setPolicy(window, "session.title.set from External MCP", "Off");

  await window.click("button", "Sessions");
  await window.click("button", "Rename");
  await window.fill("Title", "From the app");
  await window.click("button", "Save");
  await window.shows("From the app");

  const args = (title: string) => ({ session_id: session.id, title });
  const byAlias = await inbox.start("set-title", session.id, "By alias").ended();
  const byId = await inbox.start("run", "session.title.set", "--args", JSON.stringify(args("By id")), "--json").ended();
  expect([byAlias.code, byId.code, (JSON.parse(byId.stdout) as Outcome).status]).toEqual([4, 4, "queued"]);

  expect(await overMcp(inbox, "tools/list", {})).not.toContain('"session_title_set"');
  const refused = await overMcp(inbox, "tools/call", { name: "session_title_set", arguments: args("Over MCP") });
  expect(refused).toMatch(/"error"|"isError":true/);
  expect([await title(), (await inbox.requests()).length]).toEqual(["From the app", 2]);

  await window.click("button", /^Inbox/);
  await window.shows("Your policy for CLI sets session.title.set to Ask.");
  await window.click("button", "Approve");
  await window.shows(/Done: .*By alias/);
  expect(await title()).toBe("By alias");

  await window.click("button", "View policy");
  await window.shows("session.title.set from CLI is Ask.");
});

test("an approval whose target has changed fails, and can be proposed again", async ({ window, inbox, session }) => {
  await session.report("UserPromptSubmit", { prompt: "Tidy up" });
  await inbox.cli("policy", "set", "session.title.set", "cli", "ask");
  await inbox.start("set-title", session.id, "Proposed").ended();
  const stale = await inbox.asked("Proposed");
  await overMcp(inbox, "tools/call", { name: "session_title_set", arguments: { title: "Meanwhile" } }, session.env);

  await window.click("button", "Approve");
  await inbox.reaches(stale, "failed");
  await window.click("button", "Propose again");
  await window.shows(/Target\s+“Meanwhile”/);
  await window.click("button", "Approve");

  await window.click("button", "View");
  await window.shows(/Result\s[^]*"Proposed"/);
  expect((await inbox.sessions())[0]?.title).toBe("Proposed");
});

test("a stop is allowed for a session's agent, and asks from an external host", async ({ window, inbox, session }) => {
  await openActions(window);
  await setPolicy(window, "session.stop from Session agent", "Allow");
  await setPolicy(window, "session.stop from External MCP", "Off");
  await setPolicy(window, "session.stop from External MCP", "Ask");
  const hook = session.askToRun("touch never");
  await inbox.asked("touch never");
  const stop = { name: "session_stop", arguments: { session_id: session.id } };

  const external = await overMcp(inbox, "tools/call", stop);
  const approval = (await inbox.requests()).find(({ kind }) => kind === "approval");
  expect(approval).toMatchObject({ action: "session.stop", surface: "mcp" });
  expect(external).toContain(approval?.id);
  expect(hook.running).toBe(true);

  await overMcp(inbox, "tools/call", stop, session.env);
  expect(await decisionOf(hook)).toMatchObject({ behavior: "deny", interrupt: true });
});

test("a whole row is set at once, exported, reset and imported again", async ({ window, inbox }) => {
  const defaults = await policiesOf(inbox, "session.stop");
  await openActions(window);
  await window.click("button", "session.stop");
  await window.click("menuitem", "Off");
  await window.has("gridcell", /^session.stop from CLI: Off/);
  const allOff = await policiesOf(inbox, "session.stop");
  expect(new Set(Object.values(allOff ?? {}))).toEqual(new Set(["disabled"]));

  await window.click("button", "Export");
  await window.has("textbox", "Policies");
  const exported = await window.evaluate<string>("return document.querySelector('textarea').value");
  await window.press("Escape");
  await window.click("button", "Reset all to defaults");
  await window.click("button", "Reset all");
  await window.has("gridcell", "session.stop from CLI: Allow");
  expect(await policiesOf(inbox, "session.stop")).toEqual(defaults);

  await window.click("button", "Import");
  await paste(window, exported.replaceAll("session.stop", "session.halt"));
  await window.click("button", "Import");
  await window.shows(/line \d+.*session\.halt/);
  await paste(window, exported);
  await window.click("button", "Import");
  await window.has("gridcell", /^session.stop from CLI: Off/);
  expect(await policiesOf(inbox, "session.stop")).toEqual(allOff);
});

test("the app says so when its own call asks or is off", async ({ window, session }) => {
  await session.report("UserPromptSubmit", { prompt: "Tidy up" });
  await openActions(window);
  await setPolicy(window, "session.message.send from App", "Ask");
  await setPolicy(window, "session.stop from App", "Off");
  await window.click("button", "Sessions");

  await window.fill("Message", "Go on");
  await window.click("button", "Send");
  await window.shows("It waits in the inbox.");
  await window.click("button", "Stop");
  await window.click("button", "Stop session");
  await window.shows("sets session.stop to Off");
});

test("an administrator's file that cannot be read is named, and locks cells", async ({ desktop, sandbox }) => {
  const SAYSO_MANAGED_POLICY = sandbox.write("managed.toml", "not = [toml");
  const window = await (await App.start(desktop, [], { SAYSO_MANAGED_POLICY })).window();
  await openActions(window);

  await window.shows(SAYSO_MANAGED_POLICY);
  await window.has("gridcell", "session.stop from CLI: Ask, locked");
});
