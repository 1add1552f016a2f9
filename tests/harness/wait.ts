import { setTimeout as pause } from "node:timers/promises";

/** Generous, since it costs time only when a test fails, and a loaded machine must not fail one. */
export const PATIENCE_MS = Number(process.env.SAYSO_TEST_PATIENCE ?? 60) * 1000;

type Nothing = false | null | undefined;

/** Asks `probe` until it gives something. An error from it means "not yet", and the last one is reported. */
export async function until<T>(what: string, probe: () => T | Nothing | Promise<T | Nothing>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (let interval = 20; ; interval = Math.min(interval * 1.5, 250)) {
    let cause: unknown;
    try {
      const found = await probe();
      if (found !== false && found !== null && found !== undefined) return found;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`, { cause });
    await pause(interval);
  }
}

export function matches(text: string, wanted: string | RegExp): boolean {
  return typeof wanted === "string" ? text.includes(wanted) : wanted.test(text);
}
