// How the core is reached: through the shell, or from a phone over the network.

import { invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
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

const overTauri: Transport = {
  invoke: (action, args) => invoke<Outcome>("invoke", { action, args }),

  async onChange(listener) {
    await listen<Change>("change", (event) => listener(event.payload));
  },

  async onDestination(listener) {
    const take = async () => {
      const destination = await invoke<Destination | null>("take_destination");
      if (destination) listener(destination);
    };
    await listen("navigate", () => void take());
    await take();
  },
};

export const transport = onPhone ? overTheNetwork : overTauri;
