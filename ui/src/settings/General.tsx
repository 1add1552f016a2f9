import { useRead } from "../api/reads";
import { Button } from "../components/Button";
import { Unread } from "../components/States";
import { NumberSetting, save, Setting } from "./Setting";

const THEMES = { system: "System", light: "Light", dark: "Dark" };
const SECONDS_IN_A_DAY = 86_400;
const CENTURY_IN_DAYS = 36_500;

export function General() {
  const settings = useRead("settings.get", {});
  const view = settings.data;
  if (!view) return <Unread read={settings} what="the settings" />;
  return (
    <>
      <Setting
        view={view}
        name="appearance.theme"
        label="Theme"
        about="System follows your desktop’s light or dark look."
      >
        <div className="segments" role="group" aria-label="Theme">
          {Object.entries(THEMES).map(([theme, label]) => (
            <Button
              key={theme}
              label={label}
              aria-pressed={view.values["appearance.theme"] === theme}
              onClick={() => void save("appearance.theme", theme)}
            />
          ))}
        </div>
      </Setting>
      <NumberSetting
        view={view}
        name="hook.hand_back_secs"
        label="Hand back to the terminal after"
        about="Where waiting for Sayso hides the agent’s own prompt, the request returns to the agent after this long."
        unit="seconds"
        most={SECONDS_IN_A_DAY}
      />
      <NumberSetting
        view={view}
        name="history.days"
        label="Keep history for"
        about="Older requests and decisions are deleted."
        unit="days"
        most={CENTURY_IN_DAYS}
      />
    </>
  );
}
