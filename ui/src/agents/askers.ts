import type { Notice, RequestRow, Session } from "../api/generated";
import type { Asker } from "./AgentName";

export const askerOf = ({ agent, asker }: RequestRow): Asker => ({ agent, name: asker });

export const agentOf = ({ agent, agent_name }: Session): Asker => ({ agent, name: agent_name });

/** A session's key starts with its agent's id, after that of its machine if that is another. */
export const agentIn = (sessionKey: string | null) => sessionKey?.split(":")[0]?.split("/").at(-1) ?? null;

export const sourceOf = ({ kind, source, session_key }: Notice): Asker | null =>
  source === null ? null : { agent: kind === "shared" ? null : agentIn(session_key), name: source };
