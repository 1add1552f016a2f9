import type { PushMessage } from "../api/generated";

/** What the service worker keeps with a notification. */
export type Shown = PushMessage & { shownAt: number };
