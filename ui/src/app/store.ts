import { useSyncExternalStore } from "react";

/** A value that outlives the components that show it. */
export function createStore<Value>(initial: Value) {
  let value = initial;
  const listeners = new Set<() => void>();
  const get = () => value;
  const subscribe = (listener: () => void) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };
  return {
    get,
    set: (next: Value) => {
      value = next;
      for (const listener of listeners) listener();
    },
    useValue: () => useSyncExternalStore(subscribe, get),
  };
}

const kept = new Map<string, () => unknown>();

/** A store that also outlives `reloadKeepingStores`. */
export function createKeptStore<Value>(name: string, initial: Value) {
  const saved = sessionStorage.getItem(name);
  sessionStorage.removeItem(name);
  const store = createStore(saved === null ? initial : (JSON.parse(saved) as Value));
  kept.set(name, store.get);
  return store;
}

export function reloadKeepingStores() {
  for (const [name, get] of kept) sessionStorage.setItem(name, JSON.stringify(get()));
  location.reload();
}
