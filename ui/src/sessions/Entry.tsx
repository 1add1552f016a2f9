import { memo } from "react";
import type { TranscriptEntry } from "../api/generated";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { FoldedText } from "../text/FoldedText";
import { Markdown } from "../text/Markdown";
import { clock } from "../text/time";

const SPEAKERS = { user: t("You"), agent: t("Agent"), tool_call: t("Tool"), tool_result: "" };
const GLANCE = 400;

interface Props {
  entry: TranscriptEntry;
  /** Cut to a glance. */
  brief?: boolean;
}

function Content({ entry, brief }: Props) {
  if (entry.type === "tool_call")
    return <AgentText className={`code ${brief ? "clip" : "block"}`} text={entry.summary} line />;
  const { type, text } = entry;
  if (brief) {
    const result = type === "tool_result";
    return (
      <AgentText
        className={result ? "clip code muted" : "block clamp"}
        text={text.trim().slice(0, GLANCE)}
        line={result}
      />
    );
  }
  if (type === "agent") return <Markdown text={text} />;
  return (
    <FoldedText className={type === "user" ? "prompt" : "code muted"} text={text} lines={type === "user" ? 12 : 4} />
  );
}

/** One line of a conversation. */
export const Entry = memo(function Entry({ entry, brief }: Props) {
  const result = entry.type === "tool_result";
  return (
    <li className="entry" data-type={entry.type}>
      <time className="muted">{!result && entry.at && clock(entry.at)}</time>
      {result && entry.is_error ? (
        <span className="risk-high">{t("Error")}</span>
      ) : (
        <span className="muted">{SPEAKERS[entry.type]}</span>
      )}
      <Content entry={entry} brief={brief} />
    </li>
  );
});
