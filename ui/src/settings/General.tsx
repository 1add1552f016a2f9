import { useState } from "react";
import { useRead } from "../api/reads";
import { act } from "../app/toasts";
import { Button } from "../components/Button";
import { toastSaved } from "../components/CopyButton";
import { Unread } from "../components/States";
import { t } from "../i18n/t";
import { SECONDS_IN_A_DAY } from "../text/time";
import { Desktop } from "./Desktop";
import { ChoiceSetting, Control, NumberSetting } from "./Setting";

const THEMES = { system: t("System"), light: t("Light"), dark: t("Dark") };
// Each in its own words, for whoever cannot read the present one.
const LANGUAGES = { system: t("System"), en: "English", "zh-CN": "简体中文" };
const CENTURY_IN_DAYS = 36_500;

function BackUp() {
  const [busy, setBusy] = useState(false);
  async function run() {
    setBusy(true);
    const copy = await act("data.backup", {});
    setBusy(false);
    if (copy) toastSaved(copy.path);
  }
  return (
    <Control
      label={t("Backup")}
      about={t("Copies the database into the data folder. “sayso restore” brings a copy back.")}
    >
      <Button label={t("Back up")} unavailable={busy} onClick={() => void run()} />
    </Control>
  );
}

export function General() {
  const settings = useRead("settings.get", {});
  const view = settings.data;
  if (!view) return <Unread read={settings} what={t("the settings")} />;
  return (
    <>
      <ChoiceSetting
        view={view}
        name="appearance.theme"
        label={t("Theme")}
        about={t("System follows your desktop’s light or dark look.")}
        choices={THEMES}
      />
      <ChoiceSetting
        view={view}
        name="appearance.language"
        label={t("Language")}
        about={t("For this window, notifications and the tray.")}
        choices={LANGUAGES}
      />
      <Desktop view={view} />
      <NumberSetting
        view={view}
        name="hook.hand_back_secs"
        label={t("Hand back to the terminal after")}
        about={t(
          "Where waiting for Sayso hides the agent’s own prompt, the request returns to the agent after this long.",
        )}
        unit={t("seconds")}
        most={SECONDS_IN_A_DAY}
      />
      <NumberSetting
        view={view}
        name="history.days"
        label={t("Keep history for")}
        about={t("Older requests and decisions are deleted.")}
        unit={t("days")}
        most={CENTURY_IN_DAYS}
      />
      <BackUp />
    </>
  );
}
