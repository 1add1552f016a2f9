import { fireEvent, screen } from "@testing-library/react";
import { beforeEach, expect, test, vi } from "vitest";
import type { JsonValue, PromptSummary } from "../api/generated";
import { applyChange } from "../api/reads";
import { transport } from "../api/transport";
import { click, openWindow, press, settle } from "../testing/window";
import { drafts, storedDrafts } from "./drafts";

const NOTES: PromptSummary = {
  name: "Release notes",
  description: "",
  version: 1,
  saved_at: "2026-01-01T10:00:00Z",
  author: "App",
  restored_from: null,
  deleted_at: null,
};

beforeEach(() => {
  localStorage.clear();
  drafts.set({});
});

const text = () => screen.getByRole<HTMLTextAreaElement>("textbox", { name: "Text" });
const button = (name: string) => screen.getByRole("button", { name });
const sent = (action: string) =>
  vi
    .mocked(transport)
    .invoke.mock.calls.filter(([called]) => called === action)
    .map(([, args]) => args);

/** The Prompts screen, with "My draft" typed over the one prompt. */
async function editNotes() {
  const { overrides } = await openWindow();
  const answer = (action: string, result: unknown) => {
    overrides[action] = () => Promise.resolve({ status: "executed", result: result as JsonValue });
  };
  answer("prompt.list", [NOTES]);
  answer("prompt.get", { ...NOTES, body: "Saved text" });
  answer("prompt.history", { versions: [NOTES], changes: [] });
  answer("prompt.update", { name: NOTES.name, version: 2, written: [], removed: [] });
  await press("g");
  await press("p");
  await press("e");
  fireEvent.change(text(), { target: { value: "My draft" } });
  const listBecomes = async (prompts: PromptSummary[]) => {
    answer("prompt.list", prompts);
    applyChange({ topic: "prompts", id: null, session_key: null });
    await settle();
  };
  return { overrides, answer, listBecomes };
}

test("a draft is stored as it is typed, and dropped once it is saved", async () => {
  await editNotes();
  expect(Object.values(storedDrafts())).toMatchObject([{ body: "My draft", base: 1 }]);
  await click(button("Save"));
  expect(sent("prompt.update")).toMatchObject([{ body: "My draft", base_version: 1 }]);
  expect(storedDrafts()).toEqual({});
});

test("a save that fails keeps the draft and says why", async () => {
  const { overrides } = await editNotes();
  overrides["prompt.update"] = () => Promise.reject(new Error("The disk is full"));
  await click(button("Save"));
  expect(screen.getByRole("alert").textContent).toBe("The disk is full");
  expect(text().value).toBe("My draft");
});

test("a version saved meanwhile is compared before the draft replaces it", async () => {
  const { answer, listBecomes } = await editNotes();
  answer("action.preview", { targets: [], steps: [], files: [], fingerprint: "seen" });
  await listBecomes([{ ...NOTES, version: 2 }]);
  await click(button("Compare and save"));
  expect(sent("prompt.update")).toEqual([]);
  await click(button("Save my version"));
  expect(sent("prompt.update")).toMatchObject([{ body: "My draft", fingerprint: "seen" }]);
});

test("a draft outlives its prompt", async () => {
  const { listBecomes } = await editNotes();
  await listBecomes([]);
  expect(screen.getByRole("heading", { name: "Drafts" })).toBeDefined();
  expect(text().value).toBe("My draft");
});

test("a discarded draft can be brought back", async () => {
  await editNotes();
  await click(button("Discard draft"));
  expect(storedDrafts()).toEqual({});
  await click(button("Undo"));
  expect(text().value).toBe("My draft");
});

test("a new prompt takes the focus, and passing its draft later does not", async () => {
  await editNotes();
  await press("Escape");
  await press("n");
  await settle();
  expect(document.activeElement).toBe(screen.getByRole("textbox", { name: "Name" }));
  for (const key of ["Escape", "j", "k"]) await press(key);
  await settle();
  expect(text().value).toBe("");
  expect(document.activeElement?.className).toBe("row");
});
