import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";

export function DetailHeader({ path, children }: { path: (string | null | undefined)[]; children?: ReactNode }) {
  const [first, second] = path.filter(Boolean);
  return (
    <header className="pane-header">
      <div className="crumbs">
        {first && <AgentText className="clip strong" text={first} line />}
        {second && <ChevronRight />}
        {second && <AgentText className="clip muted" text={second} line />}
      </div>
      {children}
    </header>
  );
}

/** The part of a pane that scrolls. It takes the focus, so that the keyboard can scroll it. */
export function DetailBody({ children }: { children: ReactNode }) {
  return (
    <div className="scroll" tabIndex={0} role="group" aria-label={t("Details")}>
      <div className="stack">{children}</div>
    </div>
  );
}

export function Headline({ title, mark, children }: { title: string; mark?: ReactNode; children?: ReactNode }) {
  return (
    <div className="headline">
      <h2>
        {mark}
        <AgentText text={title} line />
      </h2>
      <p className="dotted">{children}</p>
    </div>
  );
}
