import { AgentName } from "../agents/AgentName";
import type { RequestRow } from "../api/generated";
import { Section } from "../components/Facts";
import { t } from "../i18n/t";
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
      title={
        together
          ? t("Your answer goes to all {count}", { count: rows.length })
          : t("Asked {count} times", { count: rows.length })
      }
      aside={
        <button className="link" onClick={onSeparate}>
          {t("Answer separately")}
        </button>
      }
    >
      <ul className="facts">
        {rows.map(({ id, agent, asker, session_title, subagent }) => (
          <li key={id} className="dotted clip">
            <AgentName className="strong" of={{ agent, name: asker }} />
            {subagent && <AgentText text={t("Subagent {subagent}", { subagent })} line />}
            {session_title && <AgentText text={session_title} line />}
          </li>
        ))}
      </ul>
    </Section>
  );
}
