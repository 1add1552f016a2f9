// The model's keywords, in the words that people read.

import type {
  Actor,
  CancelReason,
  Event,
  RequestRow,
  Session,
  SessionStatus,
  SubjectKind,
  Surface,
} from "../api/generated";

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Every word of the query is somewhere in the fields, in any letter case. */
export function matches(query: string, fields: (string | null | undefined)[]): boolean {
  const text = fields.join("\n").toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

/** A UUID is known by its start. Other ids, such as a timestamp with a counter, may differ only at their end. */
const shortId = (id: string) => /^[\da-f]{8}(?=-[\da-f]{4}-)/i.exec(id)?.[0] ?? id;

export const sessionTitle = (session: Session) => session.title ?? `Session ${shortId(session.session_id)}`;

export const SURFACES: Record<Surface, string> = {
  app: "App",
  cli: "CLI",
  session_agent: "Session agent",
  mcp: "External MCP",
  voice: "Voice",
  remote: "Remote",
};

const SUBJECTS: Record<SubjectKind, string> = {
  command: "Command",
  edit: "File edit",
  read: "File read",
  web: "Web",
  mcp: "MCP tool",
  tool: "Tool",
  questions: "Question",
  plan: "Plan",
  action: "Action",
};

export function subjectName(row: RequestRow): string {
  return row.question_count > 1 ? counted(row.question_count, "question") : (row.action ?? SUBJECTS[row.subject_kind]);
}

const CANCELED: Record<CancelReason, string> = {
  expired: "Expired",
  withdrawn: "Withdrawn",
  answered_elsewhere: "Answered in the terminal",
  handed_back: "Handed to the terminal",
};

const EVENTS: Record<Event, string> = {
  opened: "Asked",
  approved: "Approved",
  rejected: "Rejected",
  canceled: "Canceled",
  delivered: "Delivered",
  executed: "Executed",
  failed: "Failed",
  remarked: "Note",
  performed: "Performed",
  refused: "Refused",
};

export function eventName(event: Event, request: RequestRow | null): string {
  if (event === "canceled" && request?.cancel_reason) return CANCELED[request.cancel_reason];
  if (event === "approved" && request?.kind === "permission") return "Allowed";
  if (event === "rejected" && request?.kind === "permission") return "Denied";
  if (event === "approved" && request?.subject_kind === "questions") return "Answered";
  if (event === "rejected" && request?.subject_kind === "questions") return "Declined";
  return EVENTS[event];
}

const PLACES: Record<Surface, string> = {
  app: "in the app",
  cli: "on the command line",
  session_agent: "from its session",
  mcp: "over MCP",
  voice: "by voice",
  remote: "from another device",
};

/** Who did it, and where. */
export function actorName({ kind, surface, detail }: Actor): string {
  const place = surface ? `, ${PLACES[surface]}` : "";
  switch (kind) {
    case "person":
      return detail === "notification" ? "You, on a notification" : `You${place}`;
    case "agent":
      return `${detail ?? "The agent"}${place}`;
    case "rule":
      return detail ? `The rule ${detail}` : "A rule";
    case "grant":
      return "Your “Don’t ask again”";
    case "judge":
      return "The judge";
    case "system":
      return "Sayso";
  }
}

const CLAUDE_CODE_MODES: Record<string, { name: string; meaning: string } | undefined> = {
  default: { name: "Manual", meaning: "asks before edits and most commands" },
  auto: { name: "Auto", meaning: "decides most things itself, so little reaches Sayso" },
  acceptEdits: { name: "Accept edits", meaning: "edits files without asking" },
  plan: { name: "Plan", meaning: "reads and plans before it changes anything" },
  dontAsk: { name: "Don’t ask", meaning: "denies whatever would need a question" },
  bypassPermissions: { name: "Bypass permissions", meaning: "runs anything without asking" },
};

/** Other agents use some of the same words for other things, so their modes are shown as they spell them. */
export const describeMode = (agent: string | null | undefined, mode: string) =>
  (agent === "claude-code" ? CLAUDE_CODE_MODES[mode] : undefined) ?? { name: mode, meaning: "" };

export const STATUSES: Record<SessionStatus, string> = {
  waiting: "Waiting",
  working: "Working",
  idle: "Idle",
  ended: "Ended",
};
