import { useState } from "react";
import { act, toast } from "../../app/toasts";
import { Button } from "../../components/Button";
import { t } from "../../i18n/t";
import { Control } from "../Setting";

export function TestPush({ about }: { about: string }) {
  const [sending, setSending] = useState(false);
  async function send() {
    setSending(true);
    const trials = (await act("push.test", {})) ?? [];
    setSending(false);
    const sent = trials.filter(({ problem }) => !problem).map(({ to }) => to);
    for (const { to, problem } of trials)
      if (problem) toast({ text: t("Not sent to {name}. {problem}", { name: to, problem }), problem: true });
    if (sent.length > 0) toast({ text: t("Sent to {names}.", { names: sent.join(", ") }) });
  }
  return (
    <Control label={t("Test push")} about={about}>
      <Button label={t("Send a test push")} unavailable={sending} onClick={() => void send()} />
    </Control>
  );
}
