import type { Language as Choice } from "../api/generated";

export type Language = Exclude<Choice, "system">;

declare global {
  interface Window {
    /** From the shell, so that the window and the notifications agree. */
    saysoSystemLanguage?: string;
  }
}

/** Traditional Chinese is not ours to guess, so it gets English. */
export function resolveLanguage(
  setting: Choice = "system",
  system = window.saysoSystemLanguage ?? navigator.language,
): Language {
  if (setting !== "system") return setting;
  return /^zh(?![-_](Hant|TW|HK|MO))([-_]|$)/i.test(system) ? "zh-CN" : "en";
}

/** Set before the rest of the window is loaded, so that text can be translated in constants. */
export let language: Language = "en";

export function setLanguage(next: Language) {
  language = next;
  document.documentElement.lang = next;
}

/** A phone has to speak before it has reached the inbox. */
export const lastLanguage = () => (localStorage.getItem("language") ?? undefined) as Choice | undefined;
export const rememberLanguage = (chosen: Choice) => localStorage.setItem("language", chosen);
