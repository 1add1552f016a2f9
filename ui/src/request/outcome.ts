import type { ApiError, JsonValue, Request, Response } from "../api/generated";
import { navigate } from "../app/navigation";
import { act, toast } from "../app/toasts";
import { eventName } from "../text/words";

function field(value: JsonValue | undefined, name: string): JsonValue | undefined {
  return value && typeof value === "object" && !Array.isArray(value) ? value[name] : undefined;
}

export function errorOf({ state, result }: Request): ApiError | null {
  const error = field(result, "error");
  return state === "failed" && typeof field(error, "message") === "string" ? (error as ApiError) : null;
}

/** The target changed after the preview, so the same call can be proposed afresh. */
export const canRenew = (request: Request) => request.kind === "approval" && errorOf(request)?.code === "changed";

export async function renew({ id }: Request) {
  const fresh = await act("approval.renew", { id });
  if (fresh) navigate("inbox", { request: fresh.id });
}

/** Says what became of an answer, since its card leaves the inbox. */
export function announce(request: Request, response: Response, twins: number) {
  const { id, kind, state, summary } = request;
  const view = { label: "View", run: () => navigate("history", { request: id }) };
  if (state === "failed") {
    const action = canRenew(request) ? { label: "Propose again", run: () => void renew(request) } : view;
    toast({ text: `Failed: ${summary}. ${errorOf(request)?.message ?? ""}`, problem: true, action });
  } else if (state === "canceled" && response.type !== "hand_back") {
    toast({ text: `Your answer was not used. ${eventName(state, request)}: ${summary}`, problem: true, action: view });
  } else if (kind === "approval" && state === "executed") {
    toast({ text: `Done: ${summary}`, action: view });
  } else if (state !== "open") {
    toast({
      text: `${eventName(state === "executed" ? "approved" : state, request)}${twins > 0 ? ` ${twins + 1} times` : ""}: ${summary}`,
    });
  }
}
