import { fireEvent, screen } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { command, plan, questions } from "../testing/requests";
import { click, openWindow, press } from "../testing/window";

const field = (name: string) => screen.getByRole<HTMLTextAreaElement>("textbox", { name });
const write = (element: HTMLElement, value: string) => fireEvent.change(element, { target: { value } });
const send = () => press("Enter", { ctrlKey: true });

test.each([
  [command, ["d"], { type: "reject" }],
  [command, ["t"], { type: "hand_back" }],
  [command, ["D", "1"], { type: "reject", variant: "stop" }],

  [plan, ["a"], { type: "approve" }],
  [plan, ["A", "1"], { type: "approve", variant: "accept-edits" }],
  [questions, ["d"], { type: "reject" }],
])("keys send their choice (case %#)", async (request, keys, response) => {
  const core = await openWindow(request("one"));
  for (const key of keys) await press(key, { shiftKey: /[A-Z]/.test(key) });
  expect(core.answers).toEqual([["one", response]]);
});

test.each([
  [command, "n", "Note", { type: "reject", note: "words" }],
  [command, "e", "Command", { type: "approve", edited_command: "words" }],
  [plan, "n", "Changes", { type: "request_changes", text: "words" }],
])("a choice that takes text sends it, unless it is blank (case %#)", async (request, key, name, response) => {
  const core = await openWindow(request("one"));
  await press(key);
  write(field(name), " ");
  await send();
  write(field(name), "words");
  await send();
  expect(core.answers).toEqual([["one", response]]);
});

test("while a note is open, Mod+Enter sends the note even from outside its field", async () => {
  const core = await openWindow(command("one"));
  await press("n");
  write(field("Note"), "No");
  field("Note").blur();
  await press("a");
  await send();
  expect(core.answers).toEqual([["one", { type: "reject", note: "No" }]]);
});

test("bypass is sent only once it is confirmed", async () => {
  const core = await openWindow(plan("one"));
  await press("A", { shiftKey: true });
  await press("2");
  expect(core.answers).toEqual([]);
  await click(screen.getByRole("button", { name: "Bypass all permissions" }));
  expect(core.answers).toEqual([["one", { type: "approve", variant: "bypass" }]]);
});

test("answers are sent only when every question has one, as labels and free text", async () => {
  const core = await openWindow(questions("one"));
  await press("1");
  await press("2");
  await send();
  expect(core.answers).toEqual([]);
  for (const key of ["Tab", "2", "1", "3"]) await press(key);
  write(document.activeElement as HTMLElement, "Tags");
  await send();
  expect(core.answers).toEqual([["one", { type: "answer", answers: [["Files"], ["Notes", "Photos", "Tags"]] }]]);
});

test("a draft stays with its request and never reaches another", async () => {
  await openWindow(command("one"), command("two"));
  await press("n");
  write(field("Note"), "For the first");
  await click(screen.getByRole("button", { name: "Next" }));
  await press("n");
  expect(field("Note").value).toBe("");
  await click(screen.getByRole("button", { name: "Previous" }));
  expect(field("Note").value).toBe("For the first");
});

test("choices in one set of questions do not carry over to the next", async () => {
  const core = await openWindow(questions("one"), questions("two"));
  await press("1");
  expect(screen.queryAllByRole("radio", { checked: true })).toHaveLength(1);
  await core.hold(questions("two"));
  expect(screen.queryAllByRole("radio", { checked: true })).toHaveLength(0);
});

test("where a diff is incomplete, the whole input can be read", async () => {
  const hunks = [[{ old: null, new: 1, parts: ["first"] }]];
  const file = { path: "a", kind: "create" as const, executable: false, note: "Cut.", added: 2, removed: 0, hunks };
  const preview = { targets: [], steps: [], files: [file], fingerprint: null };
  await openWindow(
    command("one", { subject: { type: "edit", path: "a" }, input: { content: "first\nsecond" }, preview }),
  );
  expect(screen.getByRole("article").textContent).toContain("first\nsecond");
});

test("a late answer shows what happened instead, and no success", async () => {
  const core = await openWindow(command("one"));
  const message = "This was already denied from the command line.";
  core.overrides["request.answer"] = vi.fn().mockRejectedValue({ code: "already_decided", message });
  await press("a");
  expect(screen.getByRole("alert").textContent).toBe(message);
  expect(screen.queryByText(/Allowed/)).toBeNull();
});

test("the toast of an answer shortens a long command", async () => {
  await openWindow(command("one", { summary: "x".repeat(200) }));
  await press("a");
  expect(screen.getByText(/^Allowed: x{70}…$/)).toBeDefined();
});

test("a plan that is sent back is not reported as rejected", async () => {
  await openWindow(plan("one"));
  await press("n");
  write(field("Changes"), "Email a link");
  await send();
  expect(screen.getByText(/^Changes requested: /)).toBeDefined();
});

test.each([
  ["create", "wants to create a file"],
  ["modify", "wants to change a file"],
  ["delete", "wants to delete a file"],
] as const)("an edit of the kind %s is headed “%s”", async (kind, heading) => {
  const file = { path: "a.ts", kind, executable: false, note: null, added: 0, removed: 0, hunks: [] };
  const preview = { targets: [], steps: [], files: [file], fingerprint: null };
  await openWindow(command("one", { subject: { type: "edit", path: "a.ts" }, preview }));
  expect(screen.getByRole("heading", { name: `Claude Code ${heading}` })).toBeDefined();
});
