import { Command } from "cmdk";
import { useState } from "react";
import { useRead } from "../api/reads";
import { Dialog } from "../components/Dialog";
import { t } from "../i18n/t";
import { Keys } from "../keys/Keys";
import { JUMP_KEYS } from "../sessions/SessionButtons";
import { jump, resume, sessionInView, showLogs } from "../sessions/terminal";
import { useMuting } from "../settings/muting";
import { SECTIONS } from "../settings/sections";
import { save } from "../settings/Setting";
import { SNOOZES } from "../settings/snooze";
import { AgentText } from "../text/AgentText";
import { matches } from "../text/search";
import { sessionTitle } from "../text/words";
import { navigate, overlay } from "./navigation";
import { SCREENS } from "./screens";
import { act } from "./toasts";

const MOST_PER_GROUP = 8;

interface Entry {
  id: string;
  label: string;
  hint?: string;
  keys?: string;
  run: () => unknown;
}

const setTheme = (value: string) => save("appearance.theme", value);

const COMMANDS: Entry[] = [
  { id: "shortcuts", label: t("Show all shortcuts"), keys: "?", run: () => overlay.set("shortcuts") },
  {
    id: "sample",
    label: t("Send a sample request"),
    run: () => act("request.sample", {}).then(() => navigate("inbox")),
  },
  { id: "clear", label: t("Clear all notices"), run: () => act("notice.dismiss", {}) },
  { id: "light", label: t("Use the light theme"), run: () => setTheme("light") },
  { id: "dark", label: t("Use the dark theme"), run: () => setTheme("dark") },
  { id: "system", label: t("Use the system’s theme"), run: () => setTheme("system") },
];

/** Finds and opens things. It never answers a request, because it shows too little of one. */
export function Palette({ onClose }: { onClose: () => void }) {
  const [query, setQuery] = useState("");
  const requests = useRead("inbox.get", {}).data?.requests ?? [];
  const sessions = useRead("session.list", {}).data ?? [];
  const inView = sessionInView.useValue();
  const values = useRead("settings.get", {}).data?.values;
  const { muted, unmuted, toggle } = useMuting();
  const pause = (key: "triage.paused" | "notifications.paused", pausing: string, resuming: string) => ({
    id: key,
    label: values?.[key] ? resuming : pausing,
    run: () => save(key, !values?.[key]),
  });
  const groups: Record<string, Entry[]> = {
    [t("This session")]: inView
      ? [
          { id: "jump", label: t("Jump to terminal"), keys: JUMP_KEYS, run: () => jump(inView) },
          { id: "logs", label: t("Show the logs"), run: () => showLogs(inView) },
          ...(sessions.some(({ key, status }) => key === inView && status === "ended")
            ? [{ id: "resume", label: t("Resume the session"), run: () => resume(inView) }]
            : []),
        ]
      : [],
    [t("Go to")]: SCREENS.map(({ id, label, keys }) => ({ id, label, keys, run: () => navigate(id) })),
    [t("Requests")]: requests.map(({ id, summary, project, asker }) => ({
      id,
      label: summary,
      hint: [project, asker].filter(Boolean).join(" · "),
      run: () => navigate("inbox", { request: id }),
    })),
    [t("Sessions")]: sessions.map((session) => ({
      id: session.key,
      label: sessionTitle(session),
      hint: [session.project, session.agent_name, session.branch].filter(Boolean).join(" · "),
      run: () => navigate("sessions", { session: session.key }),
    })),
    [t("Commands")]: [...COMMANDS, pause("triage.paused", t("Pause auto-approval"), t("Resume auto-approval"))],
    [t("Notifications")]: [
      pause("notifications.paused", t("Pause notifications"), t("Resume notifications")),
      ...SNOOZES.map(({ command, run }) => ({ id: command, label: command, run })),
      ...[...muted, ...unmuted].map((project) => ({
        id: `mute ${project}`,
        label: muted.includes(project)
          ? t("Unmute the project {project}", { project })
          : t("Mute the project {project}", { project }),
        run: () => toggle(project),
      })),
    ],
    [t("Settings")]: SECTIONS.map(({ id, label }) => ({ id, label, run: () => navigate("settings", { section: id }) })),
  };
  return (
    <Dialog title={t("Commands")} bare onClose={onClose}>
      <Command label={t("Search commands")} shouldFilter={false} loop>
        <Command.Input
          placeholder={t("Search screens, requests, sessions and commands")}
          value={query}
          onValueChange={setQuery}
        />
        <Command.List>
          <Command.Empty>{t("Nothing matches.")}</Command.Empty>
          {Object.entries(groups).map(([heading, entries]) => {
            const found = entries.filter(({ label, hint }) => matches(query, [label, hint])).slice(0, MOST_PER_GROUP);
            if (found.length === 0) return null;
            return (
              <Command.Group key={heading} heading={heading}>
                {found.map(({ id, label, hint, keys, run }) => (
                  <Command.Item
                    key={id}
                    value={`${heading} ${id}`}
                    onSelect={() => {
                      onClose();
                      run();
                    }}
                  >
                    <AgentText className="clip" text={label} line />
                    {hint && <AgentText className="clip muted" text={hint} line />}
                    {keys && <Keys keys={keys} />}
                  </Command.Item>
                ))}
              </Command.Group>
            );
          })}
        </Command.List>
      </Command>
    </Dialog>
  );
}
