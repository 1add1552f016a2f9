// The core speaks and stores English. Its words are translated here, into the language of <html lang>.

import summaries from "../../../locales/zh-CN/summaries.json";
import type { SubjectKind } from "../api/generated";
import { Catalog } from "./catalog";

const files = import.meta.glob<Record<string, string>>("../../../locales/zh-CN/core/*.json", {
  eager: true,
  import: "default",
});
const summariesByKind: Partial<Record<SubjectKind, Record<string, string>>> = summaries;
let catalog: Catalog | undefined;

const isChinese = () => document.documentElement.lang === "zh-CN";

/** For a field that the core words. Never for one that an agent or a person does. */
export function fromCore(text: string): string {
  if (!isChinese()) return text;
  catalog ??= new Catalog(Object.fromEntries(Object.values(files).flatMap((file) => Object.entries(file))));
  return catalog.translate(text);
}

/** A summary is looked up only among those of its kind. A command, a question and a plan have none, and stay. */
export function summaryFromCore(kind: SubjectKind, summary: string): string {
  if (kind === "action") return fromCore(summary);
  const entries = summariesByKind[kind];
  return entries && isChinese() ? new Catalog(entries).translate(summary) : summary;
}
