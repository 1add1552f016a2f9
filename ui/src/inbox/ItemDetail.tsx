import { ChevronDown, ChevronUp } from "lucide-react";
import type { Notice, RequestRow, Session } from "../api/generated";
import { navigate } from "../app/navigation";
import { act } from "../app/toasts";
import { Button } from "../components/Button";
import { Consequence } from "../components/Consequence";
import { DetailBody, DetailHeader, Headline } from "../components/Detail";
import type { Selection } from "../components/useSelection";
import { Keys } from "../keys/Keys";
import { useKeys } from "../keys/useKeys";
import { RequestCard } from "../request/RequestCard";
import { twinCount } from "../request/Twins";
import { useArmed } from "../request/useArmed";
import { SessionFacts } from "../sessions/SessionFacts";
import { Age } from "../text/Age";
import { AgentText } from "../text/AgentText";
import { FoldedText } from "../text/FoldedText";
import { Markdown } from "../text/Markdown";
import { moment } from "../text/time";
import { sessionTitle } from "../text/words";
import { type Item, twinsOf } from "./items";

function pathOf(item: Item | undefined) {
  switch (item?.type) {
    case "request":
      return [
        item.project,
        item.members.length > 1 ? twinCount(item.members) : (item.request.session_title ?? item.request.asker),
      ];
    case "turn":
      return [item.project, sessionTitle(item.session)];
    case "notice":
      return [item.project, item.notice.source ?? "Notice"];
    default:
      return ["Request"];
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
  const total = items.filter(({ type }) => type !== "notice").length;
  return (
    <>
      <DetailHeader path={pathOf(item)}>
        <div className="stepper">
          {item && item.type !== "notice" && (
            <span>
              {position + 1} of {total}
            </span>
          )}
          <button aria-label="Next" onClick={() => move(1)}>
            <ChevronDown />
            <Keys keys="j" silent />
          </button>
          <button aria-label="Previous" onClick={() => move(-1)}>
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

interface BarProps {
  sessionKey: string | null;
  requestId?: string | null;
  deliberate: boolean;
  hint: string;
  onClear: () => unknown;
}

function ClearBar({ sessionKey, requestId, deliberate, hint, onClear }: BarProps) {
  const armed = useArmed(deliberate);
  const open = sessionKey ? () => navigate("sessions", { session: sessionKey }) : undefined;
  useKeys({ o: open, backspace: armed ? onClear : undefined });
  return (
    <footer className="action-bar">
      <div className="buttons">
        {open && <Button label="Open transcript" tone="primary" keys="o" onClick={open} />}
        {requestId && <Button label="View request" onClick={() => navigate("history", { request: requestId })} />}
        <Button label="Clear" keys="backspace" unavailable={!armed} onClick={onClear} />
      </div>
      <p className="hints">
        <Consequence text={hint} />
      </p>
    </footer>
  );
}

function TurnDetail({ session, deliberate }: { session: Session; deliberate: boolean }) {
  return (
    <>
      <DetailBody>
        <Headline title={`${session.agent_name} finished its turn`}>
          <span>
            Waiting <Age since={session.turn_ended_at ?? session.last_seen_at} /> for your next prompt
          </span>
        </Headline>
        {session.last_message && (
          <div className="quote">
            <Markdown text={session.last_message} />
          </div>
        )}
        <SessionFacts cwd={session.cwd} branch={session.branch} mode={session.mode} />
      </DetailBody>
      <ClearBar
        sessionKey={session.key}
        deliberate={deliberate}
        hint="This leaves the inbox by itself when the session gets its next prompt."
        onClear={() => act("session.turn.dismiss", { session_id: session.key })}
      />
    </>
  );
}

function NoticeDetail({ notice, deliberate }: { notice: Notice; deliberate: boolean }) {
  return (
    <>
      <DetailBody>
        <Headline title={notice.title}>
          {notice.source && <AgentText text={notice.source} line />}
          <span>{moment(notice.created_at)}</span>
        </Headline>
        {notice.body && <FoldedText className={notice.kind === "message" ? "quote" : "prose"} text={notice.body} />}
      </DetailBody>
      <ClearBar
        sessionKey={notice.session_key}
        requestId={notice.request_id}
        deliberate={deliberate}
        hint="A notice blocks nobody."
        onClear={() => act("notice.dismiss", { id: notice.id })}
      />
    </>
  );
}
