import type { HistoryItem } from "../api/generated";
import { DetailBody, DetailHeader, Headline } from "../components/Detail";
import { Fact } from "../components/Facts";
import { t } from "../i18n/t";
import { RequestCard } from "../request/RequestCard";
import { JumpLink } from "../sessions/SessionButtons";
import { AgentText } from "../text/AgentText";
import { FoldedText } from "../text/FoldedText";
import { moment } from "../text/time";
import { actorName, eventName } from "../text/words";
import { AlwaysAsk, wasAutomatic } from "./AlwaysAsk";

/** The request with its whole timeline or, for an action that had none, the entry itself. */
export function HistoryDetail({ item, request }: { item: HistoryItem | undefined; request: string | undefined }) {
  const row = item?.request;
  return (
    <>
      <DetailHeader path={row ? [row.project, row.session_title ?? row.asker] : [item?.action ?? t("Request")]}>
        {row?.session_key && !row.sample && <JumpLink sessionKey={row.session_key} />}
      </DetailHeader>
      {request && <RequestCard id={request} deliberate={false} />}
      {wasAutomatic(row) && <AlwaysAsk id={row.id} />}
      {!request && item && (
        <DetailBody>
          <Headline title={item.summary}>
            <span className="strong">{eventName(item.event, null)}</span>
          </Headline>
          <dl className="facts">
            <Fact label={t("Who")}>
              <AgentText text={actorName(item.actor)} line />
            </Fact>
            <Fact label={t("When")}>{moment(item.at)}</Fact>
            {item.action && (
              <Fact label={t("Action")}>
                <AgentText className="code" text={item.action} line />
              </Fact>
            )}
            {item.note && (
              <Fact label={t("Details")}>
                <FoldedText text={item.note} />
              </Fact>
            )}
          </dl>
        </DetailBody>
      )}
    </>
  );
}
