import type { RequestDetail } from "../api/generated";
import { Button } from "../components/Button";
import { Section } from "../components/Facts";
import { ErrorLine } from "../components/States";
import { t } from "../i18n/t";
import { Arguments } from "../preview/Arguments";
import { AgentText } from "../text/AgentText";
import { FoldedText } from "../text/FoldedText";
import { moment } from "../text/time";
import { actorName, eventName } from "../text/words";
import { canRenew, errorOf, renew } from "./outcome";

/** Why a request failed or ended without the person, or how it differs from what was asked. */
export function Outcome({ request }: { request: RequestDetail }) {
  const error = errorOf(request);
  const { response, state, history } = request;
  const ending = history.findLast(({ event }) => event === state);
  const unasked = state === "canceled" || (state === "rejected" && ending?.actor.kind !== "person");
  return (
    <>
      {error && (
        <div className="panel spread">
          <ErrorLine text={error.message} />
          {canRenew(request) && <Button label={t("Propose again")} onClick={() => void renew(request)} />}
        </div>
      )}
      {unasked && ending?.note && (
        <div className="panel">
          <FoldedText className="supporting" text={ending.note} lines={6} />
        </div>
      )}
      {response?.type === "approve" && response.edited_command && (
        <Section title={t("Edited before it was allowed")} note={t("This took the place of the command below")}>
          <FoldedText className="code" text={response.edited_command} />
        </Section>
      )}
    </>
  );
}

export function Result({ request }: { request: RequestDetail }) {
  return request.result !== null && !errorOf(request) && <Arguments title={t("Result")} value={request.result} />;
}

export function Timeline({ request }: { request: RequestDetail }) {
  return (
    <Section title={t("Timeline")}>
      <ol className="timeline" aria-label={t("Timeline")}>
        {request.history.map(({ seq, at, event, actor, note }) => (
          <li key={seq}>
            <time className="muted" dateTime={at}>
              {moment(at)}
            </time>
            <div>
              <span className="strong">{eventName(event, request)}</span>{" "}
              <AgentText className="muted" text={event === "opened" ? request.asker : actorName(actor)} line />
              {note && <FoldedText className="supporting" text={note} lines={6} />}
            </div>
          </li>
        ))}
      </ol>
    </Section>
  );
}
