import type { ComponentType } from "react";
import { onPhone } from "../api/place";
import type { ScreenProps } from "../app/navigation";
import { t } from "../i18n/t";
import { ShortcutList } from "../keys/ShortcutList";
import { MachinesSection } from "../linking/MachinesSection";
import { RoomsSection } from "../rooms/RoomsSection";
import { VoiceSection } from "../voice/VoiceSection";
import { ActionsSection } from "./actions/ActionsSection";
import { Agents } from "./Agents";
import { Devices } from "./devices/Devices";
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

const RULES = {
  id: "rules",
  label: t("Permission rules"),
  about: t("What Sayso approves without asking you."),
  View: Grants,
};
const ACTIONS = {
  id: "actions",
  label: t("Actions"),
  about: t("What can run from where. Ask sends it to your inbox first."),
  View: ActionsSection,
  fills: true,
};

const AT_THE_DESK: [SettingsSection, ...SettingsSection[]] = [
  { id: "general", label: t("General"), about: t("How Sayso looks and what it keeps."), View: General },
  { id: "agents", label: t("Agents"), about: t("Which agents bring their requests here."), View: Agents },
  RULES,
  { id: "judge", label: t("Model judge"), about: t("A model can rate what no rule decides."), View: Judge },
  ACTIONS,
  {
    id: "notifications",
    label: t("Notifications"),
    about: t("What reaches you outside this window."),
    View: Notifications,
  },
  { id: "voice", label: t("Voice"), about: t("Hear what is waiting, and answer it aloud."), View: VoiceSection },
  { id: "devices", label: t("Devices"), about: t("Answer from a phone when you are away."), View: Devices },
  {
    id: "machines",
    label: t("Machines"),
    about: t("Bring your servers’ requests to this inbox."),
    View: MachinesSection,
  },
  { id: "rooms", label: t("Rooms"), about: t("Where your agent meets other people’s."), View: RoomsSection },
  { id: "keyboard", label: t("Keyboard"), about: t("Single keys are off while you type."), View: ShortcutList },
];

export const SECTIONS: typeof AT_THE_DESK = onPhone ? [RULES, ACTIONS] : AT_THE_DESK;
