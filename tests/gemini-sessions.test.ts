// The real Gemini CLI's questions and plans, and steering it.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Gemini, tool, until } from "./harness";
import { test } from "./harness/test";

const { shell } = Gemini;

/** Runs until the test writes to the pipe. */
const SLOW = "rm -rf old && mkfifo pipe && cat pipe";

function choice(question: string, labels: string[], multiSelect = false) {
  const options = labels.map((label) => ({ label, description: "An option" }));
  return { question, header: "Choice", type: "choice", multiSelect, options };
}

test("every kind of answer to Gemini CLI's questions reaches the model", async ({ gemini, inbox }) => {
  await inbox.serve();
  const letter = Array.from({ length: 12 }, (_, line) => `Line ${line} of a long answer`).join("\n");
  const questions = [
    choice("Which `checks`?", ["Lint", "Tests", "Types"], true),
    choice("Which name?", ["Alpha", "Beta"]),
    { question: "Anything else?", header: "More", type: "text" },
    { question: "Ship it?", header: "Ship", type: "yesno" },
  ];
  gemini.model.will(
    tool("ask_user", { questions: [choice("Which database?", ["SQLite", "Postgres"])] }),
    tool("ask_user", { questions }),
    tool("ask_user", { questions: [choice("Skip me?", ["A", "B"]), choice("Which sizes?", ["S", "M"], true)] }),
  );
  await gemini.start("Ask me");
  const answer = async (summary: string, answers: string[][]) => {
    const request = await inbox.asked(summary);
    await inbox.cli("reply", request.id, "--answers", JSON.stringify(answers));
    await inbox.reaches(request, "executed");
  };

  await answer("Which database?", [["Postgres"]]);
  await gemini.model.received('{"0":"Postgres"}');
  await answer("checks", [["Lint", "Types"], ["-1 Gamma ray;"], [letter], ["No"]]);
  await gemini.model.received(JSON.stringify({ 0: "Lint, Types", 1: "-1 Gamma ray;", 2: letter, 3: "No" }));
  await answer("Skip me?", [[], ["M", "XL"]]);
  await gemini.model.received('{"1":"M, XL"}');
});

test("Gemini CLI's plan is sent back with changes, and then approved", async ({ gemini, inbox, sandbox }) => {
  await inbox.serve();
  const plan = "# Add a health check\n\n1. Add `GET /health`.\n";
  const propose = tool("exit_plan_mode", { plan_filename: "plan.md" });
  gemini.model.will(tool("write_file", { file_path: "plan.md", content: plan }), propose, propose);
  gemini.model.will(tool("write_file", { file_path: "health.txt", content: "HEALTH=1\n" }));
  await gemini.start("Plan a health check", { flags: ["--approval-mode", "plan"] });

  const first = await inbox.asked("Add a health check");
  expect(first.subject).toEqual({ type: "plan", markdown: plan });
  await inbox.cli("reply", "n", first.id, "--message", "Cover it with a test");
  await gemini.model.received("User feedback: Cover it with a test");
  await inbox.cli("reply", "y", (await inbox.asked("Add a health check")).id);

  await inbox.asked("Edit health.txt");
  expect(sandbox.projectHas("health.txt")).toBe(false);
  expect(await inbox.notices()).toEqual([]);
});

test("in tmux Gemini CLI takes follow-ups, and stops while it asks, runs or thinks", async ({
  gemini,
  inbox,
  sandbox,
}) => {
  await inbox.serve();
  gemini.model.will({ text: "Hello there." }, shell("rm -rf a && touch a", "rm -rf b && touch b"), shell(SLOW));
  gemini.model.will({ hangs: true });
  const terminal = await gemini.start("Say hello");
  const { key: session_id } = await until("its turn to end", async () =>
    (await inbox.sessions()).find(
      ({ last_message, turn_ended_at }) => turn_ended_at && last_message === "Hello there.",
    ),
  );
  const send = async (text: string) => {
    await inbox.sessionIs("idle");
    expect((await inbox.run("session.message.send", { session_id, text })).route).toBe("terminal");
    await gemini.model.received(text);
  };
  const stop = async () => expect((await inbox.run("session.stop", { session_id })).route).toBe("terminal");

  await expect(inbox.run("session.message.send", { session_id, text: "!touch x" })).rejects.toThrow("for a command");
  await send("-v Make files;\nboth of them \\");
  const asked = await inbox.asked("touch b");
  await terminal.shows(Gemini.DIALOG);
  await expect(inbox.run("session.message.send", { session_id, text: "1" })).rejects.toThrow("busy");
  await stop();
  await inbox.reaches(asked, "canceled");

  await send("Wait for the pipe");
  await inbox.cli("reply", "y", (await inbox.asked(SLOW)).id);
  await until("the command to start", () => sandbox.projectHas("pipe"));
  await stop();

  await send("Think for ever");
  await stop();
  await inbox.sessionIs("idle");
  expect([gemini.model.inputs.length, sandbox.projectHas("a"), sandbox.projectHas("b")]).toEqual([4, false, false]);

  await terminal.type("half a thought");
  await terminal.shows("half a thought");
  await expect(inbox.run("session.message.send", { session_id, text: "Hello" })).rejects.toThrow("already typed");
});

test("outside tmux Gemini CLI stops at its next tool call, and takes no message", async ({
  gemini,
  inbox,
  sandbox,
}) => {
  await inbox.serve();
  gemini.model.will(shell(SLOW), shell("touch afterwards"));
  const terminal = await gemini.start("Wait for the pipe", { seesTmux: false, flags: ["--yolo"] });
  await until("the command to start", () => sandbox.projectHas("pipe"));
  const { key: session_id } = await inbox.sessionIs("working");

  expect(await inbox.run("session.stop", { session_id })).toMatchObject({ route: "hook", weak: true });
  writeFileSync(join(sandbox.project, "pipe"), "go on");

  await terminal.shows("Stopped from Sayso.");
  await inbox.sessionIs("idle");
  expect(sandbox.projectHas("afterwards")).toBe(false);
  await expect(inbox.run("session.message.send", { session_id, text: "Hello" })).rejects.toThrow("tmux");
});

test("a Gemini CLI that dies takes its card along, and can be resumed", async ({ gemini, inbox }) => {
  await inbox.serve();
  gemini.model.will(shell("rm -rf old"));
  await gemini.start("Clean up");
  const request = await inbox.asked("rm -rf old");
  const session = await inbox.sessionIs("waiting");
  if (!session.process) throw new Error("The session has no process");

  process.kill(session.process.pid, "SIGKILL");

  await inbox.reaches(request, "canceled");
  await until("a crash notice", async () => (await inbox.notices()).find(({ kind }) => kind === "crashed"));

  gemini.model.will(shell("rm -rf older"));
  const terminal = await gemini.start(undefined, { flags: ["--resume", session.session_id] });
  await terminal.shows("> Clean up");
  await inbox.sessionIs("idle");
  await inbox.run("session.message.send", { session_id: session.key, text: "Go on" });
  const again = await inbox.asked("rm -rf older");
  expect(again.session_key).toBe(session.key);
  await terminal.pressUntilGone("Escape", Gemini.DIALOG);
  await inbox.reaches(again, "canceled");
});
