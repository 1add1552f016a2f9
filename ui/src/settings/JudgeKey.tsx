import { useId, useState } from "react";
import { call, type CallError, toCallError } from "../api/client";
import type { JudgeStatus, SettingsView } from "../api/generated";
import { act } from "../app/toasts";
import { Button } from "../components/Button";
import { ErrorLine } from "../components/States";
import { sentences, t } from "../i18n/t";
import { keyName } from "../keys/useKeys";
import { save, Setting } from "./Setting";

const STORES = { keyring: t("your system’s keyring"), file: t("a file that only you can read") };

function describe({ key, origin, local }: JudgeStatus, view: SettingsView): string {
  const store = STORES[key?.store ?? view.values["secrets.store"]];
  if (!key) return sentences(local && t("A local server needs none."), t("A key is kept in {store}.", { store }));
  if (key.origin === origin) return t("Kept in {store}, and sent only to {origin}.", { store, origin: key.origin });
  return t("Not in use: the key in {store} is for {origin}.", { store, origin: key.origin });
}

/** The key goes in and never comes back out. */
export function JudgeKey({ view, status }: { view: SettingsView; status: JudgeStatus }) {
  const id = useId();
  const [typed, setTyped] = useState("");
  const [saving, setSaving] = useState(false);
  const [error, setError] = useState<CallError | null>(null);
  const ready = typed.trim() !== "" && !saving;
  const inKeyring = view.values["secrets.store"] === "keyring";
  async function keep() {
    setSaving(true);
    setError(null);
    try {
      await call("judge.key.set", { key: typed });
      setTyped("");
    } catch (failure) {
      setError(toCallError(failure));
    }
    setSaving(false);
  }
  async function keepInFile() {
    if (await save("secrets.store", "file")) await keep();
  }
  return (
    <Setting view={view} name="secrets.store" label={t("Key")} about={describe(status, view)} field={id}>
      <div className="text-setting">
        <div className="judge-key">
          {status.origin && (
            <input
              id={id}
              type="password"
              autoComplete="off"
              placeholder={status.key ? t("Replace the key") : undefined}
              value={typed}
              onChange={(event) => setTyped(event.target.value)}
              onKeyDown={(event) => {
                if (ready && keyName(event.nativeEvent) === "enter") void keep();
              }}
            />
          )}
          {status.key && !typed ? (
            <Button label={t("Remove")} onClick={() => void act("judge.key.clear", {})} />
          ) : (
            <Button label={saving ? t("Saving…") : t("Save")} unavailable={!ready} onClick={() => void keep()} />
          )}
        </div>
        {error && <ErrorLine text={error.message} />}
        {error?.code === "unavailable" && inKeyring && (
          <Button label={t("Keep it in a file instead")} unavailable={!ready} onClick={() => void keepInFile()} />
        )}
        {!inKeyring && !status.key && (
          <Button
            label={t("Use the keyring instead")}
            tone="quiet"
            onClick={() => void save("secrets.store", "keyring")}
          />
        )}
      </div>
    </Setting>
  );
}
