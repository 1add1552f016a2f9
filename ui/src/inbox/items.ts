import type { InboxView, Notice, RequestRow, Session } from "../api/generated";
import { matches, subjectName } from "../text/words";

export type Item = { id: string; project: string | null } & (
  { type: "request"; request: RequestRow } | { type: "turn"; session: Session } | { type: "notice"; notice: Notice }
);

export interface Filter {
  query: string;
  project: string | null;
}

function wordsOf(item: Item): (string | null)[] {
  switch (item.type) {
    case "request": {
      const { summary, session_title, branch, asker, risk } = item.request;
      return [summary, session_title, branch, asker, risk, subjectName(item.request)];
    }
    case "turn":
      return [item.session.title, item.session.branch, item.session.agent_name, item.session.last_message];
    case "notice":
      return [item.notice.title, item.notice.body, item.notice.source];
  }
}

/** The inbox's groups, in the order in which they are shown. */
export function groupItems(inbox: InboxView, { query, project }: Filter) {
  const keep = (items: Item[]) =>
    items.filter(
      (item) =>
        (project === null || item.project === project) && (!query || matches(query, [item.project, ...wordsOf(item)])),
    );
  const requests = (approvals: boolean) =>
    inbox.requests
      .filter(({ kind }) => (kind === "approval") === approvals)
      .map((request): Item => ({ type: "request", id: request.id, project: request.project, request }));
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
