import { screen } from "@testing-library/react";
import { afterEach, expect, test } from "vitest";
import chinese from "../../../locales/zh-CN/window.json";
import { CRASH } from "../testing/agents";
import { choice, command, question, questions } from "../testing/requests";
import { openWindow, press } from "../testing/window";
import { fromCore } from "./core";
import { resolveLanguage, setLanguage } from "./language";
import { translateResult } from "./results";
import { plural, t } from "./t";

const sources = Object.values(
  import.meta.glob<string>(["../**/*.{ts,tsx}", "!../**/*.test.*", "!./t.ts"], {
    eager: true,
    query: "?raw",
    import: "default",
  }),
);
const CALL = /\b(?:t\(|plural\([^"]*"[^"]*",)\s*(?:"([^"]*)")?/g;
const used = sources.flatMap((source) =>
  Array.from(source.matchAll(CALL), ([call, text]) => text ?? `Not a literal: ${call}`),
);
const placeholders = (text: string) => text.match(/\{\w+\}/g)?.sort();

afterEach(() => setLanguage("en"));

test("the Chinese catalog holds every text of the window, and no other", () => {
  expect(Object.keys(chinese).sort()).toEqual([...new Set(used)].sort());
});

test("a translation has the placeholders of its text", () => {
  for (const [text, translated] of Object.entries(chinese))
    expect(placeholders(translated), text).toEqual(placeholders(text));
});

test.each([
  ["zh-CN", "zh-CN"],
  ["zh", "zh-CN"],
  ["zh-Hans-HK", "zh-CN"],
  ["zh-sg", "zh-CN"],
  ["zh-TW", "en"],
  ["zh-Hant", "en"],
  ["de-DE", "en"],
  ["C", "en"],
])("a system in %s gets %s", (system, wanted) => {
  expect(resolveLanguage("system", system)).toBe(wanted);
});

test("counts have the forms of their language, and a value is never a placeholder", () => {
  const files = (count: number) => plural(count, "{count} file", "{count} files");
  expect([files(1), files(1200), t("state|Open")]).toEqual(["1 file", "1,200 files", "Open"]);
  expect(t("{outcome}: {summary}", { outcome: "{summary}", summary: "$&" })).toBe("{summary}: $&");
  setLanguage("zh-CN");
  expect([files(1), t("state|Open")]).toEqual(["1 个文件", "待处理"]);
});

test("an agent's words stay, even where they are also the core's", () => {
  setLanguage("zh-CN");
  const words = "Allow";
  const asked = {
    ...questions("a", [question(words, [words])]),
    summary: words,
    requester_words: words,
    choices: [choice(words, "approve")],
  };
  const message = { ...CRASH, kind: "message" as const, title: words, body: words };
  const inbox = { requests: [command("b", { summary: words })], your_turn: [], notices: [message] };

  expect(fromCore(words)).toBe("允许");
  expect(translateResult("request.get", structuredClone(asked))).toEqual({
    ...asked,
    choices: [choice("允许", "approve")],
  });
  expect(translateResult("inbox.get", structuredClone(inbox))).toEqual(inbox);
});

// WebKit marks the key that confirms a composition only by its code.
test.each([{ isComposing: true }, { keyCode: 229 }])("no key of an input method acts (%o)", async (composing) => {
  const { answers } = await openWindow(command("one"), command("two"));
  // Only the ages may change.
  const look = () => [document.body.innerHTML.replaceAll(/>\d+s</g, ""), document.activeElement];
  async function compose() {
    const before = look();
    for (const key of ["a", "d", "j", "1", "?", "/", "Enter", "Escape", "ArrowDown", "Backspace"])
      await press(key, composing);
    for (const key of ["Enter", "k"]) await press(key, { ...composing, ctrlKey: true });
    expect(look()).toEqual(before);
  }

  await compose();
  const places = [
    ["/", {}, "searchbox"],
    ["e", {}, "textbox"],
    ["k", { ctrlKey: true }, "dialog"],
    ["?", {}, "dialog"],
    ["A", { shiftKey: true }, "menu"],
  ] as const;
  for (const [key, modifiers, role] of places) {
    await press(key, modifiers);
    screen.getByRole(role);
    await compose();
    await press("Escape");
  }

  expect(answers).toEqual([]);
});
