import type { RequestDetail, RequestRow } from "../api/generated";
import { onPhone } from "../api/place";
import { useRead } from "../api/reads";
import { DetailBody } from "../components/Detail";
import { Confirm } from "../components/Dialog";
import { RiskMark } from "../components/RiskMark";
import { Unread } from "../components/States";
import { t } from "../i18n/t";
import { RecentTalk } from "../sessions/RecentTalk";
import { AgentText } from "../text/AgentText";
import { ActionBar } from "./ActionBar";
import { canBeAnswered, textOf } from "./choices";
import { Composer } from "./Composer";
import { GrantDialog } from "./GrantDialog";
import { PhoneActionBar } from "./PhoneActionBar";
import { RequestBody } from "./RequestBody";
import { sharedWith, useSamples } from "./shared";
import { SeparateBar, TerminalBar, WithheldBar } from "./TerminalBar";
import { Twins } from "./Twins";
import { useAnswer } from "./useAnswer";
import "./request.css";

const Bar = onPhone ? PhoneActionBar : ActionBar;

interface Props {
  /** The person moved to this request themselves, so its answers work at once. */
  deliberate: boolean;
  inTranscript?: boolean;
  /** It and the equal requests that get the same answer, if there are any. */
  twins?: RequestRow[];
  onSeparate?: () => void;
}

export function RequestCard({ id, ...props }: Props & { id: string }) {
  const request = useRead("request.get", { id });
  if (!request.data) return <Unread read={request} what={t("the request")} />;
  return <LoadedCard key={id} own={request.data} {...props} />;
}

function whyWithheld({ machine, choices }: RequestDetail): string | null {
  if (!machine) return null;
  if (!machine.reachable)
    return t("{name} is unreachable, so this cannot be answered now. It may still be waiting there.", {
      name: machine.name,
    });
  return machine.share && choices.length === 0 ? t("Only {name} can answer this.", { name: machine.name }) : null;
}

function LoadedCard({ own, deliberate, inTranscript, twins, onSeparate }: Props & { own: RequestDetail }) {
  const { details, loading } = useSamples(twins ?? []);
  const request = twins ? sharedWith(own, details) : own;
  const answering = useAnswer(request, deliberate, twins, loading);
  const answerable = canBeAnswered(request);
  const separable = twins?.some(({ session_key }) => session_key !== own.session_key);
  const { composing, confirming, granting } = answering;
  const open = request.state === "open";
  const withheld = whyWithheld(request);
  const takes = open && !withheld;
  const body = (
    <RequestBody request={request} answering={open ? answering : undefined} inTranscript={inTranscript}>
      {twins && <Twins together={answerable} rows={twins} onSeparate={onSeparate} />}
    </RequestBody>
  );
  return (
    <article className={inTranscript ? "request in-transcript" : "request"} aria-label={t("Request")}>
      {inTranscript ? (
        <div className="stack">{body}</div>
      ) : (
        <DetailBody>
          {body}
          {request.session_key && (
            <RecentTalk
              sessionKey={request.session_key}
              request={request.id}
              summary={request.summary}
              before={open ? undefined : request.created_at}
            />
          )}
        </DetailBody>
      )}
      {open && withheld && <WithheldBar why={withheld} />}
      {takes && composing && <Composer request={request} choice={composing} answering={answering} />}
      {takes && !composing && answerable && <Bar request={request} answering={answering} />}
      {takes && !answerable && separable && <SeparateBar onSeparate={onSeparate} />}
      {takes && !answerable && !separable && <TerminalBar request={request} answering={answering} />}
      {open && granting && <GrantDialog request={request} reach={granting} answering={answering} />}
      {open && confirming && (
        <Confirm
          title={t("{choice}?", { choice: confirming.label })}
          label={confirming.label}
          onConfirm={() => answering.confirm(confirming)}
          onClose={answering.cancelConfirming}
        >
          {confirming.confirm ? (
            <AgentText className="block" text={confirming.consequence ?? request.summary} />
          ) : (
            <p className="stack close">
              <RiskMark risk="high" long />
              <AgentText
                className="block code"
                text={textOf(request, confirming, answering.draft) || request.summary}
              />
            </p>
          )}
        </Confirm>
      )}
    </article>
  );
}
