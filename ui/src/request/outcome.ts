import type { ApiError, JsonValue, Request, Response } from "../api/generated";
import { navigate } from "../app/navigation";
import { act, toast } from "../app/toasts";
import { fromCore } from "../i18n/core";
import { sentences, t } from "../i18n/t";
import { eventName } from "../text/words";

function field(value: JsonValue | undefined, name: string): JsonValue | undefined {
  return value && typeof value === "object" && !Array.isArray(value) ? value[name] : undefined;
}

export function errorOf({ state, result }: Request): ApiError | null {
  const error = field(result, "error");
  const message = field(error, "message");
  return state === "failed" && typeof message === "string"
    ? { ...(error as ApiError), message: fromCore(message) }
    : null;
}

/** The target changed after the preview, so the same call can be proposed afresh. */
export const canRenew = (request: Request) => request.kind === "approval" && errorOf(request)?.code === "changed";

export async function renew({ id }: Request) {
  const fresh = await act("approval.renew", { id });
  if (fresh) navigate("inbox", { request: fresh.id });
}

const LONGEST_SUMMARY = 70;

function shortened(summary: string): string {
  const characters = Array.from(summary);
  return characters.length > LONGEST_SUMMARY ? `${characters.slice(0, LONGEST_SUMMARY).join("")}…` : summary;
}

/** Says what became of an answer, since its card leaves the inbox. */
export function announce(request: Request, response: Response, twins: number) {
  const { id, kind, state } = request;
  const summary = shortened(request.summary);
  const view = { label: t("View"), run: () => navigate("history", { request: id }) };
  if (state === "failed") {
    const action = canRenew(request) ? { label: t("Propose again"), run: () => void renew(request) } : view;
    toast({ text: sentences(t("Failed: {summary}.", { summary }), errorOf(request)?.message), problem: true, action });
  } else if (state === "canceled" && response.type !== "hand_back") {
    toast({
      text: t("Your answer was not used. {outcome}: {summary}", { outcome: eventName(state, request), summary }),
      problem: true,
      action: view,
    });
  } else if (kind === "approval" && state === "executed") {
    toast({ text: t("Done: {summary}", { summary }), action: view });
  } else if (state !== "open") {
    const outcome =
      response.type === "request_changes"
        ? t("Changes requested")
        : eventName(state === "executed" ? "approved" : state, request);
    toast({
      text:
        twins > 0
          ? t("{outcome} {count} times: {summary}", { outcome, summary, count: twins + 1 })
          : t("{outcome}: {summary}", { outcome, summary }),
    });
  }
}
