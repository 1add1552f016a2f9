// Replying to a session, and the ways back to its terminal.

import { act, fireEvent, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Ability } from "../api/generated";
import { goTo } from "../app/destination";
import { agent, CRASH, finished } from "../testing/agents";
import { click, executed, openWindowOn, pass, press, settle } from "../testing/window";

const shown = () => document.body.textContent;
const box = () => screen.getByRole<HTMLTextAreaElement>("textbox", { name: "Message" });
const codex = (...abilities: Ability[]) => [agent("codex", "Codex", { abilities })];
const steered = (weak: boolean) => () => executed({ route: "hook", note: "It has it.", weak });

async function write(text: string) {
  await press("m");
  fireEvent.change(box(), { target: { value: text } });
}

test("Enter sends, but not with Shift, while held, or for an input method", async () => {
  const core = await openWindowOn({ sessions: [finished("one")] });
  core.overrides["session.message.send"] = steered(false);
  await write("继续");
  for (const how of [{ isComposing: true }, { keyCode: 229 }, { shiftKey: true }, { repeat: true }]) {
    await press("Enter", how);
  }
  expect(core.callsOf("session.message.send")).toBe(0);
  await press("Enter");
  expect(core.argumentsOf("session.message.send")).toEqual([{ session_id: "codex:one", text: "继续" }]);
  expect(box().value).toBe("");
});

test("a reply is sent once, and one that fails keeps its text and says why", async () => {
  const core = await openWindowOn({ sessions: [finished("one")] });
  core.overrides["session.message.send"] = () =>
    new Promise((_, reject) => setTimeout(() => reject(new Error("The pane is gone")), 1000));
  await write("Go on");
  await press("Enter");
  await press("Enter");
  expect(shown()).toContain("Sending…");
  await pass(1000);
  expect(core.callsOf("session.message.send")).toBe(1);
  expect(screen.getByRole("alert").textContent).toBe("Not delivered to Codex. The pane is gone");
  expect(box().value).toBe("Go on");
});

test("a weak route is announced, and its result outlasts the row", async () => {
  const note = "Outside tmux it arrives as a notification.";
  const world = { sessions: [finished("one")], agents: codex({ kind: "follow_up", support: "limited", note }) };
  const core = await openWindowOn(world);
  core.overrides["session.message.send"] = steered(true);
  expect(shown()).toContain(note);
  await write("Go on");
  await press("Enter");
  world.sessions = [];
  await core.changed();
  await pass(60_000);
  expect(screen.queryByRole("textbox", { name: "Message" })).toBeNull();
  expect(shown()).toContain("Codex will not take it as your own words");
});

test("what an agent cannot do is not offered", async () => {
  const agents = codex({ kind: "follow_up", support: "no", note: null }, { kind: "stop", support: "no", note: null });
  await openWindowOn({ sessions: [finished("one", { status: "working" })], agents });
  expect(box().readOnly).toBe(true);
  await press("o");
  await click(screen.getByRole("button", { name: "Stop" }));
  expect(screen.queryByRole("dialog")).toBeNull();
});

test("an idle session has no turn to stop", async () => {
  await openWindowOn({ sessions: [finished("one")] });
  expect(screen.queryByRole("button", { name: "Stop" })).toBeNull();
  await press("o");
  screen.getByRole("button", { name: "Rename" });
  expect(screen.queryByRole("button", { name: "Stop" })).toBeNull();
});

test("a saved prompt is inserted, and not sent", async () => {
  const core = await openWindowOn({ sessions: [finished("one")] });
  core.overrides["prompt.list"] = () => executed([{ name: "review", description: "" }]);
  core.overrides["prompt.get"] = () => executed({ body: "Review the diff.\n" });
  await press("p");
  await press("Enter");
  expect(box().value).toBe("Review the diff.");
  expect(core.callsOf("session.message.send")).toBe(0);
});

test("a jump from the palette that fails gives the reason, the folder and the command", async () => {
  const core = await openWindowOn({ notices: [CRASH] });
  const directions = { reason: "It has ended.", folder: "/home/user/tidepool", resume_command: "codex resume one" };
  core.overrides["session.jump"] = () => executed({ jumped: false, attach_command: null, ...directions });
  await press("k", { ctrlKey: true });
  await click(screen.getByRole("option", { name: /Jump to terminal/ }));
  expect(screen.getByRole("dialog").textContent).toMatch(/It has ended.*~\/tidepool.*codex resume one/);
});

test("a crash shows its risk, reason and output, and offers Resume and Logs", async () => {
  const core = await openWindowOn({ notices: [CRASH] });
  core.overrides["session.resume"] = () => executed({ started: true, place: "tmux", reason: null });
  core.overrides["session.logs"] = () => executed({ text: "ld: out of memory", source: "its pane" });
  expect(shown()).toMatch(/High risk.*Killed while linking.*Compiling ledger/);
  await press("R", { shiftKey: true });
  expect(shown()).toContain("Resumed in tmux.");
  await press("l");
  expect(screen.getByRole("dialog").textContent).toContain("ld: out of memory");
});

test("a notification opens the logs, and a bad link only says what is wrong", async () => {
  const core = await openWindowOn({ sessions: [finished("one")] });
  core.overrides["session.logs"] = () => Promise.reject(new Error("The transcript is gone"));
  act(() => goTo({ session_key: "codex:one", request_id: null, logs: true }));
  await settle();
  expect(screen.getByRole("dialog", { name: "Logs" }).textContent).toContain("The transcript is gone");
  await press("Escape");
  act(() => goTo({ session_key: null, request_id: null, problem: "That link names nothing." }));
  expect(screen.getByRole("alert").textContent).toBe("That link names nothing.");
  expect(screen.getByRole("region", { name: "Selected session" })).toBeDefined();
});
