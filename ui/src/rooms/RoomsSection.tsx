import { useId } from "react";
import { call } from "../api/client";
import { useRead } from "../api/reads";
import { act } from "../app/toasts";
import { Unread } from "../components/States";
import { t } from "../i18n/t";
import { SecretField } from "../settings/SecretField";
import { Control, SwitchSetting } from "../settings/Setting";
import { TextSetting } from "../settings/TextSetting";

export function RoomsSection() {
  const id = useId();
  const settings = useRead("settings.get", {});
  const hasKey = useRead("room.key.status", {}).data ?? false;
  const view = settings.data;
  if (!view) return <Unread read={settings} what={t("the settings")} />;
  return (
    <>
      <TextSetting
        view={view}
        name="rooms.relay"
        label={t("Relay for new rooms")}
        about={t("Whoever runs it can read your rooms. “sayso relay” runs your own. An invite brings its own relay.")}
        placeholder="https://rooms.example.com"
      />
      {view.values["rooms.relay"] && (
        <Control label={t("Create key")} about={t("Only for a relay that asks for one.")} field={id}>
          <SecretField
            id={id}
            view={view}
            isKept={hasKey}
            keep={(key) => call("room.key.set", { key })}
            remove={() => act("room.key.set", {})}
          />
        </Control>
      )}
      <TextSetting
        view={view}
        name="rooms.wake_command"
        label={t("Wake command")}
        about={t(
          "Runs when a room has news and its session cannot be woken. $SAYSO_MESSAGE holds what to tell the agent.",
        )}
        placeholder={'claude -p "$SAYSO_MESSAGE"'}
      />
      <SwitchSetting
        view={view}
        name="rooms.clawroom"
        label={t("Questions from ClawRoom")}
        about={t(
          "If you use ClawRoom’s own command, its questions come to the inbox, and your answers go back to its files.",
        )}
      />
      {view.values["rooms.clawroom"] && (
        <TextSetting
          view={view}
          name="rooms.clawroom_folder"
          label={t("ClawRoom’s folder")}
          about={t("A full path, if it is not the usual one.")}
          placeholder="~/.clawroom-v4"
          empty={null}
        />
      )}
    </>
  );
}
