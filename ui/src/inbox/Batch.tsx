import { useRef } from "react";
import type { RequestRow } from "../api/generated";
import { toast } from "../app/toasts";
import { Button } from "../components/Button";
import { Consequence } from "../components/Consequence";
import { DetailBody, DetailHeader, Headline } from "../components/Detail";
import { RiskMark } from "../components/RiskMark";
import { useKeys } from "../keys/useKeys";
import { answerAll } from "../request/answerAll";
import { Summary } from "../request/RequestLine";
import { AgentText } from "../text/AgentText";
import { counted } from "../text/words";

/** Invariant 8: a batch allows neither high risk nor what it cannot show whole. */
function whySkipped({ risk, summary_is_cut }: RequestRow): string | null {
  if (risk === "high") return "Allow skips this: high risk is allowed only by itself.";
  return summary_is_cut ? "Allow skips this: it is too long to show here." : null;
}

export function Batch({ rows, onDone }: { rows: RequestRow[]; onDone: () => void }) {
  const allowable = rows.filter((row) => !whySkipped(row));
  const skipped = rows.length - allowable.length;
  const sending = useRef(false);

  async function answer(type: "approve" | "reject") {
    const answered = type === "approve" ? allowable : rows;
    if (sending.current || answered.length === 0) return;
    sending.current = true;
    const decided = await answerAll(answered, { type }, true);
    const left = type === "approve" && skipped > 0 ? ` Skipped ${skipped}, to be answered one by one.` : "";
    toast({ text: `${type === "approve" ? "Allowed" : "Denied"} ${counted(decided.length, "request")}.${left}` });
    onDone();
  }
  const allow = () => void answer("approve");
  const deny = () => void answer("reject");
  useKeys({ a: allow, "mod+enter": allow, d: deny, escape: onDone });

  return (
    <>
      <DetailHeader path={["Selection"]} />
      <DetailBody>
        <Headline title={`${counted(rows.length, "request")} selected`}>
          Press X on a row to add or remove it. Shift+click adds a range.
        </Headline>
        <ul className="batch" aria-label="Selected requests">
          {rows.map((row) => (
            <li key={row.id}>
              <div className="spread">
                <span className="block">
                  <Summary text={row.summary} kind={row.subject_kind} />
                </span>
                {row.risk && <RiskMark risk={row.risk} />}
              </div>
              <p className="dotted">
                <AgentText text={row.session_title ?? row.asker} line />
                {row.cwd && <AgentText className="code" text={row.cwd} line />}
              </p>
              <p className="supporting">{whySkipped(row)}</p>
            </li>
          ))}
        </ul>
      </DetailBody>
      <footer className="action-bar">
        <div className="buttons">
          <Button
            label={`Allow ${allowable.length}`}
            tone="primary"
            keys="a"
            unavailable={allowable.length === 0}
            onClick={allow}
          />
          <Button label={`Deny ${rows.length}`} keys="d" onClick={deny} />
          <Button label="Clear selection" tone="quiet" keys="escape" onClick={onDone} />
        </div>
        <p className="hints">
          <Consequence
            text={
              skipped > 0
                ? `Allow skips ${skipped} of these, which will stay in the inbox.`
                : "Each request gets its own answer."
            }
          />
        </p>
      </footer>
    </>
  );
}
