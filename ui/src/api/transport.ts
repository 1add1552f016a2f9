// How the core is reached: through the shell, or from a phone over the network.

import { invoke } from "@tauri-apps/api/core";
import { overTheNetwork } from "../phone/connection";
import type { Change, Outcome } from "./generated";
import { onPhone } from "./place";

/** Where a click on a notification, the tray or a link wants the window to be. */
export interface Destination {
  session_key: string | null;
  request_id: string | null;
  /** Also open the session's logs. */
  logs?: boolean;
  /** Why a link, a jump or a resume failed. */
  problem?: string | null;
}

export interface Transport {
  /** Rejects with an `ApiError`. */
  invoke(action: string, args: unknown): Promise<Outcome>;
  onChange(listener: (change: Change) => void): Promise<void>;
  onDestination(listener: (destination: Destination) => void): Promise<void>;
}

interface News {
  changes: Change[];
  navigate: boolean;
}

const RETRY_MS = 1_000;
const EVERYTHING: News = { changes: [{ topic: "all", id: null, session_key: null }], navigate: true };

const listeners = new Set<(news: News) => void>();
let subscribed: Promise<void> | undefined;

async function followNews(): Promise<never> {
  for (;;) {
    const news = await invoke<News>("next_news").catch(subscribeAgain);
    for (const listener of listeners) listener(news);
  }
}

/** What happened in between is not known, so all is read again. */
async function subscribeAgain(): Promise<News> {
  await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  return invoke("subscribe").then(() => EVERYTHING, subscribeAgain);
}

async function onNews(listener: (news: News) => void): Promise<void> {
  listeners.add(listener);
  subscribed ??= invoke("subscribe").then(() => void followNews());
  await subscribed;
}

const overTauri: Transport = {
  invoke: (action, args) => invoke<Outcome>("invoke", { action, args }),

  onChange: (listener) =>
    onNews(({ changes }) => {
      for (const change of changes) listener(change);
    }),

  async onDestination(listener) {
    const take = async () => {
      const destination = await invoke<Destination | null>("take_destination");
      if (destination) listener(destination);
    };
    await onNews(({ navigate }) => {
      if (navigate) void take();
    });
    await take();
  },
};

export const transport = onPhone ? overTheNetwork : overTauri;
