// Actions that the generated types do not list yet.

import type { ActionInfo, Actions as Generated, Policy, RequestDetail, Response, Surface } from "./generated";

export type Request = Omit<RequestDetail, "history">;

export type Actions = Omit<Generated, "request.answer"> & {
  "request.answer": { input: { id: string; response: Response }; output: Request };
  "approval.renew": { input: { id: string }; output: { id: string } };
  "session.stop": { input: { session_id: string }; output: { note: string } };
  "session.message.send": { input: { session_id: string; text: string }; output: { note: string } };
  "action.list": { input: Record<string, never>; output: ActionInfo[] };
  "policy.set": { input: { action: string; surface: Surface; policy: Policy }; output: null };
  "policy.update": { input: { changes: { action: string; surface: Surface; policy: Policy | null }[] }; output: null };
  "policy.export": { input: Record<string, never>; output: { text: string } };
  "policy.import": { input: { text: string }; output: null };
};
