import { AgentName } from "../agents/AgentName";
import type { RequestRow } from "../api/generated";
import { Section } from "../components/Facts";
import { AgentText } from "../text/AgentText";
import { counted } from "../text/words";

/** "3 agents", or "3 times" where one session asks more than once. */
export function twinCount(rows: RequestRow[]): string {
  const agents = new Set(rows.map(({ session_key, subagent }) => JSON.stringify([session_key, subagent]))).size;
  return counted(rows.length, agents === rows.length ? "agent" : "time");
}

interface Props {
  rows: RequestRow[];
  /** One answer can go to all of them. */
  together: boolean;
  onSeparate?: () => void;
}

export function Twins({ rows, together, onSeparate }: Props) {
  return (
    <Section
      title={together ? `Your answer goes to all ${rows.length}` : `Asked ${rows.length} times`}
      aside={
        <button className="link" onClick={onSeparate}>
          Answer separately
        </button>
      }
    >
      <ul className="facts">
        {rows.map(({ id, agent, asker, session_title, subagent }) => (
          <li key={id} className="dotted clip">
            <AgentName className="strong" of={{ agent, name: asker }} />
            {subagent && <AgentText text={`Subagent ${subagent}`} line />}
            {session_title && <AgentText text={session_title} line />}
          </li>
        ))}
      </ul>
    </Section>
  );
}
