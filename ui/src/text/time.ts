import { language } from "../i18n/language";
import { t } from "../i18n/t";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
export const SECONDS_IN_A_DAY = DAY / SECOND;

/** "48s", "6m", "3h" or "2d". */
export function shortDuration(ms: number): string {
  if (ms < MINUTE) return t("{seconds}s", { seconds: Math.max(0, Math.floor(ms / SECOND)) });
  if (ms < HOUR) return t("{minutes}m", { minutes: Math.floor(ms / MINUTE) });
  return ms < DAY ? t("{hours}h", { hours: Math.floor(ms / HOUR) }) : t("{days}d", { days: Math.floor(ms / DAY) });
}

/** Like `shortDuration`, with seconds for the first ten minutes: "6m 02s". */
export function fineDuration(ms: number): string {
  if (ms < MINUTE || ms >= 10 * MINUTE) return shortDuration(ms);
  const seconds = String(Math.floor((ms % MINUTE) / SECOND)).padStart(2, "0");
  return t("{minutes}m {seconds}s", { minutes: Math.floor(ms / MINUTE), seconds });
}

const CLOCK = new Intl.DateTimeFormat(language, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
const DATE = new Intl.DateTimeFormat(language, { dateStyle: "medium" });
const MOMENT = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "medium", hourCycle: "h23" });

// Times in a transcript come from the agent's file, so they may be anything.
function format(formatter: Intl.DateTimeFormat, at: string | number): string {
  const date = new Date(at);
  return Number.isNaN(date.getTime()) ? "" : formatter.format(date);
}

export const clock = (at: string | number) => format(CLOCK, at);
export const moment = (at: string) => format(MOMENT, at);

export function day(at: string): string {
  const date = format(DATE, at);
  if (date === format(DATE, Date.now())) return t("Today");
  return date === format(DATE, Date.now() - DAY) ? t("Yesterday") : date;
}
