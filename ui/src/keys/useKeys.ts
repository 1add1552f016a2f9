// One listener for every shortcut. Keys are spelled "a", "shift+a", "mod+enter" or, in sequence, "g i".

import { useLayoutEffect, useRef } from "react";

export type Bindings = Record<string, (() => void) | undefined>;

export const IS_MAC = /Mac|iPhone|iPad/.test(navigator.userAgent);

const REPEATABLE = new Set(["j", "k", "arrowdown", "arrowup"]);
const WHILE_TYPING = new Set(["mod+k", "mod+,"]);
const MODIFIERS = new Set(["Shift", "Control", "Alt", "Meta", "CapsLock"]);
const SEQUENCE_MS = 2000;

// WebKit ends the composition before the keydown that confirms it, and marks that key only by its code.
// eslint-disable-next-line @typescript-eslint/no-deprecated
const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

// An input method's keys reach no handler at all, so a library's dialog or list cannot act on them either.
window.addEventListener(
  "keydown",
  (event) => {
    if (isComposing(event)) event.stopPropagation();
  },
  true,
);

/** The key's name, or null for a press that belongs to an input method or the system. */
export function keyName(event: KeyboardEvent): string | null {
  if (isComposing(event)) return null;
  if (MODIFIERS.has(event.key) || event.altKey || (IS_MAC ? event.ctrlKey : event.metaKey)) return null;
  // On a Cyrillic or Greek layout, a letter key stands for the Latin letter in its place.
  const inPlace = /^(?!\p{Script=Latin})\p{L}$/u.test(event.key) && /^Key([A-Z])$/.exec(event.code)?.[1];
  const key = (inPlace || event.key).toLowerCase();
  const mod = (IS_MAC ? event.metaKey : event.ctrlKey) ? "mod+" : "";
  return mod + (event.shiftKey && /^[a-z]/.test(key) ? "shift+" : "") + key;
}

/** True for a deliberate Mod+Enter. A field that can be sent checks this itself. */
export function isSend(event: KeyboardEvent): boolean {
  return keyName(event) === "mod+enter" && !event.repeat;
}

export function isField(target: EventTarget | null): target is HTMLElement {
  return target instanceof HTMLElement && target.matches("textarea, input:not([type=radio], [type=checkbox])");
}

const layers = new Set<{ current: Bindings }>();
let sequenceStarted: number | null = null;

function onKeyDown(event: KeyboardEvent) {
  let name = keyName(event);
  if (name === null || event.defaultPrevented || (event.repeat && !REPEATABLE.has(name))) return;
  if (document.querySelector("[role=dialog], [role=menu]")) return;
  if (isField(event.target) && !WHILE_TYPING.has(name)) {
    if (name === "escape") event.target.blur();
    return;
  }
  const ownsArrows = event.target instanceof Element && event.target.closest("[type=radio], .scroll, .terminal-text");
  if (name.startsWith("arrow") && ownsArrows) return;

  if (sequenceStarted !== null && event.timeStamp - sequenceStarted < SEQUENCE_MS) name = `g ${name}`;
  sequenceStarted = name === "g" ? event.timeStamp : null;
  for (const layer of layers) {
    const run = layer.current[name];
    if (run) {
      event.preventDefault();
      run();
      return;
    }
  }
}

export function useKeys(bindings: Bindings) {
  const latest = useRef(bindings);
  useLayoutEffect(() => {
    latest.current = bindings;
  });
  useLayoutEffect(() => {
    layers.add(latest);
    window.addEventListener("keydown", onKeyDown);
    return () => {
      layers.delete(latest);
      if (layers.size === 0) window.removeEventListener("keydown", onKeyDown);
    };
  }, []);
}
