// Reads are cached until the core says that they changed. Nothing polls.

import { type Query, QueryClient, useQuery } from "@tanstack/react-query";
import { type ActionName, call, type Input } from "./client";
import type { Change, Topic } from "./generated";

/** What makes a read stale, by the first word of its action. */
const TOPICS: Record<string, Topic[] | undefined> = {
  inbox: ["requests", "sessions", "notices"],
  request: ["requests"],
  session: ["sessions", "requests"],
  history: ["history", "requests"],
  grant: ["grants"],
  agent: ["agents", "settings"],
  settings: ["settings", "policies"],
  judge: ["settings", "policies"],
  desktop: ["settings"],
  phone: ["devices", "settings"],
  device: ["devices"],
  push: ["devices"],
  link: ["links"],
  machine: ["links"],
  friend: ["links"],
  share: ["links"],
  room: ["rooms", "settings"],
  voice: ["voice", "settings"],
  action: ["policies"],
  policy: ["policies"],
  prompt: ["prompts"],
  skill: ["prompts"],
  asset: ["prompts"],
};

/** The pause before a read that went stale on its way is made again. */
const BURST_PAUSE_MS = 50;

export const queryClient = new QueryClient({
  defaultOptions: {
    // The core is local, so being offline must not pause anything.
    queries: { networkMode: "always", retry: false, staleTime: Infinity, gcTime: 30_000 },
  },
});

/** For reads of files, which change without the core's knowing. */
export const FROM_DISK = { staleTime: 0, gcTime: 0 };

export function useRead<Name extends ActionName>(
  action: Name,
  args: Input<Name>,
  options?: { enabled?: boolean; staleTime?: number; gcTime?: number; refetchOnWindowFocus?: boolean },
) {
  return useQuery({ queryKey: [action, args], queryFn: () => call(action, args), ...options });
}

function concerns(change: Change, query: Query): boolean {
  const [action, args] = query.queryKey as [string, { id?: string; session_id?: string }];
  // A preview is what the person agrees to, so it never changes under their eyes.
  if (action === "action.preview") return false;
  // A check runs programs, so only the person starts one.
  if (action === "agent.check") return false;
  // Each reading makes a new code, and ends the one on screen.
  if (action === "device.pair" || action === "link.invite") return false;
  // It asks the network, so only the person starts it.
  if (action === "friend.nearby") return false;
  if (change.topic === "all") return true;
  if (action === "grant.forecast") return change.topic === "requests";
  if (!TOPICS[action.split(".")[0] ?? ""]?.includes(change.topic)) return false;
  if (action === "request.get" && change.id) return change.id === args.id;
  if (args.session_id && change.session_key) return change.session_key === args.session_id;
  return true;
}

const overtaken = new WeakSet<Query>();

/** Reads at once. While a read is on its way, any number of changes cost one more. */
function refresh(query: Query) {
  // What nobody shows is forgotten, so that no screen opens on old data.
  if (query.getObserversCount() === 0) queryClient.getQueryCache().remove(query);
  else if (query.state.fetchStatus === "fetching") overtaken.add(query);
  else if (!overtaken.has(query)) void queryClient.invalidateQueries({ queryKey: query.queryKey, exact: true });
}

queryClient.getQueryCache().subscribe((event) => {
  const query = event.query as Query;
  if (event.type !== "updated" || query.state.fetchStatus !== "idle" || !overtaken.has(query)) return;
  setTimeout(() => {
    if (overtaken.delete(query)) refresh(query);
  }, BURST_PAUSE_MS);
});

export function applyChange(change: Change) {
  for (const query of queryClient.getQueryCache().getAll()) {
    if (concerns(change, query)) refresh(query);
  }
}
