import { IS_MAC } from "./useKeys";

const CAPS: Record<string, string | undefined> = {
  mod: IS_MAC ? "⌘" : "Ctrl ",
  shift: IS_MAC ? "⇧" : "Shift ",
  enter: "↵",
  escape: "Esc",
  backspace: "⌫",
  tab: "Tab",
};

const SPOKEN: Record<string, string | undefined> = { mod: IS_MAC ? "Meta" : "Control" };

/** The value for `aria-keyshortcuts`. */
export function spokenKeys(keys: string): string {
  return keys
    .split("+")
    .map((part) => SPOKEN[part] ?? part.charAt(0).toUpperCase() + part.slice(1))
    .join("+");
}

/** A silent one is a picture and not text, so that it is no part of its control's name. */
export function Keys({ keys, silent }: { keys: string; silent?: boolean }) {
  return (
    <span className="keys" aria-hidden={silent}>
      {keys.split(" ").map((press) => {
        const cap = press
          .split("+")
          .map((part) => CAPS[part] ?? part.toUpperCase())
          .join("");
        return silent ? <kbd key={press} data-cap={cap} /> : <kbd key={press}>{cap}</kbd>;
      })}
    </span>
  );
}
