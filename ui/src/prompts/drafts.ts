// Unsaved edits. They are stored as they are typed, because closing the window destroys it.

import { createStore } from "../app/store";
import { toast } from "../app/toasts";
import { t } from "../i18n/t";

export interface Draft {
  name: string;
  description: string;
  body: string;
  /** The version of the prompt that is being edited. */
  base?: number;
  /** The file in an agent's folder that is being edited. */
  file?: string;
}

/** By the id of the row that each belongs to. */
export type Drafts = Partial<Record<string, Draft>>;

const STORAGE_KEY = "prompt-drafts";

function isDraft(value: unknown): value is Draft {
  const fields = Object(value) as Record<string, unknown>;
  return ["name", "description", "body"].every((field) => typeof fields[field] === "string");
}

export function storedDrafts(): Drafts {
  try {
    const stored = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "{}") as Record<string, unknown>;
    return Object.fromEntries(Object.entries(stored).filter((entry): entry is [string, Draft] => isDraft(entry[1])));
  } catch {
    return {};
  }
}

export const drafts = createStore(storedDrafts());

export function setDraft(id: string, draft: Draft | undefined) {
  const others = Object.entries(drafts.get()).filter(([key]) => key !== id);
  drafts.set(Object.fromEntries(draft ? [...others, [id, draft]] : others));
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(drafts.get()));
  } catch {
    toast({ text: t("This draft cannot be stored. Save it before you close the window."), problem: true });
  }
}

/** Drops a draft that was saved, unless typing went on while the save was on its way. */
export function settleDraft(id: string, saved: Draft, next: { id: string; base?: number }) {
  const now = drafts.get()[id];
  setDraft(id, undefined);
  if (now && now !== saved) setDraft(next.id, { ...now, base: next.base });
}

export function discardDraft(id: string, draft: Draft) {
  setDraft(id, undefined);
  toast({ text: t("Draft discarded."), action: { label: t("Undo"), run: () => setDraft(id, draft) } });
}
