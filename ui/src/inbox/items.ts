import type { InboxView, Notice, RequestRow, Session } from "../api/generated";
import { matches } from "../text/search";
import { subjectName } from "../text/words";

export type Item = { id: string; project: string | null } & (
  | { type: "request"; request: RequestRow; members: RequestRow[] }
  | { type: "turn"; session: Session }
  | { type: "notice"; notice: Notice }
);

export interface Filter {
  query: string;
  project: string | null;
}

function wordsOf(item: Item): (string | null)[] {
  switch (item.type) {
    case "request":
      return item.members.flatMap((row) => [
        row.summary,
        row.session_title,
        row.branch,
        row.asker,
        row.machine?.name ?? null,
        row.risk,
        subjectName(row),
      ]);
    case "turn":
      return [item.session.title, item.session.branch, item.session.agent_name, item.session.last_message];
    case "notice":
      return [item.notice.title, item.notice.body, item.notice.output, item.notice.source];
  }
}

/** Equal for permission requests that one decision can answer. */
export function twinKey({ id, kind, signature, cwd, risk, sample }: RequestRow): string {
  return kind === "permission" && signature && !sample ? JSON.stringify([signature, cwd, risk]) : id;
}

/** Twins become one item, in the place and under the id of the oldest. */
function joinTwins(requests: RequestRow[], separated: string[]): Item[] {
  const items = new Map<string, Item & { type: "request" }>();
  for (const request of requests) {
    const twins = twinKey(request);
    const key = separated.includes(twins) ? request.id : twins;
    const item = items.get(key) ?? { type: "request", id: request.id, project: request.project, request, members: [] };
    item.members.push(request);
    items.set(key, item);
  }
  return [...items.values()];
}

export const isRequestId = (id: string) => !/^(turn|notice) /.test(id);

export const twinsOf = (item: Item | undefined) =>
  item?.type === "request" && item.members.length > 1 ? item.members : undefined;

/** The inbox's groups, in the order in which they are shown. */
export function groupItems(inbox: InboxView, { query, project }: Filter, separated: string[]) {
  const keep = (items: Item[]) =>
    items.filter(
      (item) =>
        (project === null || item.project === project) && (!query || matches(query, [item.project, ...wordsOf(item)])),
    );
  const requests = (approvals: boolean) =>
    joinTwins(
      inbox.requests.filter(({ kind }) => (kind === "approval") === approvals),
      separated,
    );
  return {
    blocking: keep(requests(false)),
    approvals: keep(requests(true)),
    turns: keep(
      inbox.your_turn.map((session) => ({
        type: "turn",
        id: `turn ${session.key}`,
        project: session.project,
        session,
      })),
    ),
    notices: keep(
      inbox.notices.map((notice) => ({ type: "notice", id: `notice ${notice.id}`, project: notice.project, notice })),
    ),
  };
}

export function projectsOf({ requests, your_turn, notices }: InboxView): string[] {
  return [...new Set([...requests, ...your_turn, ...notices].flatMap(({ project }) => project ?? []))].sort();
}
