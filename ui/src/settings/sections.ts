import type { ComponentType } from "react";
import type { ScreenProps } from "../app/navigation";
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
  { id: "general", label: "General", about: "How Sayso looks and what it keeps.", View: General },
  { id: "agents", label: "Agents", about: "Which agents bring their requests here.", View: Agents },
  { id: "rules", label: "Permission rules", about: "What Sayso approves without asking you.", View: Grants },
  { id: "judge", label: "Model judge", about: "A model can rate what no rule decides.", View: Judge },
  {
    id: "actions",
    label: "Actions",
    about: "What can run from where. Ask sends it to your inbox first.",
    View: ActionsSection,
    fills: true,
  },
  { id: "notifications", label: "Notifications", about: "What reaches you outside this window.", View: Notifications },
  { id: "keyboard", label: "Keyboard", about: "Single keys are off while you type.", View: ShortcutList },
];
