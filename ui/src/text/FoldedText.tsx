import { useState } from "react";
import { CopyButton } from "../components/CopyButton";
import { t } from "../i18n/t";
import { AgentText } from "./AgentText";
import { counted } from "./words";

const CHARACTERS_PER_LINE = 120;
const UNFOLD_STEP = 100_000;

function foldPoint(text: string, lines: number): number {
  const head = text.slice(0, lines * CHARACTERS_PER_LINE);
  return head.split("\n", lines).join("\n").length;
}

export function FoldNote({ what, onMore, copy }: { what: string; onMore: () => void; copy?: string }) {
  return (
    <div className="fold-note">
      <span>{t("{what} folded", { what })}</span>
      <button className="link" onClick={onMore}>
        {t("Show more")}
      </button>
      {copy !== undefined && <CopyButton text={copy} label={t("Copy all")} />}
    </div>
  );
}

/** Text of any size. What is folded is counted, and all of it can be unfolded or copied. */
export function FoldedText({ text, lines = 30, className = "" }: { text: string; lines?: number; className?: string }) {
  const [unfolded, setUnfolded] = useState(0);
  const end = foldPoint(text, lines) + unfolded;
  const folded = text.slice(end).trimEnd().length;
  return (
    <div>
      <AgentText className={`block ${className}`} text={text.slice(0, end)} />
      {folded > 0 && (
        <FoldNote what={counted(folded, "character")} copy={text} onMore={() => setUnfolded(unfolded + UNFOLD_STEP)} />
      )}
    </div>
  );
}
