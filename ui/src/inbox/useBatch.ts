import { useState } from "react";
import type { RequestRow } from "../api/generated";
import { toast } from "../app/toasts";
import type { Selection } from "../components/useSelection";
import { t } from "../i18n/t";
import { useKeys } from "../keys/useKeys";
import type { Item } from "./items";

const idsIn = (items: Item[]) =>
  items.flatMap((item) =>
    item.type === "request" && item.request.kind === "permission" ? item.members.map(({ id }) => id) : [],
  );

/** The requests that the person has ticked. It holds ids, so a later arrival is never among them. */
export function useBatch(open: RequestRow[], items: Item[], selection: Selection) {
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const rows = open.filter(({ id }) => ticked.has(id));
  const position = items.findIndex(({ id }) => id === selection.id);

  // The card under a batch appears by itself when the batch ends, even if the person once moved to it.
  const [covered, setCovered] = useState<string | null>(null);
  if (rows.length > 0 && covered !== selection.id) setCovered(selection.id);

  useKeys({
    x: () => {
      const ids = idsIn(items.slice(position, position + 1));
      if (ids.length === 0) toast({ text: t("Only permission requests can be answered together.") });
      else if (ids.every((id) => ticked.has(id))) setTicked(new Set([...ticked].filter((id) => !ids.includes(id))));
      else setTicked(new Set([...ticked, ...ids]));
    },
  });
  return {
    rows,
    cardIsDeliberate: selection.deliberate && selection.id !== covered,
    has: (item: Item) => ticked.has(item.id),
    clear: () => setTicked(new Set()),
    extendTo: (item: Item) => {
      const end = items.indexOf(item);
      const start = position < 0 ? end : position;
      setTicked(new Set([...ticked, ...idsIn(items.slice(Math.min(start, end), Math.max(start, end) + 1))]));
    },
  };
}
