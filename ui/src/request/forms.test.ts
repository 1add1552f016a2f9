// Agents differ in what they accept. A card offers only what its request lists.

import { fireEvent, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import type { FileChange, RequestDetail } from "../api/generated";
import { choice, command, question, questions } from "../testing/requests";
import { click, executed, openWindow, pass, press } from "../testing/window";
import { drafts } from "./drafts";
import { ARMING_MS } from "./useArmed";

const shown = () => document.body.textContent;
const button = (name: string) => screen.queryByRole("button", { name });
const send = () => press("Enter", { ctrlKey: true });

const terminalOnly = (id: string, rest: Partial<RequestDetail> = {}) =>
  command(id, {
    agent: "gemini-cli",
    asker: "Gemini CLI",
    session_key: `gemini-cli:${id}`,
    grant_offers: [],
    choices: [choice("Answer in terminal", "hand_back")],
    ...rest,
  });

const ALSO_DENIES = "This also denies the session’s other requests.";
const cascading = (id: string, rest: Partial<RequestDetail> = {}) =>
  command(id, {
    agent: "opencode",
    asker: "OpenCode",
    session_key: `opencode:${id}`,
    choices: [choice("Allow", "approve"), choice("Deny", "reject", { consequence: ALSO_DENIES })],
    ...rest,
  });

const menu = (...keys: string[]) =>
  question("Which?", [], {
    options_only: true,
    options: keys.map((key) => ({ key, label: `Way ${key}`, description: null })),
  });

test("a request that only its terminal can answer leads with the jump, and no answer key acts", async () => {
  const core = await openWindow(terminalOnly("a"));
  core.overrides["session.jump"] = () => executed({ jumped: true, reason: null });
  expect(shown()).toContain("Gemini CLI takes this answer only in its terminal.");
  expect(button("Allow")).toBeNull();
  for (const key of ["a", "d", "n", "e"]) await press(key);
  await send();
  await press("g");
  await press("t");
  expect(core.answers).toEqual([]);
  expect(core.argumentsOf("session.jump")).toEqual([{ session_id: "gemini-cli:a" }]);
});

test("Mod+Enter does not deny where only a denial is on offer", async () => {
  const core = await openWindow(command("a", { choices: [choice("Deny", "reject")] }));
  await send();
  expect(core.answers).toEqual([]);
});

test("a denial's consequence shows beforehand: alone, among twins and in a batch", async () => {
  const core = await openWindow(cascading("alone"));
  expect(shown()).toContain(`Deny: ${ALSO_DENIES}`);
  await core.hold(command("a", { signature: "same" }), cascading("b", { signature: "same" }));
  expect(document.querySelector(".row")?.textContent).toContain("Claude Code, OpenCode");
  expect(shown()).toContain(`Deny: ${ALSO_DENIES}`);
  expect(button("Edit")).toBeNull();
  await press("x");
  expect(screen.getByRole("list", { name: "Selected requests" }).textContent).toContain(ALSO_DENIES);
});

test("twins are not answered together if one cannot be, and a batch skips that one", async () => {
  const core = await openWindow(command("a", { signature: "same" }), terminalOnly("b", { signature: "same" }));
  await press("a");
  expect(core.answers).toEqual([]);
  expect(shown()).toContain("cannot be answered together");
  await press("x");
  await press("d");
  expect(core.answers).toEqual([["a", { type: "reject" }]]);
});

test("a confirmation is Yes or No, with nothing to fill in", async () => {
  const choices = [choice("Yes", "approve"), choice("No", "reject")];
  const core = await openWindow({ ...questions("a", [question("Go on?")]), choices });
  expect(screen.queryByRole("textbox")).toBeNull();
  await click(screen.getByRole("button", { name: "Yes" }));
  expect(core.answers).toEqual([["a", { type: "approve" }]]);
});

test.each([
  { keys: ["A", "B", "C", "D"], pressed: "d", label: "Way D" },
  { keys: ["0", "2", "1"], pressed: "1", label: "Way 1" },
])("the key $pressed chooses the option that the agent calls so", async ({ keys, pressed, label }) => {
  const core = await openWindow(questions("a", [menu(...keys)]));
  expect([...document.querySelectorAll(".option-number")].map((one) => one.textContent)).toEqual(keys);
  expect(screen.queryByRole("textbox")).toBeNull();
  await press(pressed);
  await send();
  expect(core.answers).toEqual([["a", { type: "answer", answers: [[label]] }]]);
});

test("a secret is masked, sent as typed, and gone once its card is left", async () => {
  const core = await openWindow(questions("a", [question("Token?", [], { secret: true })]), command("b"));
  const field = () => screen.getByLabelText<HTMLInputElement>("Write your answer");
  expect(field().type).toBe("password");
  fireEvent.change(field(), { target: { value: "first" } });
  expect(drafts.get()).toEqual({});
  await press("j");
  await press("k");
  expect(field().value).toBe("");
  fireEvent.change(field(), { target: { value: " open sesame " } });
  await send();
  expect(core.answers).toEqual([["a", { type: "answer", answers: [[" open sesame "]] }]]);
});

test("an unread question shows the terminal, and says so", async () => {
  await openWindow(questions("a", [question("It waits for input", [], { context: "Merge them?" })]));
  expect(shown()).toContain("The question could not be read.");
  expect(screen.getByRole("group", { name: "Terminal excerpt" }).textContent).toBe("Merge them?");
});

test("an edit names every file, shortened only inside the home folder", async () => {
  const paths = ["/home/user/a.rs", "/home/user2/b.rs"];
  const files = paths.map((path): FileChange => ({
    path,
    kind: "modify",
    executable: false,
    note: null,
    added: 0,
    removed: 0,
    hunks: [],
  }));
  const preview = { targets: paths, steps: [], files, fingerprint: null };
  await openWindow(command("a", { subject: { type: "edit", path: "/home/user/a.rs" }, preview }));
  expect(shown()).toContain("wants to change 2 files");
  expect(document.querySelector(".command-panel")?.textContent).toBe("~/a.rs\n/home/user2/b.rs");
});

test.each([
  [{ state: "failed", result: { error: { code: "failed", message: "The pane is gone" } } }, "The pane is gone"],
  [{ state: "canceled", cancel_reason: "answered_elsewhere" }, "Your answer was not used. Answered in the terminal"],
])("an answer that did not arrive says why, and goes on saying it", async (ending, why) => {
  const core = await openWindow(command("a"));
  core.overrides["request.answer"] = () => executed({ ...command("a"), ...ending });
  await press("a");
  await pass(100 * ARMING_MS);
  expect(screen.getByRole("alert").textContent).toContain(why);
});
