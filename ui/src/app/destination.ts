import type { Destination } from "../api/transport";
import { sessionDialog, showLogs } from "../sessions/terminal";
import { navigate, overlay } from "./navigation";
import { toast } from "./toasts";

/** Follows a click on a notification, the tray or a link. */
export function goTo({ session_key, request_id, logs, problem }: Destination) {
  if (problem) toast({ text: problem, problem: true });
  // A link that leads nowhere leaves the person where they are.
  if (problem && !session_key && !request_id) return;
  const request = request_id ?? undefined;
  overlay.set(null);
  sessionDialog.set(null);
  if (session_key) navigate("sessions", { session: session_key, request });
  else navigate("inbox", { request });
  if (session_key && logs) showLogs(session_key);
}
