import { call } from "../api/client";
import type { RequestRow } from "../api/generated";
import { useRead } from "../api/reads";
import { navigate } from "../app/navigation";
import { createStore } from "../app/store";
import { toast, toasts } from "../app/toasts";
import { Dialog } from "../components/Dialog";
import { Section } from "../components/Facts";
import { Row } from "../components/Row";
import { Unread } from "../components/States";
import { t } from "../i18n/t";
import { RequestLine, SUBJECT_ICONS, Summary } from "../request/RequestLine";
import { clock, moment } from "../text/time";
import { actorName, eventName } from "../text/words";
import { useReturn } from "./useReturn";
import "./away.css";

const shownSince = createStore<string | null>(null);

/** The absence that was offered last. While its offer stands, a further one is added to it. */
let offered: { since: string; text: string } | null = null;

async function offerSummary(leftAt: Date) {
  const earlier = toasts.get().some(({ text }) => text === offered?.text) ? offered : null;
  const since = earlier?.since ?? leftAt.toISOString();
  const { decided, expired, waiting } = await call("history.away", { since });
  // An answer in a terminal is no sign that the person had left.
  if (expired.length === 0 && !decided.some(({ decided_by }) => decided_by?.surface === "remote")) return;
  const text = t("While you were away: {decided} decided elsewhere, {expired} expired, {waiting} still waiting.", {
    decided: decided.length,
    expired: expired.length,
    waiting: waiting.length,
  });
  toasts.set(toasts.get().filter((shown) => shown.text !== earlier?.text));
  offer(text, since);
}

function offer(text: string, since: string) {
  offered = { since, text };
  toast({ text, stays: true, action: { label: t("Show"), run: () => shownSince.set(since) } });
}

function onReturn(leftAt: Date) {
  // The dialog says why it cannot be read, and can try again.
  offerSummary(leftAt).catch(() => offer(t("While you were away"), leftAt.toISOString()));
}

/** It is offered and never opens by itself, since the person may be in the middle of a keystroke. */
export function WhileAway() {
  useReturn(onReturn);
  const since = shownSince.useValue();
  return since && <AwayDialog since={since} onClose={() => shownSince.set(null)} />;
}

function SettledLine({ request }: { request: RequestRow }) {
  const { state, decided_by, decided_at } = request;
  const event = state === "open" ? "opened" : state === "executed" ? "approved" : state;
  return (
    <Row
      icon={SUBJECT_ICONS[request.subject_kind]}
      title={<Summary text={request.summary} kind={request.subject_kind} />}
      time={decided_at && clock(decided_at)}
      context={[request.project, request.asker, decided_by?.kind === "person" ? actorName(decided_by) : null]}
      status={eventName(event, request)}
    />
  );
}

function AwayDialog({ since, onClose }: { since: string; onClose: () => void }) {
  const read = useRead("history.away", { since });
  const { decided = [], expired = [], waiting = [] } = read.data ?? {};
  const groups = [
    { title: t("Still waiting"), rows: waiting, screen: "inbox", Line: RequestLine },
    { title: t("Decided elsewhere"), rows: decided, screen: "history", Line: SettledLine },
    { title: t("Expired"), rows: expired, screen: "history", Line: SettledLine },
  ];
  return (
    <Dialog title={t("While you were away")} wide onClose={onClose}>
      <p className="dialog-lead">{t("Since {time}", { time: moment(since) })}</p>
      {read.data ? (
        <div className="stack close away">
          {groups.map(({ title, rows, screen, Line }) => (
            <Section key={title} title={title} note={String(rows.length)}>
              {rows.length === 0 && <p className="muted">{t("Nothing.")}</p>}
              {rows.map((request) => (
                <button
                  key={request.id}
                  className="row"
                  onClick={() => {
                    onClose();
                    navigate(screen, { request: request.id });
                  }}
                >
                  <Line request={request} />
                </button>
              ))}
            </Section>
          ))}
        </div>
      ) : (
        <Unread read={read} what={t("the history")} />
      )}
    </Dialog>
  );
}
