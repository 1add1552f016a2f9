// What the person has typed or chosen so far. It belongs to one request id and never carries over.

import type { ChoiceInput, Question } from "../api/generated";
import { createStore } from "../app/store";

export interface Picks {
  options: number[];
  ownText: string;
  ownChosen: boolean;
}

export interface Draft {
  /** The index of the choice whose text is being written. */
  composing: number | null;
  texts: Partial<Record<ChoiceInput, string>>;
  picks: Partial<Record<number, Picks>>;
}

export const EMPTY_DRAFT: Draft = { composing: null, texts: {}, picks: {} };
export const NO_PICKS: Picks = { options: [], ownText: "", ownChosen: false };

export const drafts = createStore<Partial<Record<string, Draft>>>({});

export function useDraft(id: string): [Draft, (change: Partial<Draft>) => void] {
  const update = (change: Partial<Draft>) => {
    const all = drafts.get();
    drafts.set({ ...all, [id]: { ...(all[id] ?? EMPTY_DRAFT), ...change } });
  };
  return [drafts.useValue()[id] ?? EMPTY_DRAFT, update];
}

export function forgetDraft(id: string) {
  drafts.set(Object.fromEntries(Object.entries(drafts.get()).filter(([other]) => other !== id)));
}

/** Chooses an option, or the person's own answer, which comes after the last option. */
export function pick(question: Question, picks: Picks, option: number): Picks {
  const own = option === question.options.length;
  if (!question.multiple) return { ...picks, options: own ? [] : [option], ownChosen: own };
  if (own) return { ...picks, ownChosen: !picks.ownChosen };
  const others = picks.options.filter((chosen) => chosen !== option);
  return { ...picks, options: others.length < picks.options.length ? others : [...others, option] };
}

export function answerOf(question: Question, picks = NO_PICKS): string[] {
  const labels = question.options.filter((_, index) => picks.options.includes(index)).map(({ label }) => label);
  const own = picks.ownChosen ? picks.ownText.trim() : "";
  return own ? [...labels, own] : labels;
}
