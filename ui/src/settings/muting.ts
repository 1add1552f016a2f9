import { useRead } from "../api/reads";
import { save } from "./Setting";

/** The projects that are muted, and those with a session that are not. */
export function useMuting() {
  const muted = useRead("settings.get", {}).data?.values["notifications.muted_projects"] ?? [];
  const known = new Set(useRead("session.list", {}).data?.flatMap(({ project }) => project ?? []));
  return {
    muted,
    unmuted: [...known].filter((project) => !muted.includes(project)),
    toggle: (project: string) => {
      const next = muted.includes(project) ? muted.filter((other) => other !== project) : [...muted, project];
      void save("notifications.muted_projects", next);
    },
  };
}
