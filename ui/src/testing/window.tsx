import { act, fireEvent, render } from "@testing-library/react";
import { vi } from "vitest";
import type { AgentInfo, JsonValue, Notice, Outcome, RequestDetail, Response, Session } from "../api/generated";
import { applyChange } from "../api/reads";
import { transport } from "../api/transport";
import { App } from "../app/App";
import { ARMING_MS } from "../request/useArmed";

export const pass = (ms: number) => act(() => vi.advanceTimersByTimeAsync(ms));

/** Lets a few reads follow one another, in far less time than arming takes. */
export async function settle() {
  for (let read = 0; read < 4; read++) await pass(5);
}

export async function press(key: string, rest: KeyboardEventInit = {}) {
  fireEvent.keyDown(document.activeElement ?? document.body, { key, ...rest });
  await settle();
}

export async function click(element: HTMLElement) {
  fireEvent.click(element);
  await settle();
}

/** The whole app, armed, over a core that holds these requests and records the answers that it gets. */
export const openWindow = (...open: RequestDetail[]) => openWindowOn({}, ...open);

/** What else the core holds. A test may change it, and then call `changed`. */
export interface World {
  agents?: AgentInfo[];
  sessions?: Session[];
  notices?: Notice[];
}

export const executed = (result: unknown): Promise<Outcome> =>
  Promise.resolve({ status: "executed", result: result as JsonValue });

export async function openWindowOn(world: World, ...open: RequestDetail[]) {
  const known = new Map(open.map((request) => [request.id, request]));
  const answers: [string, Response][] = [];
  const overrides: Partial<Record<string, () => Promise<Outcome>>> = {};
  const setOpen = (requests: RequestDetail[]) => {
    open = requests;
    for (const request of requests) known.set(request.id, request);
    applyChange({ topic: "requests", id: null, session_key: null });
  };

  function run(
    action: string,
    { id, response, session_id }: { id: string; response: Response; session_id: string },
  ): unknown {
    const { agents = [], sessions = [], notices = [] } = world;
    if (action === "inbox.get")
      return { requests: open, your_turn: sessions.filter((one) => one.turn_ended_at), notices };
    if (action === "agent.list") return agents;
    if (action === "session.list") return sessions;
    if (action === "session.get") return sessions.find(({ key }) => key === session_id) ?? null;
    if (action === "settings.get")
      return { values: { "first_run.done": true, "agents.disabled": [] }, managed: [], home: "/home/user" };
    if (action === "voice.status") return { phase: "idle", heard: null, said: null, problem: null };
    if (action === "grant.forecast") return { covered: 0, examples: [], denied: [], open: 0 };
    if (action === "request.get") return known.get(id);
    if (action === "session.transcript") return { entries: [], earlier: null };
    if (action !== "request.answer") return [];
    answers.push([id, response]);
    setOpen(open.filter((request) => request.id !== id));
    return { ...known.get(id), state: response.type === "reject" ? "rejected" : "approved" };
  }

  const invoke = vi
    .spyOn(transport, "invoke")
    .mockImplementation((action, args) => overrides[action]?.() ?? executed(run(action, args as never)));
  render(<App />);
  await settle();
  await pass(ARMING_MS);
  return {
    answers,
    overrides,
    callsOf: (action: string) => invoke.mock.calls.filter(([called]) => called === action).length,
    argumentsOf: (action: string) => invoke.mock.calls.filter(([called]) => called === action).map(([, args]) => args),
    async changed() {
      applyChange({ topic: "all", id: null, session_key: null });
      await settle();
    },
    async hold(...requests: RequestDetail[]) {
      setOpen(requests);
      await settle();
    },
  };
}
