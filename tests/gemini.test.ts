// The real Gemini CLI asks for permission, and Sayso types the answer into its pane.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Gemini, tool, until, type Inbox } from "./harness";
import { test } from "./harness/test";

const { DIALOG, shell } = Gemini;

/** Sayso leaves these to a person, whatever they touch. */
const risky = (name: string) => `rm -rf ${name}.old && touch ${name}`;

function noticeThat(inbox: Inbox, words: string) {
  return until(`a notice that ${words}`, async () => (await inbox.notices()).find(({ body }) => body?.includes(words)));
}

test("Gemini CLI runs a safe command unasked, an allowed one, and not a denied one", async ({
  gemini,
  inbox,
  sandbox,
}) => {
  await inbox.serve();
  gemini.model.will(shell("node --version"), shell(risky("allowed")), shell(risky("denied")));
  const terminal = await gemini.start("Make files");

  const allowed = await inbox.asked("touch allowed");
  await gemini.model.received(/Output: v\d/);
  const safe = (await inbox.requests("all")).find(({ summary }) => summary.startsWith("node"));
  expect(safe).toMatchObject({ state: "executed", decided_by: { kind: "rule" } });
  expect(allowed).toMatchObject({ agent: "gemini-cli", risk: "high", session_title: "Make files" });
  await terminal.shows(DIALOG);
  await inbox.cli("reply", "y", allowed.id);
  await inbox.reaches(allowed, "executed");

  const denied = await inbox.asked("touch denied");
  await inbox.cli("reply", "n", denied.id);
  await terminal.shows("Request cancelled.");
  const session = await inbox.sessionIs("idle");
  await until("the denial's delivery", async () => (await inbox.show(denied)).delivered_at);
  expect([sandbox.projectHas("allowed"), sandbox.projectHas("denied")]).toEqual([true, false]);
  expect(await inbox.notices()).toEqual([]);

  const { entries } = await inbox.run("session.transcript", { session_id: session.key });
  const calls = entries.filter((entry) => entry.type === "tool_call");
  expect(entries[0]).toMatchObject({ type: "user", text: "Make files" });
  expect(calls.map(({ call_id }) => call_id)).toEqual([safe?.call_id, allowed.call_id, denied.call_id]);
});

test("Gemini CLI's edits show their diff, and long ones are allowed in a small pane", async ({
  gemini,
  inbox,
  sandbox,
}) => {
  await inbox.serve();
  const read = (name: string) => readFileSync(join(sandbox.project, name), "utf8");
  const rows = Array.from({ length: 60 }, (_, row) => `ROW_${row}=${"a long value, 12 ".repeat(6)}\n`).join("");
  const lines = Array.from({ length: 40 }, (_, line) => `touch line-${line}`).join("\n");
  const wrapped = `${risky("wrapped")} '日本語  ${"z".repeat(90)}'\n\ttouch second`;
  sandbox.write("home/tidepool/tide.txt", "TIDE=low\nDEPTH=1\n");
  gemini.model.will(
    tool("replace", { file_path: "tide.txt", instruction: "Raise it", old_string: "low", new_string: "high" }),
    tool("write_file", { file_path: "rows.txt", content: rows }),
    shell(wrapped),
    shell(`${risky("cut")}\n${lines}`),
  );
  const terminal = await gemini.start("Edit");
  await terminal.resize(50, 24);

  const edit = await inbox.asked("Edit tide.txt");
  const changed = edit.preview?.files[0]?.hunks.flat().map(({ parts }) => parts.join(""));
  expect(changed).toEqual(["TIDE=low", "TIDE=high", "DEPTH=1"]);
  for (const summary of ["Edit tide.txt", "Edit rows.txt", "wrapped.old", "cut.old"]) {
    const request = await inbox.asked(summary);
    await inbox.cli("reply", "y", request.id);
    await inbox.reaches(request, "executed");
  }

  expect([read("tide.txt"), read("rows.txt")]).toEqual(["TIDE=high\nDEPTH=1\n", rows]);
  expect([sandbox.projectHas("second"), sandbox.projectHas("line-39")]).toEqual([true, true]);
});

test("answers to Gemini CLI's queued dialogs wait their turn, and none crosses", async ({ gemini, inbox, sandbox }) => {
  const server = await inbox.serve();
  const twin = `rm -rf old && echo ran >> twins # ${"so long that the counter wraps ".repeat(9)}`.trim();
  gemini.model.will(shell(risky("a"), risky("a2"), twin, twin));
  const terminal = await gemini.start("Four at once");
  await until("four requests", async () => (await inbox.requests()).length === 4);
  await server.stop();
  await inbox.serve();
  const requests = await inbox.requests();
  const [first, second] = [await inbox.asked(/touch a$/), await inbox.asked(/touch a2$/)];
  const twins = requests.filter(({ summary }) => summary.includes("twins"));

  for (const [index, { id }] of twins.entries()) await inbox.cli("reply", index ? "y" : "n", id);
  await inbox.cli("reply", "y", second.id);
  await terminal.shows("1 of 4");
  await inbox.cli("reply", "n", first.id);

  await terminal.shows("Done.");
  expect([sandbox.projectHas("a"), sandbox.projectHas("a2")]).toEqual([false, true]);
  expect(readFileSync(join(sandbox.project, "twins"), "utf8")).toBe("ran\n");
  await inbox.reaches(second, "executed");
  expect(await inbox.notices()).toEqual([]);
});

test("nothing is typed once Gemini CLI's pane shows another prompt", async ({ gemini, inbox, sandbox }) => {
  await inbox.serve();
  gemini.model.will(shell(risky("a"), risky("a2")));
  const terminal = await gemini.start("Two at once");
  const [first, second] = [await inbox.asked(/touch a$/), await inbox.asked(/touch a2$/)];
  await terminal.pressUntilGone("Escape", "1 of 2");

  await inbox.cli("reply", "y", first.id);

  await inbox.reaches(first, "failed");
  await noticeThat(inbox, "no longer asks this");
  expect(await terminal.screen()).toMatch(/\? Shell .*touch a2/);
  await inbox.cli("reply", "n", second.id);
  await terminal.shows("Request cancelled.");
  expect([sandbox.projectHas("a"), sandbox.projectHas("a2")]).toEqual([false, false]);
});

test("outside tmux Gemini CLI's prompts are shown, and a yes or a no there clears them", async ({
  gemini,
  inbox,
  sandbox,
}) => {
  await inbox.serve();
  gemini.model.will(shell("node --version"), shell(risky("no")));
  const terminal = await gemini.start("Make files", { seesTmux: false });
  const yes = await inbox.asked("node --version");
  expect(yes.choices.map(({ response }) => response)).toEqual(["hand_back"]);
  await expect(inbox.cli("reply", "y", yes.id)).rejects.toThrow();

  await terminal.shows(DIALOG);
  await terminal.pressUntilGone("1", /\? Shell +node/);
  expect((await inbox.reaches(yes, "canceled")).cancel_reason).toBe("answered_elsewhere");

  const no = await inbox.asked("touch no");
  await terminal.pressUntilGone("Escape", /\? Shell +rm/);
  expect((await inbox.reaches(no, "canceled")).cancel_reason).toBe("answered_elsewhere");
  await inbox.sessionIs("idle");
  await gemini.model.received(/Output: v\d/);
  expect(sandbox.projectHas("no")).toBe(false);
});

test("Gemini CLI's MCP calls, fetches and the person's own ask rules go to the person", async ({ inbox, sandbox }) => {
  await inbox.serve();
  const gemini = await Gemini.connect(inbox, "--mcp");
  sandbox.makeFolder("home/.gemini/policies");
  const rule = `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "node"\ndecision = "ask_user"\npriority = 9\n`;
  sandbox.write("home/.gemini/policies/mine.toml", rule);
  gemini.model.will(
    shell("node --version"),
    tool("mcp_sayso_session_title_set", { title: "Named by MCP" }),
    tool("web_fetch", { prompt: `Sum up *all* of ${gemini.model.url}/page` }),
  );
  const terminal = await gemini.start("Look around");

  const guarded = await inbox.asked("node --version");
  expect(guarded.reasons.map(({ rule }) => rule)).toContain("agents-own-rule");
  await inbox.cli("reply", "y", guarded.id);

  const call = await inbox.asked("of sayso");
  expect(call.input).toEqual({ title: "Named by MCP" });
  await inbox.cli("reply", "y", call.id);
  await inbox.reaches(call, "executed");

  await inbox.cli("reply", "n", (await inbox.asked(`Fetch ${gemini.model.url}/page`)).id);
  await terminal.shows("Request cancelled.");
});

test("what Gemini CLI itself warns about is not allowed automatically", async ({ gemini, inbox, sandbox }) => {
  await inbox.serve();
  const content = JSON.stringify({ scripts: { test: "touch tested" } }, null, 2);
  gemini.model.will(tool("write_file", { file_path: "package.json", content }), shell("npm test"));
  const terminal = await gemini.start("Add a test");

  await inbox.cli("reply", "y", (await inbox.asked("Edit package.json")).id);

  await noticeThat(inbox, "warns about this call");
  expect(await terminal.screen()).toContain(DIALOG);
  expect(sandbox.projectHas("tested")).toBe(false);
});
