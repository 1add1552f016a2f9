import { useState } from "react";
import type { AgentInfo } from "../api/generated";
import { FROM_DISK, useRead } from "../api/reads";
import { Unread } from "../components/States";
import { t } from "../i18n/t";
import { AgentConnection } from "./AgentConnection";
import { ConnectDialog } from "./ConnectDialog";

/** An agent that was not found may still be there, on a PATH that only the person's shell has. */
export const isPresent = ({ installed, connection, enabled, last_heard_at }: AgentInfo) =>
  installed || connection !== "not_connected" || !enabled || last_heard_at !== null;

/** The agents on this computer, and one quiet line for the others. */
export function AgentList({ brief }: { brief?: boolean }) {
  const agents = useRead("agent.list", {}, FROM_DISK);
  const [connecting, setConnecting] = useState<AgentInfo | null>(null);
  if (!agents.data) return <Unread read={agents} what={t("the agents")} />;
  const absent = agents.data.filter((agent) => !isPresent(agent));
  return (
    <>
      {agents.data.filter(isPresent).map((agent) => (
        <AgentConnection key={agent.id} agent={agent} brief={brief} />
      ))}
      {absent.length > 0 && (
        <div className="absent-agents">
          <span className="muted">{t("Not found on this computer. You can still connect:")}</span>
          {absent.map((agent) => (
            <button
              key={agent.id}
              className="link"
              aria-label={t("Connect {name}", { name: agent.name })}
              onClick={() => setConnecting(agent)}
            >
              {agent.name}
            </button>
          ))}
        </div>
      )}
      {connecting && <ConnectDialog agent={connecting} onClose={() => setConnecting(null)} />}
    </>
  );
}
