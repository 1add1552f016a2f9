import { CircleCheck } from "lucide-react";
import { CONNECTIONS } from "../agents/AgentConnection";
import { isPresent } from "../agents/AgentList";
import { AgentName } from "../agents/AgentName";
import type { AgentInfo, Session } from "../api/generated";
import { onPhone } from "../api/place";
import { FROM_DISK, useRead } from "../api/reads";
import { navigate } from "../app/navigation";
import { Section } from "../components/Facts";
import { Unread } from "../components/States";
import { WholePane } from "../components/WholePane";
import { FirstRun, FirstRunEnd } from "../first-run/FirstRun";
import { WaitingChart } from "../history/WaitingChart";
import { plural, sentences, t } from "../i18n/t";
import { Keys } from "../keys/Keys";
import { AgentText } from "../text/AgentText";
import { Pauses } from "./Pauses";

export function InboxZero() {
  const settings = useRead("settings.get", {});
  const firstRun = settings.data?.values["first_run.done"] === false && !onPhone;
  return (
    <WholePane title={t("Inbox")}>
      <Pauses />
      <div className="scroll">
        <div className="column stack">{!settings.isPending && (firstRun ? <FirstRun /> : <AllClear />)}</div>
      </div>
      {firstRun ? (
        <FirstRunEnd />
      ) : (
        <p className="hints centred">
          <span>
            <Keys keys="mod+k" /> {t("Commands")}
          </span>
          <span>
            <Keys keys="g s" /> {t("Sessions")}
          </span>
          <span>
            <Keys keys="?" /> {t("All shortcuts")}
          </span>
        </p>
      )}
    </WholePane>
  );
}

const SESSION_COUNTS = {
  working: (count: number) => t("{count} working", { count }),
  waiting: (count: number) => t("{count} waiting", { count }),
  idle: (count: number) => t("{count} idle", { count }),
};

function AgentLine({ agent, sessions }: { agent: AgentInfo; sessions: Session[] }) {
  const projects = [...new Set(sessions.flatMap(({ project }) => project ?? []))];
  const counts = (["working", "waiting", "idle"] as const).flatMap((status) => {
    const count = sessions.filter((session) => session.status === status).length;
    return count > 0 ? SESSION_COUNTS[status](count) : [];
  });
  const quiet = agent.connection === "connected" ? t("No sessions") : CONNECTIONS[agent.connection];
  return (
    <li className="agent-line">
      <AgentName className="strong" of={{ agent: agent.id, name: agent.name }} />
      <AgentText className="clip muted" text={projects.join(", ")} line />
      <span className="supporting">{agent.enabled ? counts.join(", ") || quiet : t("Switched off")}</span>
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
        <h2>{t("Nothing needs you")}</h2>
        <p>
          {sentences(
            working > 0 && plural(working, "{count} agent is working.", "{count} agents are working."),
            unconnected ? t("No agent is connected yet, so none can ask.") : t("The next request will show up here."),
          )}
        </p>
      </div>
      <Section
        title={t("Agents")}
        aside={
          !onPhone && (
            <button className="link" onClick={() => navigate("settings", { section: "agents" })}>
              {unconnected ? t("Connect") : t("Manage")}
            </button>
          )
        }
      >
        {!agents.data && <Unread read={agents} what={t("the agents")} />}
        <ul className="agent-lines">
          {agents.data?.filter(isPresent).map((agent) => (
            <AgentLine key={agent.id} agent={agent} sessions={sessions.filter((one) => one.agent === agent.id)} />
          ))}
        </ul>
      </Section>
      <WaitingChart
        height={84}
        aside={
          <button className="link" aria-label={t("Open History")} onClick={() => navigate("history")}>
            {t("History")}
          </button>
        }
      />
    </>
  );
}
