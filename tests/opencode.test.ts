// The real OpenCode asks, and the person answers in Sayso or in its terminal. It starts slowly, so each test plays
// several scenes in one session.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { OpenCode, tool, until, type Inbox } from "./harness";
import { test } from "./harness/test";

const { DIALOG } = OpenCode;
const shell = (command: string) => OpenCode.shell(command);
const both = (...commands: string[]) => ({ tools: commands.map((command) => ({ name: "bash", input: { command } })) });
const inProject = ({ sandbox }: Inbox, name: string) => readFileSync(join(sandbox.project, name), "utf8");

test("commands are allowed, denied and rated, and their outcomes recorded", async ({ inbox, sandbox }) => {
  await inbox.serve();
  const permission = { bash: { "*": "ask", "ls -a *": "ask" } };
  const opencode = await OpenCode.connect(inbox, { permission });
  const { model } = opencode;
  model.will(shell("touch allowed"), shell("touch no-folder/file"), shell("touch denied"), shell("touch noted"));
  model.will(shell("ls -l"), shell("ls -a"), { text: "The file is **there**." });
  const terminal = await opencode.start("Make some files");

  const allowed = await inbox.asked("touch allowed");
  await terminal.shows(DIALOG);
  expect(allowed).toMatchObject({ agent: "opencode", project: "tidepool", session_title: "Make some files" });
  expect(sandbox.projectHas("allowed")).toBe(false);
  await inbox.cli("reply", "y", allowed.id);
  await inbox.reaches(allowed, "executed");
  expect(sandbox.projectHas("allowed")).toBe(true);

  // It asks again, so the first answer was for once only.
  const failing = await inbox.asked("touch no-folder/file");
  await inbox.cli("reply", "y", failing.id);
  expect((await inbox.reaches(failing, "failed")).result).toMatchObject({ error: { message: "Exit code 1" } });

  await inbox.cli("reply", "n", (await inbox.asked("touch denied")).id);
  await inbox.cli("reply", "n", (await inbox.asked("touch noted")).id, "--message", "Put it under build");
  await model.received("Put it under build");
  expect([sandbox.projectHas("denied"), sandbox.projectHas("noted")]).toEqual([false, false]);

  const underOwnRule = await inbox.asked("ls -a");
  expect(underOwnRule.reasons.map(({ rule }) => rule)).toContain("agents-own-rule");
  const underBlanketRule = (await inbox.requests("all")).find(({ summary }) => summary === "ls -l");
  expect(underBlanketRule).toMatchObject({ state: "executed", decided_by: { kind: "rule" } });
  await inbox.cli("reply", "y", underOwnRule.id);

  const session = await inbox.sessionIs("idle");
  expect(session).toMatchObject({ last_message: "The file is **there**.", mode: "build" });
  expect(session.turn_ended_at).not.toBeNull();
  expect(session.environment).toHaveProperty("TMUX_PANE");
  expect(session.environment).not.toHaveProperty("HOME");
  expect(await inbox.notices()).toEqual([]);

  const { entries, earlier } = await inbox.run("session.transcript", { session_id: session.key });
  expect(entries.slice(0, 3)).toMatchObject([
    { type: "user", text: "Make some files" },
    { type: "tool_call", summary: "touch allowed", call_id: allowed.call_id },
    { type: "tool_result", is_error: false },
  ]);
  expect([entries.length, earlier]).toEqual([14, null]);
  const last = await inbox.run("session.transcript", { session_id: session.key, limit: 1 });
  expect(last.entries).toMatchObject([{ type: "agent", text: "The file is **there**." }]);
  const rest = await inbox.run("session.transcript", { session_id: session.key, before: last.earlier ?? 0 });
  expect([...rest.entries, ...last.entries]).toEqual(entries);
});

test("questions, edits, pages, other folders and subagents each ask in their own form", async ({ inbox, sandbox }) => {
  await inbox.serve();
  const opencode = await OpenCode.connect(inbox, { permission: { edit: "ask", webfetch: "ask" } });
  const { model } = opencode;
  sandbox.write("home/tidepool/notes.txt", "hello\nworld\n");
  const elsewhere = sandbox.makeFolder("home/elsewhere");
  const options = ["Red", "Blue"].map((label) => ({ label, description: `Like ${label}` }));
  const questions = [
    { question: "Which colours?", header: "Colours", options, multiple: true },
    { question: "Which trim?", header: "Trim", options },
  ];
  model.will(
    tool("question", { questions }),
    tool("edit", { filePath: "notes.txt", oldString: "world", newString: "there" }),
    tool("webfetch", { url: `${model.url}/page`, format: "text" }),
    tool("bash", { command: "touch outside", workdir: elsewhere }),
    tool("task", { description: "Write it", prompt: "Write a file", subagent_type: "general" }),
    tool("write", { filePath: "child.txt", content: "from the subagent\n" }),
    { text: "Written." },
    tool("question", { questions: questions.slice(1) }),
  );
  await opencode.start("Paint it");

  const question = await inbox.asked("Which colours?");
  expect(question.subject).toMatchObject({ questions: [{ multiple: true, options }, { multiple: false }] });
  await inbox.cli("reply", question.id, "--answers", '[["Red", "Blue"], ["Teal"]]');
  expect(await model.received("Teal")).toContain("Red, Blue");
  await inbox.reaches(question, "executed");

  const edit = await inbox.asked("Edit notes.txt");
  expect(edit.preview?.files).toMatchObject([{ kind: "modify", added: 1, removed: 1 }]);
  await inbox.cli("reply", "y", edit.id);
  await inbox.reaches(edit, "executed");
  expect(inProject(inbox, "notes.txt")).toBe("hello\nthere\n");

  await inbox.cli("reply", "n", (await inbox.asked(`Fetch ${model.url}/page`)).id);

  const outside = await inbox.asked("touch outside");
  expect(outside).toMatchObject({ cwd: elsewhere, project: "tidepool" });
  expect(outside.reasons.map(({ rule }) => rule)).toContain("external-directory");
  await inbox.cli("reply", "n", outside.id);

  const ofSubagent = await inbox.asked("Edit child.txt");
  expect(ofSubagent).toMatchObject({ subagent: "general", session_key: edit.session_key });
  expect(ofSubagent.preview?.files).toMatchObject([{ kind: "create", added: 1 }]);
  await inbox.cli("reply", "y", ofSubagent.id);
  await inbox.reaches(ofSubagent, "executed");
  expect(inProject(inbox, "child.txt")).toBe("from the subagent\n");

  await inbox.cli("reply", "n", (await inbox.asked("Which trim?")).id);
  await inbox.sessionIs("idle");
  expect(await inbox.sessions()).toMatchObject([{ cwd: sandbox.project, last_message: null }]);
});

test("every file of a patch is shown and rated", async ({ inbox, sandbox }) => {
  await inbox.serve();
  const opencode = await OpenCode.connect(inbox, { model: "scripted/gpt-5" });
  sandbox.write("home/tidepool/old.txt", "one\n");
  const lines = [
    "*** Add File: new.txt",
    "+new",
    "*** Update File: old.txt",
    "*** Move to: .env",
    "@@",
    "-one",
    "+two",
  ];
  opencode.model.will(tool("apply_patch", { patchText: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") }));
  await opencode.start("Patch it");

  const patch = await inbox.asked("Edit new.txt and 2 more files");
  expect(patch.risk).toBe("high");
  expect(patch.preview?.files).toMatchObject([
    { kind: "create" },
    { kind: "modify", note: `Moves to ${sandbox.project}/.env.` },
  ]);
  await inbox.cli("reply", "y", patch.id);

  await inbox.reaches(patch, "executed");
  expect([inProject(inbox, "new.txt"), inProject(inbox, ".env")]).toEqual(["new\n", "two\n"]);
});

test("an answer in the terminal clears the card, and a denial takes the others with it", async ({ inbox, sandbox }) => {
  await inbox.serve();
  const opencode = await OpenCode.connect(inbox);
  opencode.model.will(shell("touch there"), shell("touch handed-back"), both("touch first", "touch second"));
  const terminal = await opencode.start("Make some files");

  const there = await inbox.asked("touch there");
  await terminal.shows(DIALOG);
  await terminal.type("\r");
  expect((await inbox.reaches(there, "canceled")).cancel_reason).toBe("answered_elsewhere");

  await inbox.cli("reply", (await inbox.asked("touch handed-back")).id, "--hand-back");
  expect(sandbox.projectHas("there")).toBe(true);
  await inbox.sessionIs("waiting");
  await terminal.shows(/Permission required[^]*touch handed-back/);
  await terminal.type("\r");

  const [first, second] = [await inbox.asked("touch first"), await inbox.asked("touch second")];
  expect(sandbox.projectHas("handed-back")).toBe(true);
  expect(first.choices.find(({ label }) => label === "Deny")?.consequence).toContain("rejects them too");
  await inbox.cli("reply", "n", first.id);

  const swept = await inbox.reaches(second, "canceled");
  expect(swept.history.at(-1)?.note).toContain("along with the request that you denied");
  await inbox.sessionIs("idle");
  expect(await inbox.notices()).toMatchObject([{ title: "Another request was rejected too", request_id: second.id }]);
  expect([sandbox.projectHas("first"), sandbox.projectHas("second")]).toEqual([false, false]);
});

test("a session takes follow-ups in its own mode, and stops whatever it is doing", async ({ inbox, sandbox }) => {
  await inbox.serve();
  const opencode = await OpenCode.connect(inbox, { experimental: { continue_loop_on_deny: true } });
  const { model } = opencode;
  const terminal = await opencode.start("Say hello", "--agent", "plan");
  await model.received("Say hello");
  const { key: session_id } = await until("its turn to end", async () =>
    (await inbox.sessions()).find(({ last_message }) => last_message === "Done."),
  );
  const send = (text: string) => inbox.run("session.message.send", { session_id, text });

  model.will({ hangs: true });
  expect(await send("-Think it over; twice")).toMatchObject({ route: "agent", weak: false });
  await model.received("-Think it over; twice");
  expect((await inbox.sessionIs("working")).mode).toBe("plan");
  expect((await inbox.run("session.stop", { session_id })).route).toBe("agent");
  await terminal.shows("interrupted");
  expect((await inbox.sessionIs("idle")).turn_ended_at).toBeNull();

  model.will(both("touch first", "touch second"));
  await send("Make two files");
  await Promise.all([inbox.asked("touch first"), inbox.asked("touch second")]);
  await terminal.shows(DIALOG);
  expect((await inbox.run("session.stop", { session_id })).route).toBe("request");
  await until("the dialog to close", async () => !(await terminal.screen()).includes(DIALOG));
  expect(await inbox.requests()).toEqual([]);

  model.will({ text: "Still here." });
  await send("Are you there?");
  await terminal.shows("Still here.");
  expect(model.inputs).toHaveLength(4);
  expect([sandbox.projectHas("first"), sandbox.projectHas("second")]).toEqual([false, false]);

  await inbox.sessionIs("idle");
  await terminal.type("\u0004");
  await inbox.sessionIs("ended");
  expect(await inbox.notices()).toEqual([]);
});
