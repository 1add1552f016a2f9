// Follows the link of a pairing code or a notification.
//
// Invariant: a button's answer is sent now or never, and only to the inbox whose notification it was.

import { call, toCallError } from "../api/client";
import type { Request } from "../api/generated";
import { goTo } from "../app/destination";
import { createStore } from "../app/store";
import { toast } from "../app/toasts";
import { t } from "../i18n/t";
import { announce } from "../request/outcome";
import { connect, pair, standing } from "./connection";
import { keptPairing, shouldInstallFirst } from "./pairing";

/** A page can be frozen between a press and its answer. */
const FRESH_FOR_MS = 20_000;

/** A code that came with a link, and is left for the person to use. */
export const offeredCode = createStore("");

async function follow(fragment: string, mayAnswer: boolean, arrivedAt = Date.now()) {
  const link = new URLSearchParams(fragment.replace(/^#/, ""));
  const pressedAt = Number(link.get("at") ?? arrivedAt);
  const [code, inbox, request_id, token] = ["pair", "inbox", "request", "token"].map((name) => link.get(name));
  const isOnline = await connect();
  if (code && standing.get().status === "unpaired") {
    offeredCode.set(code);
    if (shouldInstallFirst()) standing.set({ status: "unpaired" });
    else await pair(code);
    if (keptPairing()) offeredCode.set("");
  }
  if (!inbox) return;
  const refuse = (text: string) => toast({ text, problem: true });
  if (inbox !== keptPairing()?.inboxId) {
    refuse(t("This device is not paired with the inbox that sent that, so nothing was answered."));
    return;
  }
  if (!request_id) {
    goTo({ session_key: null, request_id: null });
    return;
  }

  let request: Request | undefined;
  if (token && mayAnswer && isOnline && Math.abs(Date.now() - pressedAt) < FRESH_FOR_MS) {
    try {
      request = await call("push.answer", { request_id, token });
      if (request.response) announce(request, request.response, 0);
    } catch (error) {
      refuse(toCallError(error).message);
    }
  } else if (token && mayAnswer) {
    refuse(t("The inbox could not be reached in time. Your answer was not sent, and will not be."));
  }
  request ??= await call("request.get", { id: request_id }).catch(() => undefined);
  goTo({ session_key: request?.session_key ?? null, request_id });
}

/** Out of the address at once, so that nothing comes back with a reload or from the browser's history. */
function takeFragment(): string {
  const { hash } = location;
  history.replaceState(history.state, "", location.pathname);
  return hash;
}

export function followLinks() {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  // A browser loads a page that failed again by itself, whenever the network returns.
  void follow(takeFragment(), (arrival?.type ?? "navigate") === "navigate", performance.timeOrigin);
  window.addEventListener("hashchange", () => location.hash && void follow(takeFragment(), true));
  if (!("serviceWorker" in navigator)) return;
  navigator.serviceWorker.onmessage = ({ data }: MessageEvent<string>) => void follow(data, true);
}
