import { useState } from "react";

export interface Selection {
  id: string | null;
  /** The person moved here. Otherwise the row came to them, and they may not have seen it yet. */
  deliberate: boolean;
  select: (id: string) => void;
  move: (step: 1 | -1) => void;
}

/** Arrivals never move the selection. When its row leaves, the next one that stayed takes over. */
export function follow(selected: string | null, before: string[], after: string[]): string | null {
  if (selected === null) return after[0] ?? null;
  const present = new Set(after);
  const position = before.indexOf(selected);
  // A row that was asked for by id is kept even if the list has never held it.
  if (present.has(selected) || position < 0) return selected;
  const stayed = (id: string) => present.has(id);
  return before.slice(position).find(stayed) ?? before.slice(0, position).findLast(stayed) ?? after[0] ?? null;
}

/** The selection stays among the rows that are `urgent` for as long as any is left. */
export function useSelection(ids: string[], wanted?: string, urgent?: (id: string) => boolean): Selection {
  const [state, setState] = useState({ id: wanted ?? ids[0] ?? null, deliberate: false, ids });
  let current = state;
  if (ids !== state.ids && (ids.length !== state.ids.length || ids.some((id, index) => id !== state.ids[index]))) {
    const among = state.id !== null && urgent?.(state.id) && ids.some(urgent) ? ids.filter(urgent) : ids;
    const id = follow(state.id, state.ids, among);
    current = { id, deliberate: id === state.id && state.deliberate, ids };
    setState(current);
  }
  const select = (id: string | undefined) => {
    if (id !== undefined && id !== current.id) setState({ id, deliberate: true, ids });
  };
  return {
    id: current.id,
    deliberate: current.deliberate,
    select,
    move: (step) => select(ids[ids.indexOf(current.id ?? "") + step]),
  };
}
