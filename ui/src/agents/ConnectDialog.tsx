import { useState } from "react";
import type { AgentInfo } from "../api/generated";
import { toast } from "../app/toasts";
import { PreviewDialog } from "../preview/PreviewDialog";

interface Props {
  agent: AgentInfo;
  withMcp?: boolean;
  onDone?: () => void;
  onClose: () => void;
}

/** Connects an agent, or repairs its connection, after a preview. */
export function ConnectDialog({ agent, withMcp, onDone, onClose }: Props) {
  const [mcp, setMcp] = useState(withMcp ?? agent.mcp_registered);
  const repairs = agent.connection === "stale";
  return (
    <PreviewDialog
      title={repairs ? `Repair the connection to ${agent.name}` : `Connect ${agent.name}`}
      label={repairs ? "Repair" : "Connect"}
      action="agent.connect"
      args={{ agent: agent.id, mcp: agent.offers_mcp && mcp }}
      onDone={() => {
        toast({ text: `${agent.name} is connected.` });
        onDone?.();
      }}
      onClose={onClose}
    >
      {agent.offers_mcp && (
        <label className="check">
          <input type="checkbox" checked={mcp} onChange={(event) => setMcp(event.target.checked)} />
          Also register Sayso’s MCP server, so that the agent can ask you things and propose actions
        </label>
      )}
    </PreviewDialog>
  );
}
