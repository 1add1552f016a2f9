import type { PushMessage } from "../api/generated";

/** What the service worker keeps with a notification. */
export type Shown = PushMessage & { shownAt: number };

/** What the app tells the service worker whenever it has read the inbox. */
export interface Waiting {
  openIds: string[];
  readAt: number;
}
