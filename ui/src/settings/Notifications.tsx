import { ChevronDown, X } from "lucide-react";
import type { SettingsView } from "../api/generated";
import { useRead } from "../api/reads";
import { Button } from "../components/Button";
import { Menu } from "../components/Menu";
import { Unread } from "../components/States";
import { t } from "../i18n/t";
import { AgentText } from "../text/AgentText";
import { visibleLine } from "../text/hidden";
import { SECONDS_IN_A_DAY } from "../text/time";
import { useMuting } from "./muting";
import { Control, NumberSetting, save, Setting, SwitchSetting } from "./Setting";
import { SNOOZES, useSnoozeEnd } from "./snooze";
import { NotificationProblem, TestNotification } from "./TestNotification";
import { TextSetting } from "./TextSetting";

const SWITCHES = [
  ["notifications.permission", t("Permission requests"), t("An agent wants to run a tool. Offers Allow and Deny.")],
  ["notifications.user_action", t("Questions and plans"), t("An agent needs your answer.")],
  ["notifications.approval", t("Approvals"), t("Something asks Sayso to do an action. Offers Allow and Deny.")],
  ["notifications.finished", t("Finished turns"), t("An agent is done and waits for your next prompt.")],
  ["notifications.notice", t("Notices"), t("Messages and warnings, which block nobody.")],
  [
    "notifications.open_after_answer",
    t("Open the session after answering"),
    t("Allow or Deny on a notification also opens this window."),
  ],
] as const;

function Snooze({ view }: { view: SettingsView }) {
  const end = useSnoozeEnd(view.values["notifications.snoozed_until"]);
  return (
    <Setting
      view={view}
      name="notifications.snoozed_until"
      label={t("Snooze")}
      about={end ? t("Snoozed until {end}.", { end }) : t("A pause that ends by itself.")}
    >
      <div className="buttons">
        {end && <Button label={t("Resume")} onClick={() => void save("notifications.snoozed_until", null)} />}
        <Menu align="end" trigger={<Button label={t("Snooze")} icon={<ChevronDown />} />} items={SNOOZES} />
      </div>
    </Setting>
  );
}

function MutedProjects({ view }: { view: SettingsView }) {
  const { muted, unmuted, toggle } = useMuting();
  return (
    <Setting
      view={view}
      name="notifications.muted_projects"
      label={t("Muted projects")}
      about={t("Their requests reach the inbox without a notification.")}
    >
      <div className="buttons muted-projects">
        {muted.map((project) => (
          <Button
            key={project}
            label={visibleLine(project)}
            aria-label={t("Unmute {project}", { project: visibleLine(project) })}
            icon={<X />}
            onClick={() => toggle(project)}
          />
        ))}
        <Menu
          align="end"
          heading={unmuted.length === 0 ? t("No other project has had a session") : undefined}
          trigger={<Button label={t("Mute a project")} icon={<ChevronDown />} />}
          items={unmuted.map((project) => ({ label: <AgentText text={project} line />, run: () => toggle(project) }))}
        />
      </div>
    </Setting>
  );
}

export function Notifications() {
  const settings = useRead("settings.get", {});
  const view = settings.data;
  if (!view) return <Unread read={settings} what={t("the settings")} />;
  return (
    <>
      <Control label={t("Try it")} about={t("Shows whether notifications reach you.")}>
        <TestNotification />
      </Control>
      <NotificationProblem />
      <SwitchSetting
        view={view}
        name="notifications.paused"
        label={t("Pause notifications")}
        about={t("The inbox and its count go on.")}
      />
      <Snooze view={view} />
      <TextSetting
        view={view}
        name="notifications.quiet_hours"
        label={t("Quiet hours")}
        about={t("No notifications between these times each day, such as 22:00-07:30.")}
        placeholder={t("None")}
        empty={null}
      />
      <MutedProjects view={view} />
      <NumberSetting
        view={view}
        name="notifications.remind_after_secs"
        label={t("Remind me after")}
        about={t("What still blocks an agent notifies once more. 0 is never.")}
        unit={t("seconds")}
        least={0}
        most={SECONDS_IN_A_DAY}
      />
      {SWITCHES.map(([name, label, about]) => (
        <SwitchSetting key={name} view={view} name={name} label={label} about={about} />
      ))}
    </>
  );
}
