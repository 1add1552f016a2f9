import { useState } from "react";
import { t } from "../i18n/t";
import { FoldedText } from "../text/FoldedText";
import { Markdown } from "../text/Markdown";

/** Markdown can hold text that it does not draw, such as link definitions, so the source is a click away. */
export function Plan({ markdown, title }: { markdown: string; title: string }) {
  const [source, setSource] = useState(false);
  const heading = /^\s*#+ +(.*)\n/.exec(markdown);
  const body = heading?.[1]?.trim() === title ? markdown.slice(heading[0].length) : markdown;
  return (
    <div className="plan">
      {source ? <FoldedText className="code" text={markdown} lines={500} /> : <Markdown text={body} />}
      <button className="link quiet" onClick={() => setSource(!source)}>
        {source ? t("Show formatted") : t("Show as text")}
      </button>
    </div>
  );
}
