// The ways from the window back to a session's own terminal.

import { createStore } from "../app/store";
import { act, toast } from "../app/toasts";
import { t } from "../i18n/t";

/** What the person needs to get there themselves. */
export interface Directions {
  title: string;
  reason: string | null;
  folder: string | null;
  resume_command: string | null;
  attach_command?: string | null;
}

export const sessionDialog = createStore<{ logsOf: string } | Directions | null>(null);

/** The key of the session that the selected item belongs to, for the command palette. */
export const sessionInView = createStore<string | null>(null);

export const showLogs = (sessionKey: string) => sessionDialog.set({ logsOf: sessionKey });

export async function jump(session_id: string) {
  const found = await act("session.jump", { session_id });
  if (found?.jumped === false) sessionDialog.set({ ...found, title: t("Cannot jump to the terminal") });
  else if (found?.reason) toast({ text: found.reason, stays: true });
}

const resuming = new Set<string>();

export async function resume(session_id: string) {
  // A second press would start a second agent on the same conversation.
  if (resuming.has(session_id)) return;
  resuming.add(session_id);
  const result = await act("session.resume", { session_id });
  resuming.delete(session_id);
  if (!result) return;
  if (!result.started) sessionDialog.set({ ...result, title: t("Cannot resume the session from here") });
  else if (result.reason) toast({ text: result.reason, stays: true });
  else toast({ text: result.place ? t("Resumed in {place}.", { place: result.place }) : t("Resumed.") });
}
