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
import { plural, t } from "../i18n/t";

const COUNTS = {
  agent: (count: number) => plural(count, "{count} agent", "{count} agents"),
  byte: (count: number) => plural(count, "{count} byte", "{count} bytes"),
  cell: (count: number) => plural(count, "{count} cell", "{count} cells"),
  character: (count: number) => plural(count, "{count} character", "{count} characters"),
  file: (count: number) => plural(count, "{count} file", "{count} files"),
  item: (count: number) => plural(count, "{count} item", "{count} items"),
  line: (count: number) => plural(count, "{count} line", "{count} lines"),
  question: (count: number) => plural(count, "{count} question", "{count} questions"),
  reason: (count: number) => plural(count, "{count} reason", "{count} reasons"),
  request: (count: number) => plural(count, "{count} request", "{count} requests"),
  time: (count: number) => plural(count, "{count} time", "{count} times"),
  version: (count: number) => plural(count, "{count} version", "{count} versions"),
};

export const counted = (count: number, noun: keyof typeof COUNTS) => COUNTS[noun](count);

/** A UUID is known by its start. Other ids, such as a timestamp with a counter, may differ only at their end. */
const shortId = (id: string) => /^[\da-f]{8}(?=-[\da-f]{4}-)/i.exec(id)?.[0] ?? id;

export const sessionTitle = (session: Session) =>
  session.title ?? t("Session {id}", { id: shortId(session.session_id) });

export const SURFACES: Record<Surface, string> = {
  app: t("App"),
  cli: "CLI",
  session_agent: t("Session agent"),
  mcp: t("External MCP"),
  voice: t("Voice"),
  remote: t("Remote"),
};

const SUBJECTS: Record<SubjectKind, string> = {
  command: t("Command"),
  edit: t("File edit"),
  read: t("File read"),
  web: t("Web"),
  mcp: t("MCP tool"),
  tool: t("Tool"),
  questions: t("Question"),
  plan: t("Plan"),
  action: t("Action"),
};

export function subjectName(row: RequestRow): string {
  return row.question_count > 1 ? counted(row.question_count, "question") : (row.action ?? SUBJECTS[row.subject_kind]);
}

const CANCELED: Record<CancelReason, string> = {
  expired: t("Expired"),
  withdrawn: t("Withdrawn"),
  answered_elsewhere: t("Answered in the terminal"),
  handed_back: t("Handed to the terminal"),
};

const EVENTS: Record<Event, string> = {
  opened: t("Asked"),
  approved: t("Approved"),
  rejected: t("Rejected"),
  canceled: t("Canceled"),
  delivered: t("Delivered"),
  executed: t("Executed"),
  failed: t("Failed"),
  remarked: t("Note"),
  performed: t("Performed"),
  refused: t("Refused"),
};

export function eventName(event: Event, request: RequestRow | null): string {
  if (event === "canceled" && request?.cancel_reason) return CANCELED[request.cancel_reason];
  if (event === "approved" && request?.kind === "permission") return t("Allowed");
  if (event === "rejected" && request?.kind === "permission") return t("Denied");
  if (event === "approved" && request?.subject_kind === "questions") return t("Answered");
  if (event === "rejected" && request?.subject_kind === "questions") return t("Declined");
  return EVENTS[event];
}

const PLACES: Record<Surface, string> = {
  app: t("in the app"),
  cli: t("on the command line"),
  session_agent: t("from its session"),
  mcp: t("over MCP"),
  voice: t("by voice"),
  remote: t("from another device"),
};

/** Who did it, and where. */
export function actorName({ kind, surface, detail, peer }: Actor): string {
  const placed = (who: string) => (surface ? t("{who}, {place}", { who, place: PLACES[surface] }) : who);
  switch (kind) {
    case "person":
      if (peer?.is_friend) return `${detail ?? ""} (${peer.id.slice(0, 8)})`;
      if (surface === "remote" && detail) return t("You, on {device}", { device: detail });
      return detail === "notification" ? t("You, on a notification") : placed(t("You"));
    case "agent":
      return placed(detail ?? t("The agent"));
    case "rule":
      return detail ? t("The rule {detail}", { detail }) : t("A rule");
    case "grant":
      return t("Your “Don’t ask again”");
    case "judge":
      return t("The judge");
    case "system":
      return "Sayso";
  }
}

const CLAUDE_CODE_MODES: Record<string, { name: string; meaning: string } | undefined> = {
  default: { name: t("Manual"), meaning: t("asks before edits and most commands") },
  auto: { name: t("Auto"), meaning: t("decides most things itself, so little reaches Sayso") },
  acceptEdits: { name: t("Accept edits"), meaning: t("edits files without asking") },
  plan: { name: t("Plan"), meaning: t("reads and plans before it changes anything") },
  dontAsk: { name: t("Don’t ask"), meaning: t("denies whatever would need a question") },
  bypassPermissions: { name: t("Bypass permissions"), meaning: t("runs anything without asking") },
};

/** Other agents use some of the same words for other things, so their modes are shown as they spell them. */
export const describeMode = (agent: string | null | undefined, mode: string) =>
  (agent === "claude-code" ? CLAUDE_CODE_MODES[mode] : undefined) ?? { name: mode, meaning: "" };

export const STATUSES: Record<SessionStatus, string> = {
  waiting: t("Waiting"),
  working: t("Working"),
  idle: t("Idle"),
  ended: t("Ended"),
};
