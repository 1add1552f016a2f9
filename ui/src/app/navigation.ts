import type { Destination } from "../api/transport";
import { createStore } from "./store";

export type Params = Partial<Record<string, string>>;

export interface ScreenProps {
  params: Params;
}

/** `visit` rises with each navigation, so a screen starts afresh from its parameters. */
export const route = createStore<{ screen: string; params: Params; visit: number }>({
  screen: "inbox",
  params: {},
  visit: 0,
});

export const overlay = createStore<"palette" | "shortcuts" | null>(null);

export function navigate(screen: string, params: Params = {}) {
  route.set({ screen, params, visit: route.get().visit + 1 });
}

export function goTo({ session_key, request_id }: Destination) {
  const request = request_id ?? undefined;
  overlay.set(null);
  if (session_key) navigate("sessions", { session: session_key, request });
  else navigate("inbox", { request });
}
