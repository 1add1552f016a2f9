// A follow-up and what became of it. Both belong to the session, and outlive the box in which it was written.

import { call, toCallError } from "../api/client";
import type { Session } from "../api/generated";
import { createKeptStore } from "../app/store";
import { t } from "../i18n/t";

export interface Delivery {
  state: "sending" | "delivered" | "weak" | "queued" | "failed";
  text: string;
}

interface Reply {
  text: string;
  delivery?: Delivery;
  /** The end of the turn that it answered. */
  turn?: string | null;
}

export const replies = createKeptStore<Partial<Record<string, Reply>>>("replies", {});

export const setReply = (key: string, reply: Reply) => replies.set({ ...replies.get(), [key]: reply });

async function deliver({ key, agent_name }: Session, text: string): Promise<Delivery> {
  try {
    const { note, weak } = await call("session.message.send", { session_id: key, text });
    return weak
      ? {
          state: "weak",
          text: t("Delivered by a weak route: {agent} will not take it as your own words. {note}", {
            agent: agent_name,
            note,
          }),
        }
      : { state: "delivered", text: t("Delivered to {agent}. {note}", { agent: agent_name, note }) };
  } catch (caught) {
    const { code, message } = toCallError(caught);
    return code === "queued"
      ? { state: "queued", text: message }
      : { state: "failed", text: t("Not delivered to {agent}. {message}", { agent: agent_name, message }) };
  }
}

/** Sends what is written for the session. The text is kept if that fails. */
export async function sendReply(session: Session): Promise<Delivery | null> {
  const { text = "", delivery: earlier } = replies.get()[session.key] ?? {};
  if (earlier?.state === "sending" || text.trim() === "") return null;
  setReply(session.key, { text, delivery: { state: "sending", text: t("Sending…") } });
  const delivery = await deliver(session, text);
  setReply(session.key, { text: delivery.state === "failed" ? text : "", delivery, turn: session.turn_ended_at });
  return delivery;
}
