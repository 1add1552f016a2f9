import type { ComponentType } from "react";
import type { ScreenProps } from "../app/navigation";
import { t } from "../i18n/t";
import { ShortcutList } from "../keys/ShortcutList";
import { ActionsSection } from "./actions/ActionsSection";
import { Agents } from "./Agents";
import { Grants } from "./Grants";
import { General } from "./General";
import { Judge } from "./Judge";
import { Notifications } from "./Notifications";

interface SettingsSection {
  id: string;
  label: string;
  about: string;
  View: ComponentType<ScreenProps>;
  /** It lays out and scrolls the whole pane itself. */
  fills?: boolean;
}

export const SECTIONS: [SettingsSection, ...SettingsSection[]] = [
  { id: "general", label: t("General"), about: t("How Sayso looks and what it keeps."), View: General },
  { id: "agents", label: t("Agents"), about: t("Which agents bring their requests here."), View: Agents },
  { id: "rules", label: t("Permission rules"), about: t("What Sayso approves without asking you."), View: Grants },
  { id: "judge", label: t("Model judge"), about: t("A model can rate what no rule decides."), View: Judge },
  {
    id: "actions",
    label: t("Actions"),
    about: t("What can run from where. Ask sends it to your inbox first."),
    View: ActionsSection,
    fills: true,
  },
  {
    id: "notifications",
    label: t("Notifications"),
    about: t("What reaches you outside this window."),
    View: Notifications,
  },
  { id: "keyboard", label: t("Keyboard"), about: t("Single keys are off while you type."), View: ShortcutList },
];
