import { useState } from "react";
import type { Reason } from "../api/generated";
import { RiskShape } from "../components/RiskMark";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { FoldNote } from "../text/FoldedText";
import { counted } from "../text/words";
import { offsetsOf, SEVERITY } from "./marks";

/** More would push the command itself out of sight. */
const FIRST_REASONS = 4;
const LONGEST_QUOTE = 120;

export const worstFirst = (reasons: Reason[]) => [...reasons].sort((a, b) => SEVERITY[b.risk] - SEVERITY[a.risk]);

export function ReasonText({ reason }: { reason: Reason }) {
  return (
    <>
      <AgentText className={`block reason-text risk-${reason.risk}`} text={reason.text} />
      {reason.detail && <AgentText className="block supporting" text={reason.detail} />}
    </>
  );
}

/** Each distinct reason once, with the parts of the command that it is about. */
function gather(reasons: Reason[], command: string) {
  const offset = offsetsOf(command);
  const gathered = new Map<string, { reason: Reason; parts: Set<string> }>();
  for (const reason of worstFirst(reasons)) {
    const key = JSON.stringify([reason.risk, reason.text, reason.detail]);
    const entry = gathered.get(key) ?? { reason, parts: new Set() };
    const part = reason.span && command.slice(offset(reason.span.start), offset(reason.span.end));
    if (part && part !== command.trim()) entry.parts.add(part);
    gathered.set(key, entry);
  }
  return [...gathered.values()];
}

export function Reasons({ reasons, command = "" }: { reasons: Reason[]; command?: string }) {
  const [limit, setLimit] = useState(FIRST_REASONS);
  const gathered = gather(reasons, command);
  if (gathered.length === 0) return null;
  return (
    <div>
      <ul className="reasons" aria-label={t("Reasons")}>
        {gathered.slice(0, limit).map(({ reason, parts }, index) => (
          <li key={index} className={`risk-${reason.risk}`}>
            <RiskShape risk={reason.risk} />
            <div>
              <ReasonText reason={reason} />
            </div>
            {parts.size > 0 && (
              <AgentText className="clip code muted" text={[...parts].join(" · ").slice(0, LONGEST_QUOTE)} line />
            )}
          </li>
        ))}
      </ul>
      {gathered.length > limit && (
        <FoldNote what={counted(gathered.length - limit, "reason")} onMore={() => setLimit(Infinity)} />
      )}
    </div>
  );
}
