import { type ActionName, call, type Input, type Output, toCallError } from "../api/client";
import { t } from "../i18n/t";
import { navigate } from "./navigation";
import { createStore } from "./store";

export interface Toast {
  text: string;
  /** A problem stays until it is dismissed. */
  problem?: boolean;
  /** So does something that the person must not miss. */
  stays?: boolean;
  action?: { label: string; run: () => void };
}

const SHOWN_MS = 4000;
const MOST_KEPT = 3;

export const toasts = createStore<(Toast & { id: number })[]>([]);
let lastId = 0;

export function dismissToast(id: number) {
  toasts.set(toasts.get().filter((shown) => shown.id !== id));
}

const lasts = ({ problem, stays }: Toast) => Boolean(problem) || Boolean(stays);

export function toast(next: Toast) {
  const id = ++lastId;
  const kept = toasts.get().filter((shown) => lasts(shown) && shown.text !== next.text);
  toasts.set([...kept.slice(1 - MOST_KEPT), { ...next, id }]);
  if (!lasts(next)) setTimeout(() => dismissToast(id), next.action ? 2 * SHOWN_MS : SHOWN_MS);
}

export function toastFailure(error: unknown) {
  const { message, approval } = toCallError(error);
  if (approval)
    toast({ text: message, action: { label: t("Review"), run: () => navigate("inbox", { request: approval }) } });
  else toast({ text: message, problem: true });
}

/** Runs an action for the person. If it did not run, they are told why and the result is undefined. */
export async function act<Name extends ActionName>(action: Name, args: Input<Name>): Promise<Output<Name> | undefined> {
  try {
    return await call(action, args);
  } catch (error) {
    toastFailure(error);
    return undefined;
  }
}
