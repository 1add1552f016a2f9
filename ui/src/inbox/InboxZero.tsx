import { CircleCheck } from "lucide-react";
import { CONNECTIONS } from "../agents/AgentConnection";
import { isPresent } from "../agents/AgentList";
import { AgentName } from "../agents/AgentName";
import type { AgentInfo, Session } from "../api/generated";
import { FROM_DISK, useRead } from "../api/reads";
import { navigate } from "../app/navigation";
import { Section } from "../components/Facts";
import { Unread } from "../components/States";
import { FirstRun } from "../first-run/FirstRun";
import { WaitingChart } from "../history/WaitingChart";
import { Keys } from "../keys/Keys";
import { AgentText } from "../text/AgentText";
import { counted } from "../text/words";
import { Pauses } from "./Pauses";

export function InboxZero() {
  const settings = useRead("settings.get", {});
  return (
    <section className="detail-pane" aria-label="Inbox">
      <header className="pane-header outer">
        <h1>Inbox</h1>
      </header>
      <Pauses />
      <div className="scroll">
        <div className="column stack">
          {!settings.isPending && (settings.data?.values["first_run.done"] === false ? <FirstRun /> : <AllClear />)}
        </div>
      </div>
      <p className="hints centred">
        <span>
          <Keys keys="mod+k" /> Commands
        </span>
        <span>
          <Keys keys="g s" /> Sessions
        </span>
        <span>
          <Keys keys="?" /> All shortcuts
        </span>
      </p>
    </section>
  );
}

function AgentLine({ agent, sessions }: { agent: AgentInfo; sessions: Session[] }) {
  const projects = [...new Set(sessions.flatMap(({ project }) => project ?? []))];
  const counts = (["working", "waiting", "idle"] as const).flatMap((status) => {
    const count = sessions.filter((session) => session.status === status).length;
    return count > 0 ? `${count} ${status}` : [];
  });
  const quiet = agent.connection === "connected" ? "No sessions" : CONNECTIONS[agent.connection];
  return (
    <li className="agent-line">
      <AgentName className="strong" of={{ agent: agent.id, name: agent.name }} />
      <AgentText className="clip muted" text={projects.join(", ")} line />
      <span className="supporting">{agent.enabled ? counts.join(", ") || quiet : "Switched off"}</span>
    </li>
  );
}

function AllClear() {
  const agents = useRead("agent.list", {}, FROM_DISK);
  const sessions = (useRead("session.list", {}).data ?? []).filter(
    ({ status, sample }) => status !== "ended" && !sample,
  );
  const working = sessions.filter(({ status }) => status === "working").length;
  const unconnected = sessions.length === 0 && agents.data?.every(({ connection }) => connection !== "connected");
  return (
    <>
      <div className="headline">
        <CircleCheck className="emblem" />
        <h2>Nothing needs you</h2>
        <p>
          {working > 0 && `${counted(working, "agent")} ${working === 1 ? "is" : "are"} working. `}
          {unconnected ? "No agent is connected yet, so none can ask." : "The next request will show up here."}
        </p>
      </div>
      <Section
        title="Agents"
        aside={
          <button className="link" onClick={() => navigate("settings", { section: "agents" })}>
            {unconnected ? "Connect" : "Manage"}
          </button>
        }
      >
        {!agents.data && <Unread read={agents} what="the agents" />}
        <ul className="agent-lines">
          {agents.data?.filter(isPresent).map((agent) => (
            <AgentLine key={agent.id} agent={agent} sessions={sessions.filter((one) => one.agent === agent.id)} />
          ))}
        </ul>
      </Section>
      <WaitingChart
        height={84}
        aside={
          <button className="link" aria-label="Open History" onClick={() => navigate("history")}>
            History
          </button>
        }
      />
    </>
  );
}
