import type { Machine, ShareLevel } from "../api/generated";
import { t } from "../i18n/t";
import { moment } from "../text/time";

/** A project on another machine is named after that machine. */
export const placeOf = (machine: Machine | undefined, project: string | null) =>
  machine ? [machine.name, project].filter(Boolean).join(" · ") : project;

export const isUnreachable = (machine: Machine | undefined) => machine?.reachable === false;

export const LEVELS: Record<ShareLevel, { label: string; about: string }> = {
  view: { label: t("View"), about: t("They read the whole conversation, with secrets masked.") },
  message: { label: t("Message"), about: t("They can also send the agent messages.") },
  answer: {
    label: t("Answer"),
    about: t("They can also answer its requests. High risk, modes and “Don’t ask again” stay with you."),
  },
};

export function presenceOf({ reachable, last_seen_at }: { reachable: boolean; last_seen_at: string | null }): string {
  if (reachable) return t("Connected now");
  return last_seen_at ? t("Unreachable. Last connected {time}", { time: moment(last_seen_at) }) : t("Unreachable");
}
