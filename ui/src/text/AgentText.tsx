import { oneLine, splitHidden } from "./hidden";

interface Props {
  text: string;
  /** Keep to one line, with newlines marked. */
  line?: boolean;
  className?: string;
}

/** Invariant 9: text from outside Sayso is drawn through this, with hidden characters spelled out. */
export function AgentText({ text, line, className }: Props) {
  return (
    <bdi className={className} dir="ltr">
      {splitHidden(line ? oneLine(text) : text).map((part, index) =>
        index % 2 ? (
          <span key={index} className="hidden-character">
            {part}
          </span>
        ) : (
          part
        ),
      )}
    </bdi>
  );
}
