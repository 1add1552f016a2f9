import { useRef } from "react";
import { AgentName } from "../agents/AgentName";
import { askerOf } from "../agents/askers";
import type { Choice, RequestRow, ResponseKind } from "../api/generated";
import { toast } from "../app/toasts";
import { Button } from "../components/Button";
import { ChoiceConsequence, Consequence } from "../components/Consequence";
import { DetailBody, DetailHeader, Headline } from "../components/Detail";
import { RiskMark } from "../components/RiskMark";
import { sentences, t } from "../i18n/t";
import { useKeys } from "../keys/useKeys";
import { answerAll } from "../request/answerAll";
import { Summary } from "../request/RequestLine";
import { useSamples } from "../request/shared";
import { AgentText } from "../text/AgentText";
import { Path } from "../text/Path";
import { counted } from "../text/words";

const plain = (choices: Choice[] | undefined, type: ResponseKind) =>
  choices?.find(({ response, variant, input }) => response === type && !variant && !input);

/** Choices that were not read are left to the core to refuse. */
const takes = (choices: Choice[] | undefined, type: ResponseKind) => !choices || plain(choices, type) !== undefined;

/** Invariant 8: a batch allows neither high risk nor what it cannot show whole. */
function whySkipped({ risk, summary_is_cut }: RequestRow, choices: Choice[] | undefined): string | null {
  if (!takes(choices, "reject") && !takes(choices, "approve")) return t("Skipped: only its terminal can answer this.");
  if (!takes(choices, "approve")) return t("Allow skips this: it cannot be allowed from here.");
  if (risk === "high") return t("Allow skips this: high risk is allowed only by itself.");
  return summary_is_cut ? t("Allow skips this: it is too long to show here.") : null;
}

export function Batch({ rows, onDone }: { rows: RequestRow[]; onDone: () => void }) {
  const { sampleFor, loading } = useSamples(rows);
  const choicesOf = (row: RequestRow) => sampleFor(row)?.choices;
  const allowable = rows.filter((row) => !whySkipped(row, choicesOf(row)));
  const deniable = rows.filter((row) => takes(choicesOf(row), "reject"));
  const skipped = rows.length - allowable.length;
  const sending = useRef(false);

  async function answer(type: "approve" | "reject") {
    const answered = type === "approve" ? allowable : deniable;
    if (loading || sending.current || answered.length === 0) return;
    sending.current = true;
    const decided = await answerAll(answered, { type }, true);
    const unanswered = rows.length - answered.length;
    const requests = counted(decided.length, "request");
    toast({
      text: sentences(
        type === "approve" ? t("Allowed {requests}.", { requests }) : t("Denied {requests}.", { requests }),
        unanswered > 0 && t("Skipped {unanswered}, to be answered one by one.", { unanswered }),
      ),
    });
    onDone();
  }
  const allow = () => void answer("approve");
  const deny = () => void answer("reject");
  useKeys({ a: allow, "mod+enter": allow, d: deny, escape: onDone });

  return (
    <>
      <DetailHeader path={[t("Selection")]} />
      <DetailBody>
        <Headline title={t("{requests} selected", { requests: counted(rows.length, "request") })}>
          {t("Press X on a row to add or remove it. Shift+click adds a range.")}
        </Headline>
        <ul className="batch" aria-label={t("Selected requests")}>
          {rows.map((row) => (
            <li key={row.id}>
              <div className="spread">
                <span className="block">
                  <Summary text={row.summary} kind={row.subject_kind} />
                </span>
                {row.risk && <RiskMark risk={row.risk} />}
              </div>
              <p className="dotted">
                <AgentName of={askerOf(row)} />
                {row.session_title && <AgentText text={row.session_title} line />}
                {row.cwd && <Path path={row.cwd} />}
              </p>
              <p className="supporting">{whySkipped(row, choicesOf(row))}</p>
              <ChoiceConsequence choice={plain(choicesOf(row), "reject")} />
            </li>
          ))}
        </ul>
      </DetailBody>
      <footer className="action-bar">
        <div className="buttons">
          <Button
            label={t("Allow {count}", { count: allowable.length })}
            tone="primary"
            keys="a"
            unavailable={loading || allowable.length === 0}
            onClick={allow}
          />
          <Button
            label={t("Deny {count}", { count: deniable.length })}
            keys="d"
            unavailable={loading || deniable.length === 0}
            onClick={deny}
          />
          <Button label={t("Clear selection")} tone="quiet" keys="escape" onClick={onDone} />
        </div>
        <p className="hints">
          <Consequence
            text={
              skipped > 0
                ? t("Allow skips {skipped} of these, which will stay in the inbox.", { skipped })
                : t("Each request gets its own answer.")
            }
          />
        </p>
      </footer>
    </>
  );
}
