// Reaching Sayso, and noticing when it starts. While it stays closed, no timer runs.

/** @import { FSWatcher } from "node:fs" */
/** @import { Socket } from "node:net" */

import { existsSync, lstatSync, readFileSync, watch } from "node:fs";
import { createConnection } from "node:net";
import { dirname, relative, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SETTINGS } from "./settings.js";

const RETRY_MS = 200;

export const ignore = () => undefined;

/** @param {number} milliseconds */
export const pause = (milliseconds) => sleep(milliseconds, undefined, { ref: false });

function address() {
  if (process.platform === "win32") return `\\\\.\\pipe\\${readFileSync(SETTINGS.address, "utf8")}`;
  const folder = dirname(SETTINGS.address);
  if (folder !== SETTINGS.home) {
    // Anyone can create names in /tmp, and whoever owns the socket can say "allow".
    const found = lstatSync(folder);
    const isPrivate = found.isDirectory() && found.uid === process.geteuid?.() && (found.mode & 0o077) === 0;
    if (!isPrivate) throw new Error(`${folder} is not private`);
  }
  return SETTINGS.address;
}

/** @returns {Promise<Socket>} */
function dial() {
  return new Promise((resolve, reject) => {
    const socket = createConnection(address(), () => resolve(socket));
    socket.on("error", reject).unref();
  });
}

/**
 * Watches the data folder or, while there is none, the place where it would appear.
 * @param {() => void} changed
 * @returns {FSWatcher}
 */
function watchHome(changed) {
  let folder = SETTINGS.home;
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  const [missing] = relative(folder, SETTINGS.home).split(sep);
  const watcher = watch(folder, { persistent: false }, (_, name) => {
    if (!missing || name === missing) changed();
  });
  return watcher.on("error", ignore);
}

/**
 * Resolves once Sayso takes a connection, or with nothing when `signal` is aborted.
 * @param {AbortSignal} signal
 */
export async function connect(signal) {
  let triesUntil = Date.now() + SETTINGS.reconnectWindowMs;
  /** @type {(value?: unknown) => void} */
  let wake = ignore;
  // A starting Sayso touches its folder some time before it listens.
  const changed = () => {
    triesUntil = Date.now() + SETTINGS.reconnectWindowMs;
    wake();
  };
  while (!signal.aborted) {
    const socket = await dial().catch(ignore);
    if (socket) return socket;
    if (Date.now() > triesUntil) {
      const watcher = watchHome(changed);
      const stirred = new Promise((resolve) => (wake = resolve));
      signal.addEventListener("abort", changed);
      // It may have started just before the watch did.
      const late = await dial().catch(ignore);
      if (!late) await stirred;
      watcher.close();
      signal.removeEventListener("abort", changed);
      if (late) return late;
    }
    await pause(RETRY_MS);
  }
  return undefined;
}
