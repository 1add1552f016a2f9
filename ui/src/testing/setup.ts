import { cleanup } from "@testing-library/react";
import { afterEach, beforeEach, vi } from "vitest";
import { queryClient } from "../api/reads";
import { goTo } from "../app/destination";
import { toasts } from "../app/toasts";
import { drafts } from "../request/drafts";
import { replies } from "../sessions/replies";

vi.hoisted(() => Object.assign(globalThis, { isTauri: true }));

// jsdom lays nothing out. These stand in for an 800 pixel high window.
const nothing = () => undefined;
vi.stubGlobal("matchMedia", () => ({ matches: false, addEventListener: nothing, removeEventListener: nothing }));
vi.stubGlobal(
  "ResizeObserver",
  class {
    observe = nothing;
    unobserve = nothing;
    disconnect = nothing;
  },
);
Element.prototype.scrollIntoView = nothing;
Object.defineProperties(HTMLElement.prototype, { clientHeight: { value: 800 }, clientWidth: { value: 376 } });

beforeEach(() => {
  vi.useFakeTimers();
  goTo({ session_key: null, request_id: null });
  toasts.set([]);
  drafts.set({});
  replies.set({});
});

afterEach(() => {
  cleanup();
  queryClient.clear();
  vi.restoreAllMocks();
  vi.useRealTimers();
});
