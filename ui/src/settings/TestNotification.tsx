import { useState } from "react";
import { useRead } from "../api/reads";
import { act, toast } from "../app/toasts";
import { Button } from "../components/Button";
import { ErrorLine } from "../components/States";
import { t } from "../i18n/t";

/** On macOS this is also what asks for permission. */
export function TestNotification({ link }: { link?: boolean }) {
  const [busy, setBusy] = useState(false);
  async function send() {
    setBusy(true);
    if ((await act("notification.test", {})) !== undefined)
      toast({ text: t("Sent. If you saw nothing, check Do Not Disturb.") });
    setBusy(false);
  }
  if (!link) return <Button label={t("Send a test notification")} unavailable={busy} onClick={() => void send()} />;
  return (
    <button className="link" disabled={busy} onClick={() => void send()}>
      {t("Try again")}
    </button>
  );
}

export function NotificationProblem() {
  const problem = useRead("desktop.status", {}).data?.notification_problem;
  return problem && <ErrorLine text={problem} />;
}
