// Finds finished English text in a catalog that is keyed by templates. Its twin is crates/attention/src/language/catalog.rs.
//
// Invariant: what fills a {placeholder} is copied as it is, unless the translation spells it {+placeholder}, which is
// for the core's own words. Matching only searches for fixed text, so its time is linear in the length of the text.

const PLACEHOLDER = /\{(\+?\w+)\}/;
/** How deep {+placeholders} are followed. */
const DEEPEST = 4;
/** The most sentences that one text is taken apart into. */
const MOST_SENTENCES = 16;

interface Template {
  /** The text around the placeholders, so one more than `names`. */
  fixed: string[];
  names: string[];
  translation: string;
}

interface Match {
  template: Template;
  parts: string[];
}

/** The lowest wins. The core's words come before those that it quotes, so a quoted template never outranks them. */
function byRank(...pair: [Match, Match]): number {
  const [one = [], other = []] = pair.map(({ template: { fixed }, parts }) => {
    const [start = "", opening = ""] = fixed[0] ? ["", fixed[0]] : [parts[0], fixed[1]];
    return [start.length, -opening.length, -fixed.join("").length];
  });
  return one.map((value, index) => value - (other[index] ?? 0)).find((difference) => difference !== 0) ?? 0;
}

function capture({ fixed, names }: Template, text: string): string[] | undefined {
  const [first = "", ...others] = fixed;
  const last = others.pop() ?? "";
  if (!text.startsWith(first) || !text.endsWith(last)) return undefined;
  let rest = text.slice(first.length, text.length - last.length);
  const parts: string[] = [];
  for (const between of others) {
    const at = rest.indexOf(between);
    if (at < 0) return undefined;
    parts.push(rest.slice(0, at));
    rest = rest.slice(at + between.length);
  }
  parts.push(rest);
  const fits = (part: string, index: number) => part !== "" && (names[index] !== "n" || !/[^\d,]/.test(part));
  return parts.every(fits) ? parts : undefined;
}

export class Catalog {
  private readonly exact = new Map<string, string>();
  /** Inside a sentence, the core writes a title in lower case. */
  private readonly lowered = new Map<string, string>();
  private readonly templates: Template[] = [];

  constructor(entries: Record<string, string>) {
    for (const [english, translation] of Object.entries(entries)) {
      const pieces = english.split(PLACEHOLDER);
      const [fixed = [], names = []] = [0, 1].map((side) => pieces.filter((_, index) => index % 2 === side));
      if (names.length > 0) {
        this.templates.push({ fixed, names, translation });
      } else {
        this.exact.set(english, translation);
        this.lowered.set(english.toLowerCase(), translation);
      }
    }
  }

  /** The text as it is, unless all of it is known. */
  translate(text: string): string {
    return this.sentences(text, 0) ?? text;
  }

  private sentences(text: string, depth: number): string | undefined {
    if (depth > DEEPEST) return undefined;
    let [done, rest] = ["", text];
    for (let count = 0; count < MOST_SENTENCES; count++) {
      const whole = this.whole(rest, depth);
      if (whole !== undefined) return done + whole;
      const gap = rest.search(/\n|\. /);
      if (gap < 0) break;
      const isLine = rest[gap] === "\n";
      const sentence = this.whole(rest.slice(0, isLine ? gap : gap + 1), depth);
      if (sentence === undefined) break;
      done += isLine ? `${sentence}\n` : sentence;
      rest = rest.slice(gap + (isLine ? 1 : 2));
    }
    return undefined;
  }

  private whole(text: string, depth: number): string | undefined {
    const exact = this.exact.get(text) ?? (depth > 0 ? this.lowered.get(text) : undefined);
    if (exact !== undefined) return exact;
    const matches = this.templates.flatMap((template) => {
      const parts = capture(template, text);
      return parts ? [{ template, parts }] : [];
    });
    const [best] = matches.sort(byRank);
    if (!best) return undefined;
    const fill = (name: string) => {
      const part = best.parts[best.template.names.indexOf(name.replace("+", ""))] ?? "";
      return (name.startsWith("+") ? this.sentences(part.trimStart(), depth + 1) : undefined) ?? part;
    };
    const pieces = best.template.translation.split(PLACEHOLDER);
    return pieces.map((piece, index) => (index % 2 === 0 ? piece : fill(piece))).join("");
  }
}
