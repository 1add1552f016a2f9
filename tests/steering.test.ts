// Stopping the real Claude Code and sending it a message, by each route.

import { expect } from "vitest";
import { bash, until, type Claude, type Inbox, type Terminal } from "./harness";
import { test } from "./harness/test";

/** Runs until the test writes to the pipe. */
const SLOW = "mkfifo pipe && cat pipe";

async function allowTheSlowCommand(inbox: Inbox): Promise<{ session_id: string }> {
  await inbox.cli("reply", "y", (await inbox.asked(SLOW)).id);
  await until("the command to start", () => inbox.sandbox.projectHas("pipe"));
  return { session_id: (await inbox.sessionIs("working")).key };
}

async function finishATurn(claude: Claude, inbox: Inbox): Promise<[Terminal, string]> {
  await inbox.serve();
  const terminal = await claude.start("Say hello");
  await terminal.shows("Done.");
  const session = await inbox.sessionIs("idle");
  await claude.rests(session);
  return [terminal, session.key];
}

/** The hook that carries a message starts in the background, a moment after the turn ends. Until then sending fails. */
function send(inbox: Inbox, session_id: string, text: string): Promise<string> {
  return until("a route", async () => (await inbox.run("session.message.send", { session_id, text })).route);
}

test("stopping a session that waits denies its request and ends the turn", async ({ claude, inbox, sandbox }) => {
  await inbox.serve();
  claude.model.will(bash("touch stopped"));
  const terminal = await claude.start("Make a file");
  const request = await inbox.asked("touch stopped");

  const { route } = await inbox.run("session.stop", { session_id: (await inbox.sessionIs("waiting")).key });

  expect(route).toBe("request");
  await terminal.shows("Interrupted");
  await inbox.reaches(request, "rejected");
  expect([claude.model.inputs.length, sandbox.projectHas("stopped")]).toEqual([1, false]);
});

test("in tmux, stopping interrupts a running tool, and the next prompt works", async ({ claude, inbox }) => {
  await inbox.serve();
  claude.model.will(bash(SLOW), { ...bash("touch afterwards"), when: "Now make a file" });
  const terminal = await claude.start("Wait for the pipe");
  const session = await allowTheSlowCommand(inbox);

  expect((await inbox.run("session.stop", session)).route).toBe("terminal");

  await terminal.shows("Interrupted");
  await claude.rests(await inbox.sessionIs("idle"));
  expect(claude.model.inputs).toHaveLength(1);
  await inbox.run("session.message.send", { ...session, text: "Now make a file" });
  await inbox.asked("touch afterwards");
});

test("with no terminal, a session stops before its next tool call", async ({ claude, inbox, sandbox }) => {
  await inbox.serve();
  claude.model.will(bash(SLOW), bash("touch next"), { text: "Still going." });
  const run = claude.print("Wait for the pipe");

  expect((await inbox.run("session.stop", await allowTheSlowCommand(inbox))).route).toBe("hook");
  await sandbox.run("sh", ["-c", "echo released >pipe"]);

  expect((await run.ended()).stdout).not.toContain("Still going.");
  expect(await inbox.requests("all")).toHaveLength(1);
  expect(sandbox.projectHas("next")).toBe(false);
});

test("a message to an idle tmux pane is typed as the person's own prompt", async ({ claude, inbox }) => {
  const [terminal, session_id] = await finishATurn(claude, inbox);
  const text = "Now the tests; Enter\nand the docs, 也好;";

  expect((await inbox.run("session.message.send", { session_id, text })).route).toBe("terminal");

  expect(await claude.model.received(text)).not.toContain("task-notification");
  await terminal.shows(/❯.Now the tests/);
});

test("a message that looks like a command goes by the hook, and runs nothing", async ({ claude, inbox, sandbox }) => {
  const [, session_id] = await finishATurn(claude, inbox);

  expect(await send(inbox, session_id, "!touch typed")).toBe("hook");

  await claude.model.received("!touch typed");
  expect(sandbox.projectHas("typed")).toBe(false);
});

test("a message goes by the hook while a draft is typed, and the draft stays", async ({ claude, inbox }) => {
  const [terminal, session_id] = await finishATurn(claude, inbox);
  await terminal.type("half a thought");
  await terminal.shows("half a thought");

  expect(await send(inbox, session_id, "Now the tests")).toBe("hook");

  expect(await claude.model.received("Now the tests")).not.toContain("half a thought");
  await terminal.shows("half a thought");
});

test("outside tmux, a message written in the window wakes the session", async ({ window, claude }) => {
  await claude.start("Say hello", { seesTmux: false });
  await window.shows("Done.");
  await window.click("button", /^Sessions/);

  await window.fill("Message", "Now the tests");
  await until("the message to be delivered", async () => {
    await window.press("Control+Enter");
    return (await window.text()).includes("background notification");
  });

  await claude.model.received("Now the tests");
  expect(claude.model.inputs).toHaveLength(2);
});

test("a message with no route fails and says why", async ({ claude, inbox }) => {
  await inbox.serve();
  claude.model.will(bash("touch waiting"));
  claude.print("Make a file");
  const args = JSON.stringify({ session_id: (await inbox.sessionIs("waiting")).key, text: "Hello" });

  const { code, stderr } = await inbox.start("run", "session.message.send", "--args", args).ended();

  expect(code).toBe(1);
  expect(stderr).toMatch(/No route to that session is open.*tmux.*no hook is waiting/);
});
