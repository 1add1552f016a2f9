// This device's Web Push subscription, and the notifications that it shows.

import { call, toCallError } from "../api/client";
import { createStore } from "../app/store";
import { t } from "../i18n/t";
import { storageKey } from "./pairing";
import type { Waiting } from "./shown";

const WANTED = storageKey("push");

export const renewalProblem = createStore<string | null>(null);

export const canPush = () => "serviceWorker" in navigator && "PushManager" in window && "Notification" in window;
export const wantsPush = () => canPush() && Notification.permission === "granted" && localStorage[WANTED] === "on";

function bytesOf(key: string) {
  return Uint8Array.from(atob(key.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
}

/** A subscription can end at the browser, at the push service, or with the inbox's key. Each takes a new one. */
async function renewPush() {
  const { key, endpoint } = await call("push.status", {});
  const { pushManager } = await navigator.serviceWorker.ready;
  const applicationServerKey = bytesOf(key);
  const present = await pushManager.getSubscription();
  const presentKey = new Uint8Array(present?.options.applicationServerKey ?? new ArrayBuffer(0));
  if (present?.endpoint === endpoint && presentKey.join() === applicationServerKey.join()) return;
  await present?.unsubscribe();
  // A failure from here on must not leave the core with an endpoint that leads nowhere.
  if (endpoint) await call("push.subscribe", { subscription: null });
  const fresh = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
  const { p256dh = "", auth = "" } = fresh.toJSON().keys ?? {};
  await call("push.subscribe", { subscription: { endpoint: fresh.endpoint, p256dh, auth } });
}

export function keepPushAlive() {
  if (!wantsPush()) return;
  renewPush().then(
    () => renewalProblem.set(null),
    (error: unknown) => renewalProblem.set(toCallError(error).message),
  );
}

export async function switchPushOn() {
  // First, since Safari asks only in direct reply to a tap.
  if ((await Notification.requestPermission()) !== "granted")
    throw new Error(t("Notifications are blocked for this app. Allow them in the phone’s settings."));
  await renewPush();
  renewalProblem.set(null);
  localStorage.setItem(WANTED, "on");
}

export async function switchPushOff() {
  await call("push.subscribe", { subscription: null });
  await forgetPush();
}

export async function forgetPush() {
  localStorage.removeItem(WANTED);
  if (!canPush()) return;
  const registration = await navigator.serviceWorker.ready;
  for (const notification of await registration.getNotifications()) notification.close();
  await (await registration.pushManager.getSubscription())?.unsubscribe();
}

/** The service worker does it, between the pushes that it shows. */
export async function tidyNotifications(waiting: Waiting) {
  if (canPush()) (await navigator.serviceWorker.ready).active?.postMessage(waiting);
}
