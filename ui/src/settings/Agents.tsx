import { FROM_DISK, useRead } from "../api/reads";
import { navigate } from "../app/navigation";
import { act } from "../app/toasts";
import { Button } from "../components/Button";
import { Unread } from "../components/States";
import { AgentConnection } from "./AgentConnection";

export function Agents() {
  const agents = useRead("agent.list", {}, FROM_DISK);
  if (!agents.data) return <Unread read={agents} what="the agents" />;
  async function sendSample() {
    if ((await act("request.sample", {})) !== undefined) navigate("inbox");
  }
  return (
    <>
      {agents.data.map((agent) => (
        <AgentConnection key={agent.id} agent={agent} />
      ))}
      <div className="setting">
        <div>
          <p className="strong">Seeing few requests?</p>
          <p className="muted">
            Sayso sees only what an agent asks, and in Auto mode Claude Code asks little. Sessions shows each session’s
            mode.
          </p>
        </div>
        <Button label="Send a sample request" onClick={() => void sendSample()} />
      </div>
    </>
  );
}
