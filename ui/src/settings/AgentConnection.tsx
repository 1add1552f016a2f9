import { Check } from "lucide-react";
import { useState } from "react";
import type { AgentInfo, Connection } from "../api/generated";
import { toast } from "../app/toasts";
import { Button } from "../components/Button";
import { ErrorLine } from "../components/States";
import { PreviewDialog } from "../preview/PreviewDialog";
import { AgentText } from "../text/AgentText";
import { moment } from "../text/time";

export const CONNECTIONS: Record<Connection, string> = {
  connected: "Connected",
  stale: "Needs reconnecting",
  not_connected: "Not connected",
  unreadable: "Its settings cannot be read",
};

/** An agent's connection, and the buttons that change it after a preview. A brief one only connects. */
export function AgentConnection({ agent, brief }: { agent: AgentInfo; brief?: boolean }) {
  const { id, name, connection } = agent;
  const [dialog, setDialog] = useState<"connect" | "disconnect" | null>(null);
  const [mcp, setMcp] = useState(agent.mcp_registered);
  const connected = connection === "connected";
  const close = () => setDialog(null);
  function addMcp() {
    setMcp(true);
    setDialog("connect");
  }
  return (
    <div className="setting">
      <div>
        <p className="agent-status">
          <span className="strong">{name}</span>
          {connected && <Check />}
          <span className="supporting">{CONNECTIONS[connection]}</span>
          {agent.mcp_registered && <span className="tag">MCP server</span>}
          {!agent.installed && <span className="tag">Not found on this computer</span>}
        </p>
        <AgentText className="block code muted" text={agent.config_path} />
        {agent.last_heard_at && !brief && <p className="muted">Last heard from {moment(agent.last_heard_at)}</p>}
        {agent.problem && <ErrorLine text={agent.problem} />}
      </div>
      <div className="buttons">
        {!connected && (
          <Button
            label={`${connection === "stale" ? "Reconnect" : "Connect"} ${name}`}
            tone="primary"
            onClick={() => setDialog("connect")}
          />
        )}
        {connected && !brief && !agent.mcp_registered && <Button label="Add the MCP server" onClick={addMcp} />}
        {(connected || connection === "stale") && !brief && (
          <Button label="Disconnect" onClick={() => setDialog("disconnect")} />
        )}
      </div>
      {dialog === "connect" && (
        <PreviewDialog
          title={`Connect ${name}`}
          label="Connect"
          action="agent.connect"
          args={{ agent: id, mcp }}
          onDone={() => toast({ text: `${name} is connected. New sessions will ask here.` })}
          onClose={close}
        >
          <label className="check">
            <input type="checkbox" checked={mcp} onChange={(event) => setMcp(event.target.checked)} />
            Also register Sayso’s MCP server, so that the agent can ask you things and propose actions
          </label>
        </PreviewDialog>
      )}
      {dialog === "disconnect" && (
        <PreviewDialog
          title={`Disconnect ${name}`}
          label="Disconnect"
          action="agent.disconnect"
          args={{ agent: id }}
          onClose={close}
        />
      )}
    </div>
  );
}
