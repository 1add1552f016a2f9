// The real Codex in tmux, with Sayso as a second client of its daemon. Its hooks are installed and trusted too.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { CODEX_DIALOG, escalated, patch, tool, until, type Inbox } from "./harness";
import { test } from "./harness/test";

const COLOR = {
  id: "color",
  header: "Color",
  question: "Which color?",
  options: [
    { label: "Red", description: "Warm" },
    { label: "Blue", description: "Cool" },
  ],
};

const yourTurn = (inbox: Inbox, words: string) =>
  until(`a turn that ends in ${words}`, async () =>
    (await inbox.run("inbox.get", {})).your_turn.find((session) => session.last_message === words),
  );

const joined = (inbox: Inbox) =>
  until("every check to pass, with the daemon joined", async () => {
    const checks = await inbox.run("agent.check", { agent: "codex" });
    return checks.every(({ ok }) => ok) && checks.some(({ detail }) => detail.includes("has joined its daemon"));
  });

test("a command shows once, beside Codex's own prompt, and is allowed or denied", async ({ codex, inbox, sandbox }) => {
  await inbox.serve();
  const quoted = `touch 'a b' "$HOME/c" && echo it\\'s !`;
  const workdir = sandbox.makeFolder("home/tidepool/deep");
  codex.model.will(escalated(quoted, { workdir }), escalated("touch denied"), escalated("touch noted"));
  codex.model.will(escalated("exit 3"), { text: "All over." });
  const terminal = await codex.start("Make some files");

  const first = await inbox.asked("touch 'a b'");
  await terminal.shows(CODEX_DIALOG);
  expect(first).toMatchObject({
    agent: "codex",
    subject: { type: "command", command: quoted },
    cwd: workdir,
    project: "tidepool",
    leaves_sandbox: true,
    requester_words: "It has to write.",
    expires_at: null,
  });
  await inbox.cli("reply", "y", first.id);
  await inbox.reaches(first, "executed");
  await inbox.cli("reply", "n", (await inbox.asked("touch denied")).id);
  await inbox.cli("reply", "n", (await inbox.asked("touch noted")).id, "--message", "Use the other folder");
  expect(await codex.model.received("Use the other folder")).toContain("rejected");
  const failing = await inbox.asked("exit 3");
  await inbox.cli("reply", "y", failing.id);
  expect(JSON.stringify((await inbox.reaches(failing, "failed")).result)).toContain("code 3");

  const session = await yourTurn(inbox, "All over.");
  expect(session).toMatchObject({ title: "Make some files", cwd: sandbox.project });
  expect(["deep/a b", "denied", "noted"].map((name) => sandbox.projectHas(name))).toEqual([true, false, false]);
  expect((await inbox.requests("all")).map(({ state }) => state)).toEqual([
    "executed",
    "rejected",
    "rejected",
    "failed",
  ]);
  expect([(await inbox.sessions()).length, await inbox.notices()]).toEqual([1, []]);
  const { entries } = await inbox.run("session.transcript", { session_id: session.key });
  expect(entries.slice(0, 3)).toMatchObject([
    { type: "user", text: "Make some files" },
    { type: "tool_call", call_id: first.call_id, summary: quoted },
    { type: "tool_result", call_id: first.call_id, text: "it's !\n", is_error: false },
  ]);
  expect(entries.at(-2)).toMatchObject({ type: "tool_result", is_error: true });
  expect(entries.at(-1)).toMatchObject({ type: "agent", text: "All over." });
  await joined(inbox);
});

test("an edit that waited before Sayso started has its diff, and every path is rated", async ({ codex, inbox }) => {
  const { sandbox } = inbox;
  sandbox.write("home/tidepool/notes.txt", "one\ntwo\nthree\nhello\nworld\n");
  const update = ["*** Update File: notes.txt", "*** Move to: .env", "@@", " hello", "-world", "+there"];
  codex.model.will(patch("*** Add File: a.txt", "+new", ...update));
  const terminal = await codex.start("Edit the notes", { trustHooks: false });
  await terminal.shows("Would you like to make the following edits?");
  await inbox.serve();

  const request = await inbox.asked("a.txt");
  expect(request.risk).toBe("high");
  expect(request.preview?.targets).toEqual(["a.txt", "notes.txt", ".env"].map((name) => join(sandbox.project, name)));
  expect(request.preview?.files[1]?.hunks[0]?.slice(-2)).toMatchObject([
    { old: 5, new: null },
    { old: null, new: 5 },
  ]);
  await inbox.cli("reply", "y", request.id);

  await inbox.reaches(request, "executed");
  expect(readFileSync(join(sandbox.project, ".env"), "utf8")).toBe("one\ntwo\nthree\nhello\nthere\n");
});

test("questions and MCP calls are answered from the inbox", async ({ codex, inbox }) => {
  await inbox.serve();
  await inbox.cli("connect", "codex", "--mcp", "--yes");
  codex.configure(`[mcp_servers.sayso.tools.user_notify]\napproval_mode = "prompt"`);
  const notify = (title: string) => tool("mcp__sayso.user_notify", { title });
  codex.model.will(tool("request_user_input", { questions: [COLOR] }), notify("Not this"), notify("It is blue"));
  await codex.start("Pick a color");

  await inbox.cli("reply", "2", (await inbox.asked("Which color?")).id);
  await codex.model.received('{"answers":{"color":{"answers":["Blue"]}}}');
  const denied = await inbox.asked("user_notify");
  expect(denied).toMatchObject({ subject: { type: "mcp", server: "sayso" }, input: { title: "Not this" } });
  await inbox.cli("reply", "n", denied.id);
  const allowed = await inbox.asked("user_notify");
  await inbox.cli("reply", "y", allowed.id);

  await inbox.reaches(allowed, "executed");
  expect((await inbox.notices()).map(({ title }) => title)).toEqual(["It is blue"]);
});

test("a secret answer reaches the model, and is not stored", async ({ codex, inbox }) => {
  await inbox.serve();
  codex.model.will(tool("request_user_input", { questions: [{ ...COLOR, isSecret: true }] }));
  await codex.start("Ask me");
  const request = await inbox.asked("Which color?");

  await inbox.cli("reply", "ultraviolet", request.id);

  await codex.model.received("ultraviolet");
  expect(JSON.stringify(await inbox.reaches(request, "executed"))).not.toContain("ultraviolet");
});

test("a subagent's request belongs to the session that started it", async ({ codex, inbox, sandbox }) => {
  await inbox.serve();
  codex.model.will(tool("multi_agent_v1.spawn_agent", { message: "Do the errand" }));
  codex.model.will({ ...escalated("touch errand"), when: "Do the errand" });
  await codex.start("Delegate");
  const request = await inbox.asked("touch errand");

  expect(request).toMatchObject({ session_title: "Delegate", subagent: "subagent" });
  await inbox.cli("reply", "y", request.id);
  await inbox.reaches(request, "executed");
  expect([sandbox.projectHas("errand"), (await inbox.sessions()).length]).toEqual([true, 1]);
});

test("an answer in the terminal clears the card, also while Sayso restarts", async ({ codex, inbox, sandbox }) => {
  let core = await inbox.serve();
  codex.model.will(escalated("touch first"), escalated("touch second"), escalated("touch third"));
  const terminal = await codex.start("Make three files");
  const answerInTerminal = (command: string) => terminal.pressUntilGone("Enter", `$ ${command}`);

  const first = await inbox.asked("touch first");
  await answerInTerminal("touch first");
  expect((await inbox.reaches(first, "canceled")).cancel_reason).toBe("answered_elsewhere");

  const second = await inbox.asked("touch second");
  await core.stop("SIGKILL");
  await answerInTerminal("touch second");
  await terminal.shows("$ touch third");
  core = await inbox.serve();
  expect((await inbox.reaches(second, "canceled")).cancel_reason).toBe("answered_elsewhere");

  const third = await inbox.asked("touch third");
  await core.stop();
  await inbox.serve();
  await joined(inbox);
  await inbox.cli("reply", "y", third.id);

  await inbox.reaches(third, "executed");
  await yourTurn(inbox, "Done.");
  expect(["first", "second", "third"].map((name) => sandbox.projectHas(name))).toEqual([true, true, true]);
  expect(await inbox.requests("all")).toHaveLength(3);
});

test("a session takes a follow-up, and its turn can be stopped", async ({ codex, inbox, sandbox }) => {
  await inbox.serve();
  codex.model.will({ text: "Hello." }, { hangs: true }, escalated("touch stopped"));
  const terminal = await codex.start("Say hello");
  const session = { session_id: (await yourTurn(inbox, "Hello.")).key };

  const sent = await inbox.run("session.message.send", { ...session, text: "Think for ever" });
  expect(sent).toMatchObject({ route: "agent", weak: false });
  await codex.model.received("Think for ever");
  await inbox.sessionIs("working");
  expect((await inbox.run("session.stop", session)).route).toBe("agent");
  await terminal.shows("interrupted");
  expect((await inbox.sessionIs("idle")).turn_ended_at).toBeNull();

  await inbox.run("session.message.send", { ...session, text: "Make a file" });
  await inbox.asked("touch stopped");
  expect((await inbox.run("session.stop", session)).route).toBe("request");
  await terminal.shows(/interrupted[^]*interrupted/);
  expect([codex.model.inputs.length, sandbox.projectHas("stopped")]).toEqual([3, false]);
});

test("a question asked in passing is a notice", async ({ codex, inbox }) => {
  await inbox.serve();
  const questions = [{ title: "Which color?", options: ["Red", "Blue"] }];
  codex.model.will(escalated("touch first"), tool("request_user_input_async", { questions }));
  await codex.start("Paint it", { model: "gpt-6.3-astra" });
  await inbox.cli("reply", "y", (await inbox.asked("touch first")).id);

  await yourTurn(inbox, "Done.");
  expect(await inbox.notices()).toMatchObject([{ body: "Which color? (Red, Blue)" }]);
});

test("only a terminal that can be told from the others is the session's", async ({ codex, inbox }) => {
  await inbox.serve();
  codex.model.will({ text: "First." }, { text: "Second." });
  await codex.start("One");
  const first = await yourTurn(inbox, "First.");
  await codex.start("Two");
  const second = await yourTurn(inbox, "Second.");

  expect((await inbox.run("session.jump", { session_id: first.key })).attach_command).toContain("tmux");
  const unknown = await inbox.run("session.jump", { session_id: second.key });
  expect(unknown).toMatchObject({ jumped: false, attach_command: null });
  expect(unknown.resume_command).toContain(`codex resume ${second.session_id}`);
});

test("a session ends some time after its terminal has quit", async ({ codex, inbox }) => {
  await inbox.serve();
  codex.model.will(escalated("touch a"));
  const terminal = await codex.start("Make a file", { trustHooks: false });
  await inbox.cli("reply", "y", (await inbox.asked("touch a")).id);
  await yourTurn(inbox, "Done.");
  await terminal.type("/quit");
  await terminal.pressUntilGone("Enter", "› /quit");

  // The daemon keeps a conversation for a minute after its last client has left.
  await inbox.sessionIs("ended").catch(() => inbox.sessionIs("ended"));
  expect((await codex.startDaemon()).running).toBe(true);
});

test("a daemon that dies ends its sessions, and the next one is joined until Codex is disconnected", async ({
  codex,
  inbox,
}) => {
  await inbox.serve();
  codex.model.will(escalated("touch lost"), { ...escalated("touch next"), when: "Try again" });
  await codex.start("Make a file");
  const lost = await inbox.asked("touch lost");

  await (await codex.startDaemon()).stop("SIGKILL");
  await inbox.sessionIs("ended");
  expect((await inbox.reaches(lost, "canceled")).cancel_reason).toBe("withdrawn");
  await until("a notice", async () => (await inbox.notices()).some(({ kind }) => kind === "crashed"));

  await codex.start("Try again");
  const next = await inbox.asked("touch next");
  expect(next.expires_at).toBeNull();
  await inbox.cli("disconnect", "codex", "--yes");
  expect((await inbox.reaches(next, "canceled")).cancel_reason).toBe("withdrawn");
});
