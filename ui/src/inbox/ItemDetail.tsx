import { ChevronDown, ChevronUp } from "lucide-react";
import type { RequestRow } from "../api/generated";
import { DetailHeader } from "../components/Detail";
import type { Selection } from "../components/useSelection";
import { t } from "../i18n/t";
import { Keys } from "../keys/Keys";
import { placeOf } from "../linking/machines";
import { RequestCard } from "../request/RequestCard";
import { twinCount } from "../request/Twins";
import { JumpLink } from "../sessions/SessionButtons";
import { sessionTitle } from "../text/words";
import { type Item, twinsOf } from "./items";
import { NoticeDetail } from "./NoticeDetail";
import { TurnDetail } from "./TurnDetail";

function pathOf(item: Item | undefined) {
  switch (item?.type) {
    case "request":
      return [
        placeOf(item.request.machine, item.project),
        item.members.length > 1 ? twinCount(item.members) : (item.request.session_title ?? item.request.asker),
      ];
    case "turn":
      return [placeOf(item.session.machine, item.project), sessionTitle(item.session)];
    case "notice":
      return [placeOf(item.notice.machine, item.project), item.notice.source ?? t("Notice")];
    default:
      return [t("Request")];
  }
}

/** Equal requests of several sessions have no one terminal, and a sample or a friend's session has none here. */
function sessionOf(item: Item | undefined): string | null {
  switch (item?.type) {
    case "request": {
      const { session_key, sample, machine } = item.request;
      return !sample && !machine?.share && item.members.every((member) => member.session_key === session_key)
        ? session_key
        : null;
    }
    case "turn":
      return item.session.sample ? null : item.session.key;
    default:
      return item && item.notice.kind !== "shared" ? item.notice.session_key : null;
  }
}

interface Props {
  items: Item[];
  selection: Selection;
  onSeparate: (request: RequestRow) => void;
}

export function ItemDetail({ items, selection, onSeparate }: Props) {
  const { id, deliberate, move } = selection;
  if (id === null) return null;
  const position = items.findIndex((item) => item.id === id);
  const item = items[position];
  const sessionKey = sessionOf(item);
  const total = items.filter(({ type }) => type !== "notice").length;
  return (
    <>
      <DetailHeader path={pathOf(item)}>
        {sessionKey && <JumpLink sessionKey={sessionKey} />}
        <div className="stepper">
          {item && item.type !== "notice" && (
            <span>{t("{position} of {total}", { position: position + 1, total })}</span>
          )}
          <button aria-label={t("Next")} onClick={() => move(1)}>
            <ChevronDown />
            <Keys keys="j" silent />
          </button>
          <button aria-label={t("Previous")} onClick={() => move(-1)}>
            <ChevronUp />
            <Keys keys="k" silent />
          </button>
        </div>
      </DetailHeader>
      {item?.type === "turn" && <TurnDetail key={id} session={item.session} deliberate={deliberate} />}
      {item?.type === "notice" && <NoticeDetail key={id} notice={item.notice} deliberate={deliberate} />}
      {(!item || item.type === "request") && (
        <RequestCard
          id={id}
          deliberate={deliberate}
          twins={twinsOf(item)}
          onSeparate={item && (() => onSeparate(item.request))}
        />
      )}
    </>
  );
}
