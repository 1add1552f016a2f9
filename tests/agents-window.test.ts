// Several agents in the real window: each card offers what its agent takes, and says what became of it.

import { expect } from "vitest";
import { App, Cam, decisionOf, until } from "./harness";
import { test } from "./harness/test";

test("beside an option D, that key chooses it, and the choice reaches the pane", async ({ window, inbox }) => {
  const cam = await Cam.connect(inbox);
  const pane = await cam.asks(
    "cam-1",
    "Where should receipts go?\nA) In the database\nB) In files\nC) In both\nD) Nowhere",
  );
  await window.has("button", "Answer in terminal");

  await window.press("d");
  await window.press("Control+Enter");

  await pane.shows("Heard: D");
});

test("a secret is typed into a password field, and reaches the pane", async ({ window, inbox }) => {
  const pane = await (await Cam.connect(inbox)).asks("cam-1", "Enter the database password:");
  await window.has("button", "Answer in terminal");

  for (const key of ["1", "q", "z", "7"]) await window.press(key);
  expect(await window.evaluate("return document.activeElement.type")).toBe("password");
  await window.press("Control+Enter");

  await pane.shows("Heard: qz7");
  await window.click("button", "History");
  await window.shows("Answer: ");
  expect(await window.text()).not.toContain("qz7");
});

test("a confirmation is Yes or No, and a Yes that cannot be delivered says why", async ({ window, inbox }) => {
  const cam = await Cam.connect(inbox);
  await cam.post("cam-gone", "waiting_for_input", {}, { extracted_message: "Keep both migrations? (y/n)" });
  await window.has("button", "No");

  await window.click("button", "Yes");

  const failed = await until("the answer to fail", async () => (await inbox.requests("failed"))[0]);
  await window.shows(/Your answer did not arrive[^]*Its tmux cannot be reached/);
  await window.click("button", "View request");
  await window.shows((failed.result as { error: { message: string } }).error.message);
});

test("a crash offers Logs and Resume, and Settings checks the agent and switches it off", async ({
  desktop,
  inbox,
  sandbox,
}) => {
  const PATH = `${sandbox.makeFolder("bin")}:${sandbox.env.PATH ?? ""}`;
  sandbox.write("bin/claude", "#!/bin/sh\ntouch resumed\nexec cat\n", 0o700);
  const window = await (await App.start(desktop, [], { PATH })).window();
  const exit = { exit_code: 137, reason: "Killed while linking" };
  const context = { terminal_snapshot: "Compiling ledger v0.4.1\nKilled\n" };
  await (await Cam.connect(inbox)).post("cam-1", "agent_exited", exit, context);
  await window.shows(/Killed while linking[^]*Compiling ledger/);
  await window.click("button", "Logs");
  await window.shows(/Source: [^]*Compiling ledger/);
  await window.click("button", "Done");
  await window.click("button", "Resume");
  await until("the stand-in agent to start in its folder", () => sandbox.projectHas("resumed"));

  await window.click("button", "Settings");
  await window.click("button", "Agents");
  const cam = window.within("region", "CAM");
  await window.shows("Last heard from");
  await cam.click("button", "What it can do");
  await window.shows("Send a follow-up");
  await cam.click("button", "Check");
  await window.shows("Everything works.");
  await window.click("button", "Done");
  await cam.click("switch", "Take requests from CAM");
  await window.shows("Switched off");
  expect(await inbox.cli("config", "get", "agents.disabled")).toContain("cam");
});

test("outside tmux, Gemini CLI's card takes no answer and offers the way to its terminal", async ({
  window,
  inbox,
  sandbox,
  session,
}) => {
  const event = {
    session_id: "50f99933-b18a-436b-a2d9-fdff5f0126cf",
    cwd: sandbox.project,
    hook_event_name: "Notification",
    notification_type: "ToolPermission",
    details: { type: "exec", title: "Confirm Shell Command", command: "touch gemini", rootCommand: "touch" },
  };
  await sandbox.run(inbox.binary, ["hook", "gemini-cli"], { input: JSON.stringify(event) });
  const gemini = await inbox.asked("touch gemini");
  const claude = session.askToRun("touch claude");
  await window.shows(/touch gemini[^]*Gemini CLI[^]*touch claude[^]*Claude Code/);
  await window.shows("Gemini CLI takes this answer only in its terminal.");
  await window.has("button", "Answer in terminal");

  for (const chord of ["a", "d", "Control+Enter", "g", "t"]) await window.press(chord);
  await window.shows(/Cannot jump to the terminal[^]*~\/tidepool[^]*gemini --resume/);
  await window.click("button", "Done");
  await window.press("j");
  await window.click("button", "Allow");

  expect(await decisionOf(claude)).toMatchObject({ behavior: "allow" });
  expect((await inbox.show(gemini)).state).toBe("open");
});

test("a reply under Your turn keeps its text if it fails, and says so if its route is weak", async ({
  window,
  inbox,
  sandbox,
  session,
}) => {
  await session.finishTurn("Tidy up", "All tidy.");
  await window.shows("Claude Code finished its turn");
  await window.fill("Message", "Now the tests");
  await window.press("Enter");
  await window.shows("Not delivered to Claude Code.");
  expect(await window.evaluate("return document.querySelector('textarea').value")).toBe("Now the tests");

  const launch = { env: session.env, input: session.payload("Stop") };
  const waiter = sandbox.start(inbox.binary, ["hook", "claude-code", "--await-message"], launch);
  await until("the waiting hook to take the reply", async () => {
    await window.press("Enter");
    return (await window.text()).includes("will not take it as your own words");
  });
  expect((await waiter.ended()).stderr).toContain("Now the tests");

  await session.report("UserPromptSubmit", { prompt: "Now the tests" });
  await window.stopsShowing("finished its turn");
  await window.shows("will not take it as your own words");
});
