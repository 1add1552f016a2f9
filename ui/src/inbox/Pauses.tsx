import { BellOff, CirclePause } from "lucide-react";
import { onPhone } from "../api/place";
import { useRead } from "../api/reads";
import { t } from "../i18n/t";
import { save } from "../settings/Setting";
import { useSnoozeEnd } from "../settings/snooze";
import { TestNotification } from "../settings/TestNotification";
import { AgentText } from "../text/AgentText";

/** Says quietly what is switched off for now, or broken, so that it is not forgotten. */
export function Pauses() {
  const values = useRead("settings.get", {}).data?.values;
  const problem = useRead("desktop.status", {}, { enabled: !onPhone }).data?.notification_problem;
  const snoozeEnd = useSnoozeEnd(values?.["notifications.snoozed_until"]);
  const pauses = [
    {
      on: values?.["triage.paused"],
      Icon: CirclePause,
      text: t("Auto-approval is paused"),
      resume: () => save("triage.paused", false),
    },
    {
      on: values?.["notifications.paused"],
      Icon: BellOff,
      text: t("Notifications are paused"),
      resume: () => save("notifications.paused", false),
    },
    {
      on: snoozeEnd,
      Icon: BellOff,
      text: t("Notifications are snoozed until {end}", { end: snoozeEnd ?? "" }),
      resume: () => save("notifications.snoozed_until", null),
    },
  ];
  const lines = pauses
    .filter(({ on }) => on)
    .map(({ Icon, text, resume }) => (
      <p key={text} className="pause">
        <Icon /> {text}
        <button className="link" aria-label={t("Resume: {text}", { text })} onClick={() => void resume()}>
          {t("Resume")}
        </button>
      </p>
    ));
  return (
    <>
      {problem && (
        <div className="pause">
          <BellOff />
          <AgentText className="block risk-high" text={problem} />
          <TestNotification link />
        </div>
      )}
      {lines}
    </>
  );
}
