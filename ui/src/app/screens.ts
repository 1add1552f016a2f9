import {
  Clock,
  Ellipsis,
  FileText,
  Inbox,
  Layers,
  type LucideIcon,
  MessagesSquare,
  Settings2,
  Users,
} from "lucide-react";
import type { ComponentType } from "react";
import { onPhone } from "../api/place";
import { HistoryScreen } from "../history/HistoryScreen";
import { t } from "../i18n/t";
import { InboxScreen } from "../inbox/InboxScreen";
import { FriendsScreen } from "../linking/FriendsScreen";
import { MoreScreen } from "../phone/MoreScreen";
import { PromptsScreen } from "../prompts/PromptsScreen";
import { RoomsScreen } from "../rooms/RoomsScreen";
import { SessionsScreen } from "../sessions/SessionsScreen";
import { SettingsScreen } from "../settings/SettingsScreen";
import type { ScreenProps } from "./navigation";

export interface Screen {
  id: string;
  label: string;
  icon: LucideIcon;
  keys: string;
  View: ComponentType<ScreenProps>;
  /** The screen that leads to it, if the sidebar does not. */
  under?: string;
}

const under = onPhone ? "more" : undefined;

/** The sidebar, the palette, the keys and the shortcut sheet are all drawn from this table. */
export const SCREENS: Screen[] = [
  { id: "inbox", label: t("Inbox"), icon: Inbox, keys: "g i", View: InboxScreen },
  { id: "sessions", label: t("Sessions"), icon: Layers, keys: "g s", View: SessionsScreen },
  { id: "history", label: t("History"), icon: Clock, keys: "g h", View: HistoryScreen },
  { id: "prompts", label: t("Prompts"), icon: FileText, keys: "g p", View: PromptsScreen, under },
  { id: "rooms", label: t("Rooms"), icon: MessagesSquare, keys: "g r", View: RoomsScreen, under },
  ...(onPhone ? [] : [{ id: "friends", label: t("Friends"), icon: Users, keys: "g f", View: FriendsScreen }]),
  { id: "settings", label: t("Settings"), icon: Settings2, keys: "mod+,", View: SettingsScreen, under },
  ...(onPhone ? [{ id: "more", label: t("More"), icon: Ellipsis, keys: "g m", View: MoreScreen }] : []),
];
