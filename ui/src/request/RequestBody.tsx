import type { ReactNode } from "react";
import { AgentMark } from "../agents/AgentName";
import type { RequestDetail, Subject } from "../api/generated";
import { useRead } from "../api/reads";
import { Headline } from "../components/Detail";
import { Section } from "../components/Facts";
import { RiskMark } from "../components/RiskMark";
import { SessionFacts } from "../sessions/SessionFacts";
import { Age } from "../text/Age";
import { AgentText } from "../text/AgentText";
import { FoldedText } from "../text/FoldedText";
import { clock } from "../text/time";
import { actorName, counted, eventName, SURFACES } from "../text/words";
import { Progress } from "./Approval";
import { Outcome, Result, Timeline } from "./Record";
import { SubjectView } from "./SubjectView";
import type { Answering } from "./useAnswer";

const WISHES: Partial<Record<Subject["type"], string>> = {
  command: "run a command",
  edit: "change a file",
  read: "read a file",
  web: "use the web",
  mcp: "use an MCP tool",
  tool: "use a tool",
};

function titleOf({ subject, asker, summary, state, preview }: RequestDetail): string {
  const open = state === "open";
  if (subject.type === "questions") {
    const count = subject.questions.length;
    return `${asker} ${open ? "has" : "had"} ${count === 1 ? "a question" : counted(count, "question")}`;
  }
  const files = subject.type === "edit" ? (preview?.files.length ?? 1) : 0;
  if (files > 1) return open ? `${asker} wants to change ${files} files` : `${asker} asked to change ${files} files`;
  const wish = WISHES[subject.type];
  return wish ? `${asker} ${open ? "wants" : "asked"} to ${wish}` : summary;
}

function Heading({ request }: { request: RequestDetail }) {
  const { risk, state, subject, asker, surface, subagent, expires_at, decided_by } = request;
  const titleNamesAsker = subject.type !== "plan" && subject.type !== "action";
  return (
    <Headline title={titleOf(request)} mark={titleNamesAsker && <AgentMark agent={request.agent} />}>
      {risk && <RiskMark risk={risk} long />}
      {subject.type === "plan" && (
        <span>
          <AgentMark agent={request.agent} />
          <AgentText text={`Plan from ${asker}`} line />
        </span>
      )}
      {subject.type === "action" && (
        <span>
          <AgentMark agent={request.agent} />
          <AgentText
            text={`Proposed by ${asker}${surface && surface !== "cli" ? ` (${SURFACES[surface]})` : ""}`}
            line
          />
        </span>
      )}
      {request.leaves_sandbox && <span className="risk-medium">Outside the agent’s sandbox</span>}
      {subagent && <AgentText text={`Subagent ${subagent}`} line />}
      {state === "open" ? (
        <span>
          Waiting <Age since={request.created_at} fine />
        </span>
      ) : (
        <span className="strong">{eventName(state, request)}</span>
      )}
      {decided_by && state !== "canceled" && <AgentText text={`Decision: ${actorName(decided_by)}`} line />}
      {state === "open" && expires_at && <span>Open until {clock(expires_at)}</span>}
      {state === "open" && request.judging && <span>The judge is looking. You can answer first</span>}
      {request.sample && <span>A sample: nothing will run</span>}
    </Headline>
  );
}

function Place({ request: { agent, cwd, branch, session_key, state } }: { request: RequestDetail }) {
  // The session knows only its present mode, which says nothing about a request of the past.
  const enabled = session_key !== null && state === "open";
  const session = useRead("session.get", { session_id: session_key ?? "" }, { enabled }).data;
  return <SessionFacts agent={agent} cwd={cwd} branch={branch} mode={enabled ? session?.mode : null} />;
}

interface Props {
  request: RequestDetail;
  /** Present while the request can be answered here. */
  answering?: Answering;
  /** Its session's screen already says where the session is. */
  inTranscript?: boolean;
  /** Goes right below what is asked. */
  children?: ReactNode;
}

/** A request from the top down: what is asked, why it matters, and its context. */
export function RequestBody({ request, answering, inTranscript, children }: Props) {
  const settled = request.state !== "open";
  return (
    <>
      <Heading request={request} />
      {request.kind === "approval" && <Progress request={request} />}
      <Outcome request={request} />
      <SubjectView request={request} answering={answering} />
      {children}
      {settled && <Timeline request={request} />}
      <Result request={request} />
      {(!inTranscript || request.kind === "permission") && <Place request={request} />}
      {request.requester_words && (
        <Section
          title={request.agent ? "In the agent’s words" : "In the requester’s words"}
          note="Not checked by Sayso"
          ruled={false}
        >
          <FoldedText className="quote" text={`“${request.requester_words}”`} lines={8} />
        </Section>
      )}
    </>
  );
}
