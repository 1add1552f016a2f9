import { useState } from "react";
import type { GrantForecast, Reach, Remember, RequestDetail, RequestRow, Scope } from "../api/generated";
import { useRead } from "../api/reads";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Fact } from "../components/Facts";
import { RiskShape } from "../components/RiskMark";
import { Unread } from "../components/States";
import { plural, t } from "../i18n/t";
import { isSend } from "../keys/useKeys";
import { AgentText } from "../text/AgentText";
import { counted } from "../text/words";
import { Summary } from "./RequestLine";
import type { Answering } from "./useAnswer";

const HOUR_SECS = 3600;
const DAY_SECS = 24 * HOUR_SECS;
const MOST_LISTED = 5;

/** The first lifetime of each is the core's default. */
const SCOPES: Record<Scope, { label: string; lifetimes: [string, number?][] }> = {
  session: {
    label: t("This session"),
    lifetimes: [[t("Until the session ends")], [t("1 hour"), HOUR_SECS], [t("1 day"), DAY_SECS]],
  },
  project: {
    label: t("This project"),
    lifetimes: [
      [t("30 days")],
      [t("1 hour"), HOUR_SECS],
      [t("1 day"), DAY_SECS],
      [t("7 days"), 7 * DAY_SECS],
      [t("1 year"), 365 * DAY_SECS],
    ],
  },
};

function Examples({ rows }: { rows: RequestRow[] }) {
  const kinds = new Map(rows.map(({ summary, subject_kind }) => [summary, subject_kind]));
  return (
    <ul className="examples">
      {[...kinds].slice(0, MOST_LISTED).map(([summary, kind]) => (
        <li key={summary} className="clip">
          <Summary text={summary} kind={kind} />
        </li>
      ))}
    </ul>
  );
}

function Forecast({ forecast: { covered, examples, denied, open } }: { forecast: GrantForecast }) {
  return (
    <>
      {denied.length > 0 && (
        <div role="alert">
          <p className="risk risk-high">
            <RiskShape risk="high" />
            {t("You denied {requests} that this would allow", { requests: counted(denied.length, "request") })}
          </p>
          <Examples rows={denied} />
        </div>
      )}
      <div>
        <p>
          {covered > 0
            ? plural(
                covered,
                "It would have allowed {count} earlier request in this project.",
                "It would have allowed {count} earlier requests in this project.",
              )
            : t("It would have allowed no earlier request in this project.")}
        </p>
        <Examples rows={examples} />
      </div>
      {open > 0 && (
        <p>
          {plural(
            open,
            "It also allows {count} other open request right away.",
            "It also allows {count} other open requests right away.",
          )}
        </p>
      )}
    </>
  );
}

interface Props {
  request: RequestDetail;
  reach: Reach;
  answering: Answering;
}

/** Where a "don't ask again" holds, for how long, and what it would have done, before it is saved. */
export function GrantDialog({ request, reach, answering }: Props) {
  const offers = request.grant_offers.filter((offer) => offer.reach === reach);
  const [terms, setTerms] = useState<Omit<Remember, "reach">>({ scope: offers[0]?.scope ?? "session" });
  const { scope } = terms;
  const offer = offers.find((one) => one.scope === scope);
  const forecast = useRead("grant.forecast", { id: request.id, remember: { reach, scope } });
  const close = () => answering.setGranting(null);
  // A warning must be on screen before it can be overruled.
  const savable = answering.ready && forecast.isSuccess;
  const save = () => {
    if (savable) answering.remember({ reach, ...terms });
  };
  if (!offer) return null;
  return (
    <Dialog
      title={t("Don’t ask again")}
      wide
      onClose={close}
      onKeyDown={(event) => {
        if (!isSend(event.nativeEvent)) return;
        event.preventDefault();
        save();
      }}
      buttons={
        <>
          <Button label={t("Cancel")} onClick={close} />
          <Button label={t("Allow and save")} tone="primary" keys="mod+enter" unavailable={!savable} onClick={save} />
        </>
      }
    >
      <div className="stack grant">
        <div>
          <AgentText className="strong" text={offer.label} line />{" "}
          <AgentText className="code afterword" text={offer.pattern} line />
          <AgentText className="block supporting" text={offer.description} />
          {request.machine && (
            <AgentText
              className="block supporting"
              text={t("It is kept on {name}. To see or revoke it, run “sayso grants” there.", {
                name: request.machine.name,
              })}
            />
          )}
        </div>
        <dl className="facts">
          <Fact label={t("Where")}>
            <div className="segments" role="group" aria-label={t("Where")}>
              {offers.map((one) => (
                <Button
                  key={one.scope}
                  label={SCOPES[one.scope].label}
                  autoFocus={one === offer}
                  aria-pressed={one === offer}
                  onClick={() => setTerms({ scope: one.scope })}
                />
              ))}
            </div>
          </Fact>
          <Fact label={t("How long")}>
            <div className="segments" role="group" aria-label={t("How long")}>
              {SCOPES[scope].lifetimes.map(([label, for_secs]) => (
                <Button
                  key={label}
                  label={label}
                  aria-pressed={for_secs === terms.for_secs}
                  onClick={() => setTerms({ scope, for_secs })}
                />
              ))}
            </div>
          </Fact>
        </dl>
        <div className="panel stack">
          {forecast.isSuccess ? (
            <Forecast forecast={forecast.data} />
          ) : (
            <Unread read={forecast} what={t("what it would have allowed")} />
          )}
        </div>
      </div>
    </Dialog>
  );
}
