import { useMemo } from "react";
import type { Reason } from "../api/generated";
import { CopyButton } from "../components/CopyButton";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { FoldedText } from "../text/FoldedText";
import { counted } from "../text/words";
import { markCommand } from "./marks";
import { Reasons, ReasonText, worstFirst } from "./Reasons";

/** A command that is sure to take one row of even columns, so that a line can point into it. */
const ONE_ROW = /^[ -~]{1,66}$/;
const FURTHEST_POINTER = 30;
const ROOM_FOR_ASIDE = 12;
/** Past this the reasons come first, or they would be out of sight. */
const LONG = { lines: 10, characters: 600 };
/** Only a stretch longer than triage reads is ever folded. */
const HUGE = { lines: 2000, characters: 256 * 1024 };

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
              {t("{lines}, {characters}", {
                lines: counted(lines, "line"),
                characters: counted(command.length, "character"),
              })}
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
