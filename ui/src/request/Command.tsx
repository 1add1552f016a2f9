import { useMemo } from "react";
import type { Reason } from "../api/generated";
import { CopyButton } from "../components/CopyButton";
import { RiskShape } from "../components/RiskMark";
import { AgentText } from "../text/AgentText";
import { FoldedText } from "../text/FoldedText";
import { counted } from "../text/words";
import { markCommand, offsetsOf, SEVERITY } from "./marks";

/** A command that is sure to take one row of even columns, so that a line can point into it. */
const ONE_ROW = /^[ -~]{1,66}$/;
const FURTHEST_POINTER = 30;
const ROOM_FOR_ASIDE = 12;
/** Past this the reasons come first, or they would be out of sight. */
const LONG = { lines: 10, characters: 600 };
/** Only a stretch longer than triage reads is ever folded. */
const HUGE = { lines: 2000, characters: 256 * 1024 };

const worstFirst = (reasons: Reason[]) => [...reasons].sort((a, b) => SEVERITY[b.risk] - SEVERITY[a.risk]);

function ReasonText({ reason }: { reason: Reason }) {
  return (
    <>
      <AgentText className={`block reason-text risk-${reason.risk}`} text={reason.text} />
      {reason.detail && <AgentText className="block supporting" text={reason.detail} />}
    </>
  );
}

/** With a command, each reason quotes the part that it is about. */
export function Reasons({ reasons, command = "" }: { reasons: Reason[]; command?: string }) {
  if (reasons.length === 0) return null;
  const offset = offsetsOf(command);
  return (
    <ul className="reasons" aria-label="Reasons">
      {worstFirst(reasons).map((reason, index) => {
        const part = reason.span ? command.slice(offset(reason.span.start), offset(reason.span.end)) : "";
        return (
          <li key={index} className={`risk-${reason.risk}`}>
            <RiskShape risk={reason.risk} />
            <div>
              <ReasonText reason={reason} />
            </div>
            {part && part !== command.trim() && (
              <AgentText className="clip code muted" text={part.slice(0, 120)} line />
            )}
          </li>
        );
      })}
    </ul>
  );
}

/** The worst reason, hung from the start of its part, with a harmless first command's reason to its left. */
function Pointer({ reason, aside }: { reason: Reason; aside: Reason | undefined }) {
  return (
    <div className="pointer">
      <div className="pointer-indent" style={{ width: `${reason.span?.start ?? 0}ch` }}>
        {aside && <AgentText className="block muted" text={aside.text} />}
      </div>
      <div className={`pointer-line risk-${reason.risk}`} />
      <div className="pointer-text">
        <ReasonText reason={reason} />
      </div>
    </div>
  );
}

export function Command({ command, reasons }: { command: string; reasons: Reason[] }) {
  const pieces = useMemo(() => markCommand(command, reasons), [command, reasons]);
  const lines = useMemo(() => command.trimEnd().split("\n").length, [command]);
  const long = lines > LONG.lines || command.length > LONG.characters;
  const [worst] = worstFirst(reasons);
  const start = worst?.span?.start ?? Infinity;
  const pointed = worst?.risk !== "low" && ONE_ROW.test(command) && start <= FURTHEST_POINTER ? worst : undefined;
  const aside =
    pointed && start >= ROOM_FOR_ASIDE
      ? reasons.find(({ risk, span }) => risk === "low" && span?.start === 0 && span.end <= start)
      : undefined;
  const listed = <Reasons command={command} reasons={reasons.filter((one) => one !== pointed && one !== aside)} />;
  return (
    <div className="panel command-panel">
      {long && (
        <>
          {listed}
          <div className="fold-note">
            <span>
              {counted(lines, "line")}, {counted(command.length, "character")}
            </span>
            <CopyButton text={command} />
          </div>
        </>
      )}
      <div>
        <div className={`command block ${long ? "long" : ""}`}>
          {pieces.map(({ text, risk }, index) => {
            const drawn =
              text.length > HUGE.characters ? <FoldedText text={text} lines={HUGE.lines} /> : <AgentText text={text} />;
            if (risk === "low") return <span key={index}>{drawn}</span>;
            return (
              <mark key={index} className={`risk-${risk}`}>
                {drawn}
              </mark>
            );
          })}
        </div>
        {pointed && <Pointer reason={pointed} aside={aside} />}
      </div>
      {!long && listed}
    </div>
  );
}
