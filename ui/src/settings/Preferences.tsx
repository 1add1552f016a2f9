import { useRead } from "../api/reads";
import { Button } from "../components/Button";
import { Unread } from "../components/States";
import { NumberSetting, save, Setting, SwitchSetting } from "./Setting";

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

const SWITCHES = [
  ["notifications.permission", "Permission requests", "An agent wants to run a tool. Offers Allow and Deny."],
  ["notifications.user_action", "Questions and plans", "An agent needs your answer."],
  ["notifications.approval", "Approvals", "Something asks Sayso to do an action. Offers Allow and Deny."],
  ["notifications.finished", "Finished turns", "An agent is done and waits for your next prompt."],
  ["notifications.notice", "Notices", "Messages and warnings, which block nobody."],
  [
    "notifications.open_after_answer",
    "Open the session after answering",
    "Allow or Deny on a notification also opens this window.",
  ],
] as const;

export function Notifications() {
  const settings = useRead("settings.get", {});
  const view = settings.data;
  if (!view) return <Unread read={settings} what="the settings" />;
  return SWITCHES.map(([name, label, about]) => (
    <SwitchSetting key={name} view={view} name={name} label={label} about={about} />
  ));
}
