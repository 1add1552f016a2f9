import { BellOff, CirclePause } from "lucide-react";
import { useRead } from "../api/reads";
import { t } from "../i18n/t";
import { save } from "../settings/Setting";
import { useSnoozeEnd } from "../settings/snooze";

/** Says quietly what is switched off for now, so that it is not forgotten. */
export function Pauses() {
  const values = useRead("settings.get", {}).data?.values;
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
  return pauses
    .filter(({ on }) => on)
    .map(({ Icon, text, resume }) => (
      <p key={text} className="pause">
        <Icon /> {text}
        <button className="link" aria-label={t("Resume: {text}", { text })} onClick={() => void resume()}>
          {t("Resume")}
        </button>
      </p>
    ));
}
