import { fromCore } from "../i18n/core";
import { translateResult } from "../i18n/results";
import { t } from "../i18n/t";
import type { Actions, ApiError, ErrorCode } from "./generated";
import { transport } from "./transport";

export type ActionName = keyof Actions;
export type Input<Name extends ActionName> = Actions[Name]["input"];
export type Output<Name extends ActionName> = Actions[Name]["output"];

/** A call that did not run: it erred, a policy switched it off, or it waits for approval. */
export class CallError extends Error {
  constructor(
    readonly code: ErrorCode | "queued" | "disabled",
    message: string,
    /** The approval request that a queued call became. */
    readonly approval?: string,
  ) {
    super(fromCore(message));
  }
}

function isApiError(error: unknown): error is ApiError {
  return typeof error === "object" && error !== null && "code" in error && "message" in error;
}

export function toCallError(error: unknown): CallError {
  if (error instanceof CallError) return error;
  if (isApiError(error)) return new CallError(error.code, error.message);
  return new CallError("unavailable", error instanceof Error ? error.message : String(error));
}

/** Resolves only if the action ran. */
export async function call<Name extends ActionName>(action: Name, args: Input<Name>): Promise<Output<Name>> {
  const outcome = await transport.invoke(action, args).catch((error: unknown) => {
    throw toCallError(error);
  });
  switch (outcome.status) {
    case "executed":
      return translateResult(action, outcome.result as Output<Name>);
    case "queued":
      throw new CallError(
        "queued",
        t("Not done yet: your policy asks before {action}. It waits in the inbox.", { action }),
        outcome.id,
      );
    case "disabled":
      throw new CallError("disabled", outcome.reason);
  }
}
