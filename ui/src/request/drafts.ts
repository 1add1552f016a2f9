// What the person has typed or chosen so far. It belongs to one request id and never carries over.

import { useState } from "react";
import type { ChoiceInput, Question } from "../api/generated";
import { createKeptStore, createStore } from "../app/store";

export interface Picks {
  options: number[];
  ownText: string;
  ownChosen: boolean;
}

export interface Draft {
  /** The `idOf` of the choice whose text is being written. */
  composing: string | null;
  texts: Partial<Record<ChoiceInput, string>>;
  picks: Partial<Record<number, Picks>>;
}

export const EMPTY_DRAFT: Draft = { composing: null, texts: {}, picks: {} };
export const NO_PICKS: Picks = { options: [], ownText: "", ownChosen: false };

type Drafts = Partial<Record<string, Draft>>;

export const drafts = createKeptStore<Drafts>("drafts", {});

/** A secret is not kept: it goes when its card does. */
export function useDraft(id: string, secret: boolean): [Draft, (change: Partial<Draft>) => void] {
  const [own] = useState(() => createStore<Drafts>({}));
  const store = secret ? own : drafts;
  const update = (change: Partial<Draft>) => {
    const all = store.get();
    store.set({ ...all, [id]: { ...(all[id] ?? EMPTY_DRAFT), ...change } });
  };
  return [store.useValue()[id] ?? EMPTY_DRAFT, update];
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
  const written = question.secret ? picks.ownText : picks.ownText.trim();
  const own = picks.ownChosen && !question.options_only ? written : "";
  return own ? [...labels, own] : labels;
}
