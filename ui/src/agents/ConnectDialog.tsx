import { useState } from "react";
import type { AgentInfo } from "../api/generated";
import { toast } from "../app/toasts";
import { t } from "../i18n/t";
import { PreviewDialog } from "../preview/PreviewDialog";

interface Props {
  agent: AgentInfo;
  withMcp?: boolean;
  /** Also where nothing is left of the connection. */
  repairs?: boolean;
  onDone?: () => void;
  onClose: () => void;
}

/** Connects an agent, or repairs its connection, after a preview. */
export function ConnectDialog({ agent, withMcp, repairs = agent.connection === "stale", onDone, onClose }: Props) {
  const [mcp, setMcp] = useState(withMcp ?? agent.mcp_registered);

  return (
    <PreviewDialog
      title={
        repairs ? t("Repair the connection to {name}", { name: agent.name }) : t("Connect {name}", { name: agent.name })
      }
      label={repairs ? t("Repair") : t("Connect")}
      action="agent.connect"
      args={{ agent: agent.id, mcp: agent.offers_mcp && mcp }}
      onDone={() => {
        toast({ text: t("{name} is connected.", { name: agent.name }) });
        onDone?.();
      }}
      onClose={onClose}
    >
      {agent.offers_mcp && (
        <label className="check">
          <input type="checkbox" checked={mcp} onChange={(event) => setMcp(event.target.checked)} />
          {t("Also register Sayso’s MCP server, so that the agent can ask you things and propose actions")}
        </label>
      )}
    </PreviewDialog>
  );
}
