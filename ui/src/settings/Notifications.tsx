import { ChevronDown, X } from "lucide-react";
import { useId, useState } from "react";
import type { SettingsView } from "../api/generated";
import { useRead } from "../api/reads";
import { Button } from "../components/Button";
import { Menu } from "../components/Menu";
import { Unread } from "../components/States";
import { keyName } from "../keys/useKeys";
import { AgentText } from "../text/AgentText";
import { visibleLine } from "../text/hidden";
import { useMuting } from "./muting";
import { NumberSetting, save, Setting, SwitchSetting } from "./Setting";
import { SNOOZES, useSnoozeEnd } from "./snooze";

const SECONDS_IN_A_DAY = 86_400;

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

function Snooze({ view }: { view: SettingsView }) {
  const end = useSnoozeEnd(view.values["notifications.snoozed_until"]);
  return (
    <Setting
      view={view}
      name="notifications.snoozed_until"
      label="Snooze"
      about={end ? `Snoozed until ${end}.` : "A pause that ends by itself."}
    >
      <div className="buttons">
        {end && <Button label="Resume" onClick={() => void save("notifications.snoozed_until", null)} />}
        <Menu align="end" trigger={<Button label="Snooze" icon={<ChevronDown />} />} items={SNOOZES} />
      </div>
    </Setting>
  );
}

function QuietHours({ view }: { view: SettingsView }) {
  const id = useId();
  const [typed, setTyped] = useState<string | null>(null);
  async function commit() {
    if (typed !== null && (await save("notifications.quiet_hours", typed.trim() || null))) setTyped(null);
  }
  return (
    <Setting
      view={view}
      name="notifications.quiet_hours"
      field={id}
      label="Quiet hours"
      about="No notifications between these times each day, such as 22:00-07:30."
    >
      <input
        id={id}
        type="text"
        className="hours"
        placeholder="None"
        value={typed ?? view.values["notifications.quiet_hours"] ?? ""}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={() => void commit()}
        onKeyDown={(event) => {
          if (keyName(event.nativeEvent) === "enter") void commit();
        }}
      />
    </Setting>
  );
}

function MutedProjects({ view }: { view: SettingsView }) {
  const { muted, unmuted, toggle } = useMuting();
  return (
    <Setting
      view={view}
      name="notifications.muted_projects"
      label="Muted projects"
      about="Their requests reach the inbox without a notification."
    >
      <div className="buttons muted-projects">
        {muted.map((project) => (
          <Button
            key={project}
            label={visibleLine(project)}
            aria-label={`Unmute ${visibleLine(project)}`}
            icon={<X />}
            onClick={() => toggle(project)}
          />
        ))}
        <Menu
          align="end"
          heading={unmuted.length === 0 ? "No other project has had a session" : undefined}
          trigger={<Button label="Mute a project" icon={<ChevronDown />} />}
          items={unmuted.map((project) => ({ label: <AgentText text={project} line />, run: () => toggle(project) }))}
        />
      </div>
    </Setting>
  );
}

export function Notifications() {
  const settings = useRead("settings.get", {});
  const view = settings.data;
  if (!view) return <Unread read={settings} what="the settings" />;
  return (
    <>
      <SwitchSetting
        view={view}
        name="notifications.paused"
        label="Pause notifications"
        about="The inbox and its count go on."
      />
      <Snooze view={view} />
      <QuietHours view={view} />
      <MutedProjects view={view} />
      <NumberSetting
        view={view}
        name="notifications.remind_after_secs"
        label="Remind me after"
        about="What still blocks an agent notifies once more. 0 is never."
        unit="seconds"
        least={0}
        most={SECONDS_IN_A_DAY}
      />
      {SWITCHES.map(([name, label, about]) => (
        <SwitchSetting key={name} view={view} name={name} label={label} about={about} />
      ))}
    </>
  );
}
