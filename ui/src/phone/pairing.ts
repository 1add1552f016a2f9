// What this device keeps of its pairing. Two inboxes under one host differ in their paths.

export interface Pairing {
  inboxId: string;
  deviceName: string;
  credential: string;
}

/** For all that is kept for this inbox. */
export const storageKey = (name: string) => `${name} ${new URL(".", location.href).pathname}`;

export function keptPairing(): Pairing | null {
  try {
    return JSON.parse(localStorage.getItem(storageKey("pairing")) ?? "null") as Pairing | null;
  } catch {
    return null;
  }
}

export function keepPairing(pairing: Pairing | null) {
  localStorage.setItem(storageKey("pairing"), JSON.stringify(pairing));
}

/** An iPad says that it is a Mac. */
const isApple = () => /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 1;

/** There, an app on the Home Screen shares nothing with the browser, and it alone can get notifications. */
export const shouldInstallFirst = () => isApple() && !matchMedia("(display-mode: standalone)").matches;

export function deviceName(): string {
  const first = (names: Record<string, RegExp>) =>
    Object.entries(names).find(([, pattern]) => pattern.test(navigator.userAgent))?.[0];
  if (isApple()) return first({ iPhone: /iPhone/ }) ?? "iPad";
  const system = first({ Android: /Android/, Windows: /Windows/, Mac: /Macintosh/, Linux: /Linux/ });
  const browser = first({ Edge: /Edg/, Firefox: /Firefox/, Samsung: /Samsung/, Chrome: /Chrome/, Safari: /Safari/ });
  return [system, browser].filter(Boolean).join(" ");
}
