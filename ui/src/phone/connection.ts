// Keeps a line to the core while the device is paired, and says how things stand.

import type { ApiError, Change } from "../api/generated";
import type { Transport } from "../api/transport";
import { createStore } from "../app/store";
import { t } from "../i18n/t";
import { type Greeting, Line, unavailable, type Welcome } from "./line";
import { deviceName, keepPairing, keptPairing } from "./pairing";

export interface Standing {
  status: "unpaired" | "connecting" | "online" | "offline";
  /** What the core said last. */
  problem?: ApiError | null;
  /** There is something to show, however old. */
  wasOnline?: boolean;
}

const PAUSES_MS = [250, 1000, 2000, 5000, 10_000];
const PROBE_EVERY_MS = 30_000;
const QUICK_PROBE_MS = 2500;

export const standing = createStore<Standing>({ status: "connecting" });

let line: Line | null = null;
/** The attempt to connect that is under way. */
let attempt: Promise<boolean> | null = null;
let failures = 0;
let retry: number | undefined;
let tellChange: (change: Change) => void = () => undefined;

function welcomed({ inbox_id, device_name, credential }: Welcome) {
  if (credential) keepPairing({ inboxId: inbox_id, deviceName: device_name, credential });
  failures = 0;
  standing.set({ status: "online", wasOnline: true });
  // Anything may have happened meanwhile.
  tellChange({ topic: "all", id: null, session_key: null });
}

function ended(greeting: Greeting, problem: ApiError | null) {
  line = null;
  if (greeting.type === "hello" && problem?.code === "refused" && keptPairing()?.credential === greeting.credential)
    keepPairing(null);
  if (!keptPairing()) {
    standing.set({ status: "unpaired", problem: problem ?? unavailable(cannotReach()) });
    return;
  }
  standing.set({ status: "offline", problem, wasOnline: standing.get().wasOnline });
  if (!document.hidden) retry = window.setTimeout(() => void connect(), PAUSES_MS[failures++] ?? PAUSES_MS.at(-1));
}

const cannotReach = () => t("Cannot reach the inbox. Check that its computer is awake and on your network.");

function open(greeting: Greeting): Promise<boolean> {
  clearTimeout(retry);
  attempt = new Promise<boolean>((resolve) => {
    let said = greeting;
    const opened: Line = new Line(greeting, {
      onWelcome(welcome) {
        if (welcome.credential) said = { type: "hello", credential: welcome.credential };
        [line, attempt] = [opened, null];
        welcomed(welcome);
        resolve(true);
      },
      onChanges: (changes) => changes.forEach(tellChange),
      onEnd(problem) {
        attempt = null;
        ended(said, problem);
        resolve(false);
      },
    });
  });
  return attempt;
}

/** Says whether the core can be reached right now, after at most one attempt. */
export async function connect(): Promise<boolean> {
  if (await line?.probe(QUICK_PROBE_MS)) return true;
  const credential = keptPairing()?.credential;
  if (attempt || credential) return attempt ?? open({ type: "hello", credential: credential ?? "" });
  if (standing.get().status !== "unpaired") standing.set({ status: "unpaired" });
  return false;
}

export async function pair(code: string) {
  if (attempt || line) return;
  standing.set({ status: "connecting" });
  await open({ type: "pair", code, name: deviceName() });
}

export function stayConnected() {
  const wake = () => {
    if (!document.hidden) void connect();
  };
  document.addEventListener("visibilitychange", wake);
  window.addEventListener("online", wake);
  window.addEventListener("offline", wake);
  setInterval(() => {
    if (!document.hidden) void line?.probe();
  }, PROBE_EVERY_MS);
}

export const overTheNetwork: Transport = {
  invoke: (action, args) =>
    line?.invoke(action, args) ?? Promise.reject(new Error(t("Not connected to the inbox, so nothing was sent."))),
  onChange(listener) {
    tellChange = listener;
    return Promise.resolve();
  },
  // Links take their own way, since they may also answer.
  onDestination: () => Promise.resolve(),
};
