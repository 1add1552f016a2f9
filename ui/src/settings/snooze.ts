import { useEffect, useState } from "react";
import { t } from "../i18n/t";
import { clock, day, HOUR, MINUTE } from "../text/time";
import { save } from "./Setting";

const MORNING_HOUR = 8;
const LONGEST_TIMER = 24 * HOUR;

function tomorrowMorning(): number {
  const now = new Date();
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() + 1, MORNING_HOUR).getTime();
}

const snoozeUntil = (end: number) => void save("notifications.snoozed_until", new Date(end).toISOString());

export const SNOOZES = [
  { label: t("For 30 minutes"), command: t("Snooze for 30 minutes"), run: () => snoozeUntil(Date.now() + 30 * MINUTE) },
  { label: t("For 1 hour"), command: t("Snooze for 1 hour"), run: () => snoozeUntil(Date.now() + HOUR) },
  { label: t("Until tomorrow"), command: t("Snooze until tomorrow"), run: () => snoozeUntil(tomorrowMorning()) },
];

/** When a snooze ends, in words, or null once it has. */
export function useSnoozeEnd(until: string | null | undefined): string | null {
  const [wakes, setWakes] = useState(0);
  const left = until ? Date.parse(until) - Date.now() : 0;
  useEffect(() => {
    if (left <= 0) return;
    const timer = setTimeout(() => setWakes(wakes + 1), Math.min(left, LONGEST_TIMER));
    return () => clearTimeout(timer);
  }, [left, wakes]);
  if (!until || left <= 0) return null;
  return day(until) === t("Today") ? clock(until) : t("{time}, {day}", { time: clock(until), day: day(until) });
}
