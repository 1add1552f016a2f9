// What makes the page an app: its manifest, its service worker, and a copy that opens without a network.

import { storageKey } from "./pairing";

function addLink(rel: string, href: string) {
  document.head.append(Object.assign(document.createElement("link"), { rel, href }));
}

/** Only this version's files are kept. The name is also in worker/sw.ts. */
async function keepCopy() {
  const files = performance
    .getEntriesByType("resource")
    .map(({ name }) => name)
    .filter((name) => name.includes("/assets/"));
  const wanted = [...new Set([new URL(".", location.href).href, ...files])];
  const cache = await caches.open(storageKey("app"));
  await cache.addAll(wanted);
  const stale = (await cache.keys()).filter(({ url }) => !wanted.includes(url) && !url.endsWith(".woff2"));
  await Promise.all(stale.map((request) => cache.delete(request)));
}

export async function install() {
  addLink("manifest", "manifest.webmanifest");
  addLink("icon", "icon-192.png");
  addLink("apple-touch-icon", "icon-192.png");
  if (!("serviceWorker" in navigator)) return;
  await navigator.serviceWorker.register("sw.js");
  await keepCopy();
}
