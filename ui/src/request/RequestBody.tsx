import type { ReactNode } from "react";
import { AgentMark } from "../agents/AgentName";
import type { RequestDetail } from "../api/generated";
import { useRead } from "../api/reads";
import { Headline } from "../components/Detail";
import { Section } from "../components/Facts";
import { RiskMark } from "../components/RiskMark";
import { Sentence } from "../i18n/Sentence";
import { plural, t } from "../i18n/t";
import { SessionFacts } from "../sessions/SessionFacts";
import { Age } from "../text/Age";
import { AgentText } from "../text/AgentText";
import { FoldedText } from "../text/FoldedText";
import { clock } from "../text/time";
import { actorName, eventName, SURFACES } from "../text/words";
import { Progress } from "./Approval";
import { Outcome, Result, Timeline } from "./Record";
import { SubjectView } from "./SubjectView";
import type { Answering } from "./useAnswer";

function titleOf({ subject, asker, summary, state, preview }: RequestDetail): string {
  const open = state === "open";
  const files = preview?.files.length ?? 1;
  switch (subject.type) {
    case "questions":
      return open
        ? plural(subject.questions.length, "{asker} has a question", "{asker} has {count} questions", { asker })
        : plural(subject.questions.length, "{asker} had a question", "{asker} had {count} questions", { asker });
    case "command":
      return open ? t("{asker} wants to run a command", { asker }) : t("{asker} asked to run a command", { asker });
    case "edit":
      if (files > 1)
        return open
          ? t("{asker} wants to change {files} files", { asker, files })
          : t("{asker} asked to change {files} files", { asker, files });
      if (preview?.files[0]?.kind === "create")
        return open ? t("{asker} wants to create a file", { asker }) : t("{asker} asked to create a file", { asker });
      if (preview?.files[0]?.kind === "delete")
        return open ? t("{asker} wants to delete a file", { asker }) : t("{asker} asked to delete a file", { asker });
      return open ? t("{asker} wants to change a file", { asker }) : t("{asker} asked to change a file", { asker });
    case "read":
      return open ? t("{asker} wants to read a file", { asker }) : t("{asker} asked to read a file", { asker });
    case "web":
      return open ? t("{asker} wants to use the web", { asker }) : t("{asker} asked to use the web", { asker });
    case "mcp":
      return open ? t("{asker} wants to use an MCP tool", { asker }) : t("{asker} asked to use an MCP tool", { asker });
    case "tool":
      return open ? t("{asker} wants to use a tool", { asker }) : t("{asker} asked to use a tool", { asker });
    default:
      return summary;
  }
}

function Heading({ request }: { request: RequestDetail }) {
  const { risk, state, subject, asker, surface, subagent, expires_at, decided_by, machine } = request;
  const titleNamesAsker = subject.type !== "plan" && subject.type !== "action";
  return (
    <Headline title={titleOf(request)} mark={titleNamesAsker && <AgentMark agent={request.agent} />}>
      {risk && <RiskMark risk={risk} long />}
      {subject.type === "plan" && (
        <span>
          <AgentMark agent={request.agent} />
          <AgentText text={t("Plan from {asker}", { asker })} line />
        </span>
      )}
      {subject.type === "action" && (
        <span>
          <AgentMark agent={request.agent} />
          <AgentText
            text={
              surface && surface !== "cli"
                ? t("Proposed by {asker} ({surface})", { asker, surface: SURFACES[surface] })
                : t("Proposed by {asker}", { asker })
            }
            line
          />
        </span>
      )}
      {machine && (
        <AgentText
          className="strong"
          text={machine.share ? t("Shared by {name}", { name: machine.name }) : t("On {name}", { name: machine.name })}
          line
        />
      )}
      {request.leaves_sandbox && <span className="risk-medium">{t("Outside the agent’s sandbox")}</span>}
      {subagent && <AgentText text={t("Subagent {subagent}", { subagent })} line />}
      {state === "open" ? (
        <span>
          <Sentence text={t("Waiting {age}")} parts={{ age: <Age since={request.created_at} fine /> }} />
        </span>
      ) : (
        <span className="strong">{eventName(state, request)}</span>
      )}
      {decided_by && state !== "canceled" && (
        <AgentText text={t("Decision: {who}", { who: actorName(decided_by) })} line />
      )}
      {state === "open" && expires_at && <span>{t("Open until {time}", { time: clock(expires_at) })}</span>}
      {state === "open" && request.judging && <span>{t("The judge is looking. You can answer first")}</span>}
      {request.sample && <span>{t("A sample: nothing will run")}</span>}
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
          title={request.agent ? t("In the agent’s words") : t("In the requester’s words")}
          note={t("Not checked by Sayso")}
          ruled={false}
        >
          <FoldedText className="quote" text={`“${request.requester_words}”`} lines={8} />
        </Section>
      )}
    </>
  );
}
