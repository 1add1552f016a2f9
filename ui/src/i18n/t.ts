// The window's own words. Catalogs are keyed by the English text, which must be a literal at the call.

import chinese from "../../../locales/zh-CN/window.json";
import { type Language, language } from "./language";

const CATALOGS: Record<Language, Partial<Record<string, string>>> = { en: {}, "zh-CN": chinese };

const NUMBERS = new Intl.NumberFormat(language);

type Values = Partial<Record<string, string | number>>;

/** A word with two meanings names the one that it has here: "state|Open". Values are never read as placeholders. */
export function t(text: string, values: Values = {}): string {
  const translated = CATALOGS[language][text] ?? text.replace(/^\w+\|/, "");
  return translated.replace(/\{(\w+)\}/g, (placeholder, name: string) => {
    const value = values[name] ?? placeholder;
    return typeof value === "number" ? NUMBERS.format(value) : value;
  });
}

/** Chinese has one form, so its catalog holds only `other`. */
export function plural(count: number, one: string, other: string, values?: Values): string {
  return t(count === 1 && language === "en" ? one : other, { count, ...values });
}

/** Chinese puts no space between sentences. */
export function sentences(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(" ").replaceAll("。 ", "。");
}
