import type { Notice, RequestRow, Session } from "../api/generated";
import type { Asker } from "./AgentName";

export const askerOf = ({ agent, asker }: RequestRow): Asker => ({ agent, name: asker });

export const agentOf = ({ agent, agent_name }: Session): Asker => ({ agent, name: agent_name });

/** A session's key starts with its agent's id. */
export const agentIn = (sessionKey: string | null) => sessionKey?.split(":")[0] ?? null;

export const sourceOf = ({ source, session_key }: Notice): Asker | null =>
  source === null ? null : { agent: agentIn(session_key), name: source };
