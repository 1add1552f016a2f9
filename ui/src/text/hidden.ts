// The same characters as `is_hidden` in crates/model/src/text.rs, less newline and tab.
const HIDDEN =
  // eslint-disable-next-line no-misleading-character-class -- combining marks are matched alone on purpose
  /((?:(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\u034F\u115F\u1160\u17B4\u17B5\u180B-\u180F\u2800\u3164\uFE00-\uFE0E\uFFA0\u{E0000}-\u{E0FFF}]){1,1000})/u;

export function hasHidden(text: string): boolean {
  return HIDDEN.test(text);
}

function spell(character: string): string {
  return `⟨U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}⟩`;
}

/** Splits text so that every second part, from the second on, spells out hidden characters. */
export function splitHidden(text: string): string[] {
  return text.split(HIDDEN).map((part, index) => (index % 2 ? Array.from(part, spell).join("") : part));
}

/** Newlines are marked too, so that a second command cannot hide below the first. */
export function oneLine(text: string): string {
  return text.replaceAll("\n", " ⏎ ").replaceAll("\t", " ");
}

/** For attributes, which cannot hold `AgentText`. */
export function visibleLine(text: string): string {
  return splitHidden(oneLine(text)).join("");
}
