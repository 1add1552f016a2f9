// The phone app's service worker. It holds no credential: a press is passed to the app, which answers.

import type { PushMessage } from "../src/api/generated";
import type { Shown, Waiting } from "../src/phone/shown";

declare const self: ServiceWorkerGlobalScope;

const { registration } = self;
const CACHE = `app ${new URL(registration.scope).pathname}`;
/** A computer that sleeps does not refuse a connection, and the browser would wait a minute. */
const TIME_TO_LOAD_MS = 3000;

const isTheApp = (url: string) => url.split(/[?#]/)[0] === registration.scope;
const shownIn = ({ data }: Notification) => data as Shown;

let lastTurn: Promise<unknown> = Promise.resolve();

/** Chromium forgets a notification that appears while they are being listed, and its buttons then do nothing. */
function inTurn(job: () => Promise<void>): Promise<void> {
  const turn = lastTurn.then(job);
  lastTurn = turn.catch(() => undefined);
  return turn;
}

async function show(message: PushMessage) {
  const { tag, title, body, buttons, is_settled } = message;
  const showing = await registration.getNotifications();
  const outdated = showing.filter((one) => (one.tag === tag ? is_settled : shownIn(one).is_settled));
  // A browser demands that some notification shows after a push, so the last one is reworded and not removed.
  const isLast = outdated.length === showing.length;
  if (!is_settled || isLast) {
    const options = {
      tag,
      body,
      icon: "icon-192.png",
      badge: "badge.png",
      data: { ...message, shownAt: Date.now() } satisfies Shown,
      actions: buttons.map(({ id, label }) => ({ action: id, title: label })),
      silent: is_settled,
      renotify: !is_settled,
      requireInteraction: !is_settled,
    };
    await registration.showNotification(title, options);
  }
  for (const one of outdated) if (one.tag !== tag || !isLast) one.close();
}

/** Takes down what no longer waits. One that came after the inbox was read may be about something newer. */
async function tidy({ openIds, readAt }: Waiting) {
  for (const notification of await registration.getNotifications()) {
    const { request_id, is_settled, shownAt } = shownIn(notification);
    const isOver = is_settled || (request_id ? !openIds.includes(request_id) : openIds.length === 0);
    if (isOver && shownAt < readAt) notification.close();
  }
}

async function press(notification: Notification, action: string) {
  notification.close();
  const { buttons, link } = shownIn(notification);
  const pressed = `${buttons.find(({ id }) => id === action)?.link ?? link}&at=${Date.now()}`;
  const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const app = windows.find(({ url }) => isTheApp(url));
  app?.postMessage(pressed);
  await (app?.focus() ?? self.clients.openWindow(registration.scope + pressed));
}

async function load(request: Request): Promise<Response> {
  const isPage = request.mode === "navigate";
  const kept = await caches.match(isPage ? registration.scope : request, { cacheName: CACHE, ignoreVary: true });
  if (!kept || !isPage) return kept ?? fetch(request);
  const fresh = fetch(request).then((response) => (response.status < 500 ? response : kept));
  const late = new Promise<Response>((resolve) => setTimeout(() => resolve(kept), TIME_TO_LOAD_MS));
  return Promise.race([fresh.catch(() => kept), late]);
}

self.addEventListener("install", (event) => event.waitUntil(self.skipWaiting()));
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("push", (event) => event.waitUntil(inTurn(() => show(event.data?.json() as PushMessage))));
self.addEventListener("message", (event) => event.waitUntil(inTurn(() => tidy(event.data as Waiting))));
self.addEventListener("notificationclick", (event) => event.waitUntil(press(event.notification, event.action)));
self.addEventListener("fetch", (event) => {
  const { url, mode } = event.request;
  const isKept = mode === "navigate" ? isTheApp(url) : url.startsWith(`${registration.scope}assets/`);
  if (isKept) event.respondWith(load(event.request));
});
