// How the app fits into the desktop: at login, by a shortcut, on the PATH, and with news of a release.

import { useMutation } from "@tanstack/react-query";
import { useId } from "react";
import { call } from "../api/client";
import type { SettingsView } from "../api/generated";
import { FROM_DISK, useRead } from "../api/reads";
import { act, toast, toastFailure } from "../app/toasts";
import { Button } from "../components/Button";
import { ErrorLine } from "../components/States";
import { sentences, t } from "../i18n/t";
import { Control } from "./Setting";
import { TextSetting } from "./TextSetting";

export function LinkCli() {
  async function link() {
    const linked = await act("cli.link", {});
    if (linked)
      toast({
        text: sentences(t("Linked as {path}.", { path: linked.path }), linked.note),
        stays: linked.note !== null,
      });
  }
  return <Button label={t("Put sayso on the PATH")} onClick={() => void link()} />;
}

function CheckForUpdate() {
  const check = useMutation({
    mutationFn: () => call("update.check", {}),
    networkMode: "always",
    onError: toastFailure,
    onSuccess: ({ current, newer }) =>
      toast({
        text: newer
          ? t("Sayso {newer} is out. You have {current}.", { newer, current })
          : t("Sayso {current} is the latest.", { current }),
      }),
  });
  return (
    <Control
      label={t("Updates")}
      about={t("A newer version gets a notice in the inbox. Nothing is installed for you.")}
    >
      <Button
        label={check.isPending ? t("Checking…") : t("Check now")}
        unavailable={check.isPending}
        onClick={() => check.mutate()}
      />
    </Control>
  );
}

export function Desktop({ view }: { view: SettingsView }) {
  const id = useId();
  const { data: status, error } = useRead("desktop.status", {}, FROM_DISK);
  return (
    <>
      <Control label={t("Start at login")} about={t("Sayso starts in the tray, without its window.")} field={id}>
        <input
          id={id}
          type="checkbox"
          role="switch"
          checked={status?.start_at_login ?? false}
          disabled={!status}
          onChange={({ target }) => void act("autostart.set", { enabled: target.checked })}
        />
      </Control>
      {error && <ErrorLine text={error.message} />}
      <TextSetting
        view={view}
        name="shortcut.oldest"
        label={t("Global shortcut")}
        about={t("Opens the oldest waiting request from any program. Write it like Ctrl+Alt+Shift+Y.")}
        placeholder={t("None")}
        empty={null}
        problem={status?.shortcut_problem}
      />
      {status?.offers_cli_link && (
        <Control label={t("Command line")} about={t("Makes the sayso command available in your terminal.")}>
          <LinkCli />
        </Control>
      )}
      <TextSetting
        view={view}
        name="updates.feed"
        label={t("Release feed")}
        about={t("The address of a list of GitHub releases, read at most once a day. Empty for off.")}
        placeholder={t("Off")}
        problem={status?.update_problem}
      />
      {view.values["updates.feed"] && <CheckForUpdate />}
    </>
  );
}
