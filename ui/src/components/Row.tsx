import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { AgentName, type Asker } from "../agents/AgentName";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";

interface Props {
  icon: LucideIcon;
  title: ReactNode;
  sample?: boolean;
  unreachable?: boolean;
  tag?: string;
  time: ReactNode;
  /** The second line. The first of these stands out. */
  context: (string | Asker | Asker[] | null | undefined)[];
  status?: ReactNode;
}

export function Row({ icon: Icon, title, sample, unreachable, tag, time, context, status }: Props) {
  const parts = context.flatMap((part) => (part ? [part] : []));
  return (
    <>
      <Icon />
      <span className="row-line">
        <span className="row-title clip">{title}</span>
        {sample && <span className="tag">{t("Sample")}</span>}
        {unreachable && <span className="tag">{t("Unreachable")}</span>}
        {tag && <span className="tag">{tag}</span>}
        <span className="row-end">{time}</span>
      </span>
      {(parts.length > 0 || status) && (
        <span className="row-line">
          <span className="row-context">
            {parts.map((part, index) =>
              typeof part === "string" ? (
                <AgentText key={index} className="clip" text={part} line />
              ) : (
                <AgentName key={index} className="clip" of={part} />
              ),
            )}
          </span>
          <span className="row-end">{status}</span>
        </span>
      )}
    </>
  );
}
