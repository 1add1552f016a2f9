import { Fragment, memo, useState } from "react";
import type { DiffLine, FileChange } from "../api/generated";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { FoldedText, FoldNote } from "../text/FoldedText";
import { Path } from "../text/Path";
import { counted } from "../text/words";
import "./preview.css";

const FIRST_LINES = 200;
const UNFOLD_STEP = 2000;
const LONGEST_LINE = 2000;
const KINDS = { create: t("New file"), modify: null, delete: t("Deleted") };

const signOf = (line: DiffLine) => (line.old === null ? "+" : line.new === null ? "-" : " ");

function Line({ line }: { line: DiffLine }) {
  const sign = signOf(line);
  const text = line.parts.join("");
  return (
    <div className="diff-line" data-sign={sign}>
      <span className="diff-number">{line.old}</span>
      <span className="diff-number">{line.new}</span>
      <span className="diff-sign">{sign}</span>
      <div className="block">
        {text.length > LONGEST_LINE ? (
          <FoldedText text={text} lines={10} />
        ) : (
          line.parts.map((part, index) => (
            <AgentText key={index} className={index % 2 ? "diff-word" : ""} text={part} />
          ))
        )}
      </div>
    </div>
  );
}

/** One file's change. A long one is folded, and says by how much. */
export const Diff = memo(function Diff({ file, lines: first = FIRST_LINES }: { file: FileChange; lines?: number }) {
  const [limit, setLimit] = useState(first);
  const lines = file.hunks.flat();
  const starts = new Set(file.hunks.slice(1).map((hunk) => hunk[0]));
  return (
    <section className="file-change">
      <div className="section-heading unruled">
        <h3>
          <Path path={file.path} />
        </h3>
        {KINDS[file.kind] && <span className="tag">{KINDS[file.kind]}</span>}
        {file.executable && <span className="tag risk-medium">{t("Executable")}</span>}
        <span className="section-aside">
          <span className="added">+{file.added}</span>
          <span className="removed">−{file.removed}</span>
        </span>
      </div>
      {file.note && <AgentText className="block muted file-note" text={file.note} />}
      {lines.length > 0 && limit > 0 && (
        <div className="diff code">
          {lines.slice(0, limit).map((line, index) => (
            <Fragment key={index}>
              {starts.has(line) && <div className="diff-gap">⋯</div>}
              <Line line={line} />
            </Fragment>
          ))}
        </div>
      )}
      {lines.length > limit && (
        <FoldNote
          what={counted(lines.length - limit, "line")}
          copy={lines.map((line) => signOf(line) + line.parts.join("")).join("\n")}
          onMore={() => setLimit(limit + UNFOLD_STEP)}
        />
      )}
    </section>
  );
});
