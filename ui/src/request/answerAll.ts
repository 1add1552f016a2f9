import { call, toCallError } from "../api/client";
import type { Request, RequestRow, Response } from "../api/generated";
import { toast } from "../app/toasts";
import { sentences, t } from "../i18n/t";
import { counted } from "../text/words";
import { forgetDraft } from "./drafts";

/** Of several requests that would make the same grant, only the first asks for it. */
function responseFor(row: RequestRow, rows: RequestRow[], response: Response): Response {
  if (response.type !== "approve" || !response.remember) return response;
  const sameGrant = ({ session_key }: RequestRow) =>
    response.remember?.scope === "project" || session_key === row.session_key;
  return rows.find(sameGrant) === row ? response : { ...response, remember: undefined };
}

/** Answers each request by its id, and returns those that took the answer. The person is told of the others. */
export async function answerAll(rows: RequestRow[], response: Response, in_batch?: true): Promise<Request[]> {
  const decided: Request[] = [];
  const problems: string[] = [];
  // The first goes last: its card is the one on screen, and its grant would settle the others ahead of their answers.
  for (const row of [...rows].reverse()) {
    try {
      decided.unshift(
        await call("request.answer", { id: row.id, response: responseFor(row, rows, response), in_batch }),
      );
      forgetDraft(row.id);
    } catch (error) {
      problems.push(toCallError(error).message);
    }
  }
  if (problems.length > 0) {
    const share =
      rows.length > 1 &&
      t("{failed} of {requests} did not take your answer.", {
        failed: problems.length,
        requests: counted(rows.length, "request"),
      });
    // A toast, because the card may be gone by now.
    toast({ text: sentences(share, ...new Set(problems)), problem: true });
  }
  return decided;
}
