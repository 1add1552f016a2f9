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
