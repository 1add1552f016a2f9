import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useCallback, useEffect, useMemo, useRef } from "react";
import { onPhone } from "../api/place";
import { pane } from "../app/navigation";
import { language } from "../i18n/language";
import { useKeys } from "../keys/useKeys";
import type { Selection } from "./useSelection";
import "./rows.css";

export interface Group<Item> {
  title: string;
  /** Left out where the list is only part of what there is. */
  count?: number;
  aside?: ReactNode;
  items: Item[];
}

interface Props<Item> {
  label: string;
  groups: Group<Item>[];
  selection: Selection;
  idOf: (item: Item) => string;
  draw: (item: Item) => ReactNode;
  isOneLine?: (item: Item) => boolean;
  onNearEnd?: () => void;
  /** For a list in which several rows can be ticked. */
  ticks?: { has: (item: Item) => boolean; extendTo: (item: Item) => void };
}

type Line<Item> = { key: string; height: number } & ({ group: Group<Item> } | { item: Item });

const HEIGHTS = onPhone ? { heading: 44, row: 62, oneLine: 48 } : { heading: 32, row: 54, oneLine: 34 };

/** Kept while the list only scrolls, so that just the rows that come into view are drawn. */
function Content<Item>({ line, draw }: { line: { item: Item }; draw: (item: Item) => ReactNode }) {
  return useMemo(() => draw(line.item), [line, draw]);
}

/** A grouped list of any length, of which only the rows in view exist. J, K and the arrows move in it. */
export function RowList<Item>({ label, groups, selection, idOf, draw, isOneLine, onNearEnd, ticks }: Props<Item>) {
  // Scrolling draws again, and must not cost more in a longer list.
  const lines = useMemo(
    () =>
      groups
        .filter((group) => group.items.length > 0)
        .flatMap((group): Line<Item>[] => [
          { key: `group ${group.title}`, height: HEIGHTS.heading, group },
          ...group.items.map((item) => ({
            key: idOf(item),
            height: isOneLine?.(item) ? HEIGHTS.oneLine : HEIGHTS.row,
            item,
          })),
        ]),
    [groups, idOf, isOneLine],
  );
  const selected = useMemo(() => lines.findIndex(({ key }) => key === selection.id), [lines, selection.id]);
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => lines[index]?.height ?? 0,
    getItemKey: useCallback((index: number) => lines[index]?.key ?? index, [lines]),
    overscan: 8,
    // The selected row always exists, so that it can hold the focus and be scrolled to.
    rangeExtractor: useCallback(
      (range: Parameters<typeof defaultRangeExtractor>[0]) =>
        [...new Set([...defaultRangeExtractor(range), Math.max(selected, 0)])].sort((a, b) => a - b),
      [selected],
    ),
  });
  const shown = virtualizer.getVirtualItems();

  const next = () => selection.move(1);
  const previous = () => selection.move(-1);
  useKeys({ j: next, arrowdown: next, k: previous, arrowup: previous });

  const { deliberate } = selection;
  const reveal = useCallback(
    (row: HTMLElement | null) => {
      // The row is placed only after this commit has reached its parent.
      queueMicrotask(() => {
        row?.scrollIntoView({ block: "nearest" });
        if (deliberate) row?.focus({ preventScroll: true });
      });
    },
    [deliberate],
  );

  const nearEnd = shown.at(-1)?.index === lines.length - 1;
  useEffect(() => {
    if (nearEnd) onNearEnd?.();
  }, [nearEnd, onNearEnd]);

  return (
    <div className="rows" ref={scroller}>
      <ul aria-label={label} style={{ height: virtualizer.getTotalSize() }}>
        {shown.map(({ index, start, size }) => {
          const line = lines[index];
          if (!line) return null;
          const current = index === selected;
          return (
            <li
              key={line.key}
              style={{ top: start, height: size }}
              aria-setsize={lines.length}
              aria-posinset={index + 1}
            >
              {"group" in line ? (
                <div className={`group-heading ${index > 0 ? "ruled" : ""}`}>
                  <h2>{line.group.title}</h2>
                  <span>{line.group.count?.toLocaleString(language)}</span>
                  <span className="section-aside">{line.group.aside}</span>
                </div>
              ) : (
                <button
                  className="row"
                  ref={current ? reveal : undefined}
                  aria-current={current}
                  tabIndex={current || (selected < 0 && index === 1) ? 0 : -1}
                  aria-pressed={ticks?.has(line.item) || undefined}
                  onClick={(event) => {
                    if (event.shiftKey) ticks?.extendTo(line.item);
                    selection.select(line.key);
                    pane.set("detail");
                  }}
                >
                  <Content line={line} draw={draw} />
                </button>
              )}
            </li>
          );
        })}
      </ul>
    </div>
  );
}
