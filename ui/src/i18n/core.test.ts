import { afterEach, beforeEach, expect, test } from "vitest";
import examples from "../../../locales/zh-CN/examples.json";
import type { SubjectKind } from "../api/generated";
import { fromCore, summaryFromCore } from "./core";

const files = import.meta.glob<Record<string, string>>("../../../locales/zh-CN/core/*.json", {
  eager: true,
  import: "default",
});
const entries = Object.values(files).flatMap((file) => Object.entries(file));

beforeEach(() => void (document.documentElement.lang = "zh-CN"));
afterEach(() => void (document.documentElement.lang = "en"));

test.each(examples as [SubjectKind, string, string][])("%s: %s", (kind, english, chinese) => {
  expect(summaryFromCore(kind, english)).toBe(chinese);
});

test("in English nothing changes", () => {
  document.documentElement.lang = "en";
  expect([fromCore("Deletes files."), summaryFromCore("edit", "Edit a")]).toEqual(["Deletes files.", "Edit a"]);
});

test("every entry is found by the text that it stands for, and no other hides it", () => {
  const filled = (text: string) => text.replaceAll(/\{\+?(\w+)\}/g, (_, name) => (name === "n" ? "7" : `<${name}>`));
  const hidden = entries.filter(([english, chinese]) => fromCore(filled(english)) !== filled(chinese));
  expect(entries.length).toBeGreaterThan(1000);
  expect(hidden).toEqual([]);
});

test("megabytes that resemble templates come back whole", () => {
  for (const piece of ["Deletes files. x", " from a to b", "The answer could not be delivered. ", "\n"]) {
    const quoted = piece.repeat(100_000);
    expect(fromCore(`Edited to: ${quoted}`) === `已修改为：${quoted}`).toBe(true);
    expect(fromCore(`${quoted}?`).length).toBeGreaterThan(quoted.length - 1000);
  }
});
