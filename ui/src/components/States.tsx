import type { ReactNode } from "react";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { Button } from "./Button";

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="state">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Problem({ title, error, retry }: { title: string; error: Error; retry: () => unknown }) {
  return (
    <div className="state" role="alert">
      <h2>{title}</h2>
      <AgentText className="block" text={error.message} />
      <Button label={t("Try again")} onClick={retry} />
    </div>
  );
}

interface Read {
  error: Error | null;
  refetch: () => unknown;
}

/** Stands in for a read that has failed or not yet arrived. */
export function Unread({ read, what }: { read: Read; what: string }) {
  if (read.error)
    return <Problem title={t("Cannot load {what}", { what })} error={read.error} retry={() => read.refetch()} />;
  return (
    <div className="state loading" role="status">
      {t("Loading {what}…", { what })}
    </div>
  );
}

export function ErrorLine({ text }: { text: string }) {
  return (
    <p className="error-line" role="alert">
      <AgentText className="block" text={text} />
    </p>
  );
}
