// The real Claude Code in a pane, with no hooks of Sayso's: the test reports it as CAM would, and keys answer it.

import { join } from "node:path";
import { expect } from "vitest";
import { bash, Cam, tool } from "./harness";
import { test as base } from "./harness/test";

const AGENT = "cam-1772445000123-0";

const test = base.extend<{ cam: Cam }>({
  cam: async ({ inbox }, use) => {
    await inbox.serve();
    await use(await Cam.connect(inbox));
  },
});

test("allow and deny pick the right option of its menu", async ({ claude, cam, inbox, sandbox }) => {
  await inbox.cli("disconnect", "claude-code", "--yes");
  const write = { file_path: join(sandbox.project, "notes.txt"), content: "Is it here?\n" };
  const allowed = "touch first\ntouch allowed";
  const edit = { file_path: write.file_path, old_string: "here", new_string: "over there" };
  const read = { file_path: join(sandbox.home, "outside.txt") };
  sandbox.write("home/outside.txt", "Read from outside");
  claude.model.will(bash(allowed), tool("Write", write), tool("Edit", edit), tool("Read", read), bash("touch denied"));
  const terminal = await claude.start("Make files", { tmuxSession: AGENT });

  for (const [name, input, shown, summary, answer] of [
    ["Bash", { command: allowed }, "touch allowed", "touch allowed", "y"],
    ["Write", write, "create notes.txt", "notes.txt", "y"],
    ["Edit", edit, "this edit to notes.txt", "notes.txt", "y"],
    ["Read", read, /outside\.txt[^]*1\. Yes/, "outside.txt", "y"],
    ["Bash", { command: "touch denied" }, "touch denied", "touch denied", "n"],
  ] as const) {
    await terminal.shows(shown);
    await cam.post(AGENT, "permission_request", { tool_name: name, tool_input: input }, { risk_level: "HIGH" });
    await inbox.cli("reply", answer, (await inbox.asked(summary)).id);
  }

  await terminal.shows("What should Claude do instead?");
  expect(["allowed", "notes.txt", "denied"].map((name) => sandbox.projectHas(name))).toEqual([true, true, false]);
  expect(await inbox.notices()).toEqual([]);
});

test("a choice, free text and a follow-up reach the model", async ({ claude, cam, inbox }) => {
  await inbox.cli("disconnect", "claude-code", "--yes");
  const options = ["SQLite", "Files"].map((label) => ({ label, description: `Use ${label}` }));
  const questions = [{ question: "Which store?", header: "Store", multiSelect: false, options }];
  claude.model.will(tool("AskUserQuestion", { questions }), { text: "What should it be called?" });
  const terminal = await claude.start("Ask me", { tmuxSession: AGENT });
  const reports = async (message: string) =>
    cam.post(
      AGENT,
      "waiting_for_input",
      {},
      { terminal_snapshot: await terminal.screen(), extracted_message: message },
    );

  // CAM's model rewords what it sees, and may letter the options.
  await terminal.shows("enter to select");
  await reports("Where do receipts go?\nA) SQLite\nB) Files");
  const choice = await inbox.asked("Where do receipts go?");
  await inbox.cli("reply", "B", choice.id);
  await inbox.reaches(choice, "executed");
  await claude.model.received('"Files"');

  await terminal.shows(/be called\?[^]*done \d/);
  await reports("It needs a name.");
  await inbox.cli("reply", "--", "-export it;", (await inbox.asked("It needs a name.")).id);
  await claude.model.received("-export it;");

  await terminal.shows(/Done\.[^]*done \d/);
  await inbox.run("session.message.send", { session_id: AGENT, text: "Now the docs" });
  await claude.model.received("Now the docs");
});

test("an agent of any kind gets a line of text", async ({ cam, inbox }) => {
  const terminal = await cam.asks(AGENT, "Which port?");
  await inbox.cli("reply", "8080", (await inbox.asked("Which port?")).id);
  await terminal.shows("Heard: 8080");
});
