import { createKeptStore, createStore } from "./store";

export type Params = Partial<Record<string, string>>;

export interface ScreenProps {
  params: Params;
}

/** `visit` rises with each navigation, so a screen starts afresh from its parameters. */
export const route = createKeptStore<{ screen: string; params: Params; visit: number }>("route", {
  screen: "inbox",
  params: {},
  visit: 0,
});

export const overlay = createStore<"palette" | "shortcuts" | null>(null);

/** Which of a screen's two panes a narrow window shows. */
export const pane = createStore<"list" | "detail">("list");

export function navigate(screen: string, params: Params = {}) {
  pane.set(Object.values(params).some(Boolean) ? "detail" : "list");
  route.set({ screen, params, visit: route.get().visit + 1 });
}
