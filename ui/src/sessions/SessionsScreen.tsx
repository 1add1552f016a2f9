import { CircleDashed, CircleDot, CirclePause, CircleStop } from "lucide-react";
import { useState } from "react";
import { agentOf } from "../agents/askers";
import type { Session, SessionStatus } from "../api/generated";
import { onPhone } from "../api/place";
import { useRead } from "../api/reads";
import { navigate, type Params, type ScreenProps } from "../app/navigation";
import { Button } from "../components/Button";
import { DetailPane } from "../components/DetailPane";
import { Row } from "../components/Row";
import { RowList } from "../components/RowList";
import { SearchField } from "../components/SearchField";
import { Empty, Unread } from "../components/States";
import { useSelection } from "../components/useSelection";
import { WholePane } from "../components/WholePane";
import { t } from "../i18n/t";
import { isUnreachable } from "../linking/machines";
import { Age } from "../text/Age";
import { AgentText } from "../text/AgentText";
import { matches } from "../text/search";
import { describeMode, sessionTitle, STATUSES } from "../text/words";
import { SessionDetail } from "./SessionDetail";
import "./sessions.css";

const ICONS = { waiting: CirclePause, working: CircleDot, idle: CircleDashed, ended: CircleStop };
const ORDER: SessionStatus[] = ["waiting", "working", "idle", "ended"];

export function SessionsScreen({ params }: ScreenProps) {
  const sessions = useRead("session.list", {});
  if (!sessions.data) return <Unread read={sessions} what={t("the sessions")} />;
  if (sessions.data.length > 0) return <Sessions sessions={sessions.data} params={params} />;
  return (
    <WholePane title={t("Sessions")}>
      <Empty title={t("No sessions yet")}>
        <p>{t("Start a connected agent as you always do, and it appears here.")}</p>
        {!onPhone && <Button label={t("Manage agents")} onClick={() => navigate("settings", { section: "agents" })} />}
      </Empty>
    </WholePane>
  );
}

function SessionLine({ session }: { session: Session }) {
  return (
    <Row
      icon={ICONS[session.status]}
      title={<AgentText text={sessionTitle(session)} line />}
      sample={session.sample}
      time={<Age since={session.last_seen_at} />}
      unreachable={isUnreachable(session.machine)}
      context={[session.machine?.name, session.project, agentOf(session), session.branch]}
      status={session.mode && <AgentText text={describeMode(session.agent, session.mode).name} line />}
    />
  );
}

function Sessions({ sessions, params }: { sessions: Session[]; params: Params }) {
  const [query, setQuery] = useState("");
  // By start, not by activity: rows that swap places on every tool call cannot be clicked.
  const found = sessions
    .filter((one) =>
      matches(query, [one.title, one.project, one.branch, one.agent_name, one.session_id, one.machine?.name ?? null]),
    )
    .sort((a, b) => Date.parse(b.started_at) - Date.parse(a.started_at));
  const groups = ORDER.map((status) => {
    const items = found.filter((session) => session.status === status);
    return { title: STATUSES[status], count: items.length, items };
  });
  const selection = useSelection(
    groups.flatMap(({ items }) => items.map(({ key }) => key)),
    params.session,
  );
  return (
    <>
      <section className="list-pane" aria-label={t("Sessions")}>
        <header className="pane-header">
          <h1>{t("Sessions")}</h1>
          <SearchField label={t("Search sessions")} compact value={query} onChange={setQuery} />
        </header>
        {found.length === 0 ? (
          <Empty title={t("Nothing matches")} />
        ) : (
          <RowList
            label={t("Sessions")}
            groups={groups}
            selection={selection}
            idOf={({ key }) => key}
            draw={(session) => <SessionLine session={session} />}
          />
        )}
      </section>
      <DetailPane label={t("Selected session")}>
        {selection.id && (
          <SessionDetail
            key={selection.id}
            sessionKey={selection.id}
            request={selection.id === params.session ? params.request : undefined}
          />
        )}
      </DetailPane>
    </>
  );
}
