import { useId } from "react";
import { call } from "../api/client";
import type { JudgeStatus, SettingsView } from "../api/generated";
import { act } from "../app/toasts";
import { sentences, t } from "../i18n/t";
import { SecretField } from "./SecretField";
import { Setting } from "./Setting";

const STORES = { keyring: t("your system’s keyring"), file: t("a file that only you can read") };

function describe({ key, origin, local }: JudgeStatus, view: SettingsView): string {
  const store = STORES[key?.store ?? view.values["secrets.store"]];
  if (!key) return sentences(local && t("A local server needs none."), t("A key is kept in {store}.", { store }));
  if (key.origin === origin) return t("Kept in {store}, and sent only to {origin}.", { store, origin: key.origin });
  return t("Not in use: the key in {store} is for {origin}.", { store, origin: key.origin });
}

export function JudgeKey({ view, status }: { view: SettingsView; status: JudgeStatus }) {
  const id = useId();
  return (
    <Setting view={view} name="secrets.store" label={t("Key")} about={describe(status, view)} field={id}>
      <SecretField
        id={id}
        view={view}
        isKept={status.key !== null}
        keep={status.origin ? (key) => call("judge.key.set", { key }) : undefined}
        remove={() => act("judge.key.clear", {})}
      />
    </Setting>
  );
}
