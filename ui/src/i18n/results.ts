// Which fields of the core's answers are its own words. Only these are translated: the rest may be an agent's.

import type { ActionName, Output } from "../api/client";
import type { AgentInfo, HistoryEntry, Notice, Preview, RequestDetail, RequestRow } from "../api/generated";
import { fromCore, summaryFromCore } from "./core";
import { language } from "./language";

function translate<Key extends string>(
  found: Record<Key, string | null> | Record<Key, string | null>[],
  ...keys: Key[]
) {
  for (const one of Array.isArray(found) ? found : [found]) {
    for (const key of keys) one[key] &&= fromCore(one[key]);
  }
}

function row(request: RequestRow) {
  request.summary = summaryFromCore(request.subject_kind, request.summary);
  if (request.surface === "cli" && request.agent === null) translate(request, "asker");
}

function preview(shown: Preview) {
  shown.steps = shown.steps.map(fromCore);
  translate(shown.files, "note");
}

/** A note is whatever its actor said, except that the core describes the grant in an Allow. */
function entry(one: HistoryEntry, request: RequestRow | null) {
  const said = one.actor.kind === "person" || one.actor.kind === "agent";
  const byCore =
    one.event === "failed" || one.event === "refused" || (one.event === "approved" && request?.kind === "permission");
  if (byCore || (!said && one.actor.kind !== "judge")) translate(one, "note");
}

function detail(request: RequestDetail) {
  row(request);
  translate(request, "no_grant_because");
  translate(request.choices, "label", "consequence");
  translate(request.grant_offers, "label", "description");
  translate(request.reasons, "text");
  translate(
    request.reasons.filter(({ rule, risk }) => rule !== "judge" || risk !== "high"),
    "detail",
  );
  if (request.subject.type === "action") translate(request.subject, "title", "why_it_asks");
  if (request.brief && request.subject.type === "questions")
    for (const { options } of request.subject.questions) translate(options, "description");
  if (request.preview) preview(request.preview);
  for (const one of request.history) entry(one, request);
}

function notice(one: Notice) {
  if (one.kind === "message") return;
  // A crash has its agent's reason, unless the core found it out by itself.
  const quotes = one.kind === "approved" || (one.kind === "crashed" && !one.title.endsWith(" unexpectedly"));
  translate(one, "title");
  if (!quotes) translate(one, "body");
}

function agent(info: AgentInfo) {
  translate(info, "problem", "next_step");
  translate(info.abilities, "note");
}

const TRANSLATORS: { [Name in ActionName]?: (result: Output<Name>) => void } = {
  "inbox.get": ({ requests, notices }) => {
    requests.forEach(row);
    notices.forEach(notice);
  },
  "request.get": detail,
  "request.answer": row,
  "history.list": (items) => {
    for (const item of items) {
      item.summary = summaryFromCore(item.request?.subject_kind ?? "action", item.summary);
      entry(item, item.request);
    }
  },
  "session.transcript": ({ entries }) => {
    for (const one of entries)
      if (one.type === "tool_call") one.summary = summaryFromCore(one.subject_kind, one.summary);
  },
  "session.logs": (logs) => translate(logs, "source"),
  "session.stop": (steered) => translate(steered, "note"),
  "session.message.send": (steered) => translate(steered, "note"),
  "session.jump": (jump) => translate(jump, "reason", "place"),
  "session.resume": (resumed) => translate(resumed, "reason", "place"),
  "grant.list": (grants) => translate(grants, "description"),
  "grant.forecast": ({ examples, denied }) => [...examples, ...denied].forEach(row),
  "agent.list": (agents) => agents.forEach(agent),
  "agent.check": (checks) => translate(checks, "name", "detail"),
  "action.preview": preview,
  "action.list": (actions) => {
    translate(actions, "title", "description", "area");
    translate(
      actions.flatMap(({ cells }) => cells),
      "restriction",
    );
  },
  "settings.get": (view) => translate(view, "managed_problem"),
  "desktop.status": (status) =>
    translate(status, "shortcut_problem", "talk_shortcut_problem", "notification_problem", "update_problem"),
  "history.away": ({ decided, expired, waiting }) => [...decided, ...expired, ...waiting].forEach(row),
  "phone.status": (status) => translate(status, "problem", "ntfy_problem"),
  "device.list": (devices) => translate(devices, "push_problem"),
  "device.pair": (invitation) => translate(invitation, "push_problem"),
  "push.status": (status) => translate(status, "problem"),
  "push.test": (trials) => translate(trials, "problem"),
  "push.answer": row,
  "link.status": (status) => translate(status, "route", "problem"),
  "machine.list": (machines) => translate(machines, "problem"),
  "friend.list": (friends) => translate(friends, "problem"),
  "room.get": (room) => {
    translate(room, "problem");
    room.differences = room.differences.map(fromCore);
  },
  "voice.status": (status) => {
    translate(status, "problem");
    translate(status.model, "problem");
  },
  "cli.link": (linked) => translate(linked, "note"),
  "judge.status": (status) => translate(status, "problem"),
  "asset.list": (found) => {
    found.problems = found.problems.map(fromCore);
  },
};

/** Changes the result in place, before anything else has seen it. */
export function translateResult<Name extends ActionName>(action: Name, result: Output<Name>): Output<Name> {
  if (language !== "en") TRANSLATORS[action]?.(result);
  return result;
}
