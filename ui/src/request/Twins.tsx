import type { RequestRow } from "../api/generated";
import { Section } from "../components/Facts";
import { AgentText } from "../text/AgentText";
import { counted } from "../text/words";

/** "3 agents", or "3 times" where one session asks more than once. */
export function twinCount(rows: RequestRow[]): string {
  const agents = new Set(rows.map(({ session_key, subagent }) => JSON.stringify([session_key, subagent]))).size;
  return counted(rows.length, agents === rows.length ? "agent" : "time");
}

export function Twins({ rows, onSeparate }: { rows: RequestRow[]; onSeparate?: () => void }) {
  return (
    <Section
      title={`Your answer goes to all ${rows.length}`}
      aside={
        <button className="link" onClick={onSeparate}>
          Answer separately
        </button>
      }
    >
      <ul className="facts">
        {rows.map(({ id, asker, session_title, subagent }) => (
          <li key={id} className="dotted clip">
            <AgentText className="strong" text={asker} line />
            {subagent && <AgentText text={`Subagent ${subagent}`} line />}
            {session_title && <AgentText text={session_title} line />}
          </li>
        ))}
      </ul>
    </Section>
  );
}
