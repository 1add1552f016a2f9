// The judge's key in a real keyring, and its page in the real window.

import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect } from "vitest";
import { App, decisionOf, type Desktop, type FakeSession, Inbox, type Sandbox, until, type Window } from "./harness";
import { startKeyring } from "./harness/keyring";
import { test } from "./harness/test";

const KEY = "k3y-0f-the-judge-5b1e";

/** Rates everything low, and keeps the keys that it is sent. */
async function startJudge(sandbox: Sandbox) {
  const keys: (string | undefined)[] = [];
  const server = createServer((request, response) => {
    keys.push(request.headers.authorization);
    const choices = [{ message: { content: "LOW: Only counts lines." }, finish_reason: "stop" }];
    request.resume().on("end", () => response.end(JSON.stringify({ choices })));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  sandbox.onClose(() => server.close());
  return { keys, url: `http://127.0.0.1:${String((server.address() as AddressInfo).port)}` };
}

async function setUp(inbox: Inbox, url: string) {
  await inbox.cli("config", "set", "judge.provider", "openai");
  await inbox.cli("config", "set", "judge.url", url);
  await setKey(inbox);
}

const setKey = (inbox: Inbox) => inbox.sandbox.run(inbox.binary, ["judge", "key"], { input: KEY });

/** Without suggestions, a request counts as raised by the agent's own ask rule, and no judge sees it. */
function askUndecided(session: FakeSession) {
  const call = { tool_name: "Bash", tool_input: { command: "frobnicate --list" } };
  return session.hook("PermissionRequest", { ...call, permission_suggestions: [{}] });
}

function filesWithTheKey(sandbox: Sandbox): string[] {
  return readdirSync(join(sandbox.folder, "data"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(KEY))
    .map((entry) => entry.name);
}

async function openPage(desktop: Desktop): Promise<Window> {
  const inbox = new Inbox(desktop.sandbox);
  const window = await (await App.start(desktop)).window();
  await inbox.cli("config", "set", "first_run.done", "true");
  await window.click("button", /^Settings/);
  await window.click("button", "Model judge");
  return window;
}

test("the key is in the keyring alone, outlives a restart, and goes with uninstall", async ({
  desktop,
  sandbox,
  inbox,
  session,
}) => {
  const [keyring, judge] = [await startKeyring(desktop), await startJudge(sandbox)];
  const first = await inbox.serve();
  await setUp(inbox, judge.url);
  await first.stop();
  await inbox.serve();

  expect(await decisionOf(askUndecided(session))).toEqual({ behavior: "allow" });
  expect(judge.keys).toEqual([`Bearer ${KEY}`]);
  expect([await keyring.items(), filesWithTheKey(sandbox)]).toEqual([1, []]);

  await inbox.cli("config", "set", "secrets.store", "file");
  await setKey(inbox);
  expect([await keyring.items(), filesWithTheKey(sandbox)]).toEqual([0, ["secrets.json"]]);
  await inbox.cli("config", "set", "secrets.store", "keyring");
  await setKey(inbox);
  expect([await keyring.items(), filesWithTheKey(sandbox)]).toEqual([1, []]);

  await inbox.cli("uninstall");
  expect([await keyring.items(), (await inbox.run("judge.status", {})).key]).toEqual([0, null]);
});

test("a locked keyring leaves the request to the person", async ({ desktop, sandbox, inbox, session }) => {
  const [keyring, judge] = [await startKeyring(desktop), await startJudge(sandbox)];
  await inbox.serve();
  await setUp(inbox, judge.url);
  await keyring.lock();

  askUndecided(session);
  const request = await inbox.asked("frobnicate");
  const reason = await until("the judge to give up", async () =>
    (await inbox.show(request)).reasons.find(({ rule }) => rule === "judge"),
  );
  expect(reason.detail).toMatch(/The keyring (is locked|did not answer. Unlock it)/);
  expect(judge.keys).toEqual([]);
});

test("the judge is set up in Settings, where a missing keyring leads to the file", async ({ desktop, sandbox }) => {
  const judge = await startJudge(sandbox);
  const window = await openPage(desktop);
  await window.click("button", "OpenAI-compatible");
  await window.fill("URL", judge.url);
  await window.fill("Model", "tiny");
  await window.shows(`to ${judge.url}, on this computer`);

  await window.press("Tab");
  for (const character of KEY) await window.press(character);
  await window.click("button", "Save");
  await window.shows("no keyring");
  await window.click("button", "Keep it in a file instead");
  await window.shows("Kept in a file");

  await window.click("button", "Test");
  await window.shows("Only counts lines.");
  expect(judge.keys).toEqual([`Bearer ${KEY}`]);
  await window.click("button", "Remove");
  await window.shows("A local server needs none");
  expect(filesWithTheKey(sandbox)).toEqual([]);
});

test("Settings offers only the provider that an administrator permits", async ({ desktop, sandbox }) => {
  sandbox.env.SAYSO_MANAGED_POLICY = sandbox.write("policy.toml", '[settings]\njudge.provider = "anthropic"\n');
  const window = await openPage(desktop);
  await window.shows("Limited by your administrator");
  await window.has("button", "Anthropic");
  const locked = 'return [...document.querySelectorAll(".segments [aria-disabled]")].map((one) => one.textContent)';
  await until("one locked provider", async () => String(await window.evaluate(locked)) === "OpenAI-compatible");
});
