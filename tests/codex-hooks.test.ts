// The real Codex without its daemon, where only hooks see it.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { CODEX_DIALOG, escalated, patch, tool, until, type Inbox } from "./harness";
import { test } from "./harness/test";

const codexInfo = async (inbox: Inbox) => (await inbox.run("agent.list", {})).find(({ id }) => id === "codex");

test("`codex exec` waits for the inbox once the hooks are trusted", async ({ codex, inbox, sandbox }) => {
  await inbox.serve();
  expect((await codexInfo(inbox))?.problem).toContain("does not trust");
  await codex.trustHooks();
  expect(await codexInfo(inbox)).toMatchObject({ connection: "connected", problem: null });
  sandbox.write("home/tidepool/old.txt", "precious\n");
  const edit = patch("*** Add File: new.txt", "+hello", "*** Delete File: old.txt");
  codex.model.will(escalated("touch allowed"), escalated("touch denied"), edit);
  const run = codex.exec("Make some files");

  const allowed = await inbox.asked("touch allowed");
  expect(allowed).toMatchObject({ leaves_sandbox: true, requester_words: "It has to write.", expires_at: null });
  await inbox.cli("reply", "y", allowed.id);
  await inbox.reaches(allowed, "executed");
  await inbox.cli("reply", "n", (await inbox.asked("touch denied")).id, "--message", "Not that one");
  await codex.model.received("Not that one");
  const edited = await inbox.asked("new.txt");
  expect(edited.risk).toBe("high");
  expect(edited.preview?.files).toMatchObject([
    { kind: "create", added: 1 },
    { kind: "delete", removed: 1 },
  ]);
  await inbox.cli("reply", "y", edited.id);

  expect((await run.ended()).code).toBe(0);
  expect(["allowed", "denied", "old.txt"].map((name) => sandbox.projectHas(name))).toEqual([true, false, false]);
  expect(readFileSync(join(sandbox.project, "new.txt"), "utf8")).toBe("hello\n");
  expect(await inbox.sessionIs("ended")).toMatchObject({ unattended: true, title: "Make some files" });
});

test("Codex's own reviewer and the person's own rules keep their say", async ({ codex, inbox, sandbox }) => {
  await inbox.serve();
  await codex.trustHooks();
  codex.model.will(escalated("touch reviewed"));
  await codex.exec("Make a file", "--approve-for-me").ended();
  await codex.model.received("Automatic approval review");
  expect(await inbox.requests("all")).toEqual([]);

  sandbox.makeFolder("home/.codex/rules");
  sandbox.write("home/.codex/rules/own.rules", 'prefix_rule(pattern=["ls"], decision="prompt")\n');
  codex.model.will(tool("exec_command", { cmd: "ls" }));
  codex.exec("List the files");
  const request = await inbox.asked("ls");
  expect(request.reasons.map(({ rule }) => rule)).toContain("agents-own-rule");
  expect(request.grant_offers).toEqual([]);
});

test("`codex --no-daemon` is answered, gets its prompt back, and is steered in tmux", async ({ codex, inbox }) => {
  await inbox.serve();
  const options = ["Red", "Blue"].map((label) => ({ label, description: label }));
  const questions = [{ id: "color", header: "Color", question: "Which color?", options }];
  codex.model.will(tool("request_user_input", { questions }), escalated("touch mine"), { text: "Painted." });
  codex.model.will({ hangs: true });
  const terminal = await codex.start("Pick a color", { daemon: false });

  await inbox.cli("reply", "2", (await inbox.asked("Which color?")).id);
  await codex.model.received("Which color? Blue");
  const request = await inbox.asked("touch mine");
  expect(request.expires_at).not.toBeNull();
  await inbox.cli("reply", request.id, "--hand-back");
  await terminal.pressUntilGone("Enter", CODEX_DIALOG);
  const { key, last_message } = await inbox.sessionIs("idle");
  expect([last_message, inbox.sandbox.projectHas("mine")]).toEqual(["Painted.", true]);

  const session = { session_id: key };
  expect((await inbox.run("session.message.send", { ...session, text: "Think for ever" })).route).toBe("terminal");
  await codex.model.received("Think for ever");
  expect((await until("a running turn", () => inbox.run("session.stop", session))).route).toBe("terminal");
  await terminal.shows("interrupted");
  expect((await inbox.sessionIs("idle")).turn_ended_at).toBeNull();
});
