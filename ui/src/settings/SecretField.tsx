import { useState } from "react";
import { type CallError, toCallError } from "../api/client";
import type { SettingsView } from "../api/generated";
import { Button } from "../components/Button";
import { ErrorLine } from "../components/States";
import { t } from "../i18n/t";
import { keyName } from "../keys/useKeys";
import { save } from "./Setting";

interface Props {
  id: string;
  view: SettingsView;
  isKept: boolean;
  /** Left out while there is nothing that a secret could be for. */
  keep?: (secret: string) => Promise<unknown>;
  remove: () => unknown;
}

/** The secret goes in and never comes back out. */
export function SecretField({ id, view, isKept, keep, remove }: Props) {
  const [typed, setTyped] = useState("");
  const [saving, setSaving] = useState(false);
  const [error, setError] = useState<CallError | null>(null);
  const ready = typed.trim() !== "" && !saving;
  const inKeyring = view.values["secrets.store"] === "keyring";
  async function submit() {
    setSaving(true);
    setError(null);
    try {
      await keep?.(typed);
      setTyped("");
    } catch (failure) {
      setError(toCallError(failure));
    }
    setSaving(false);
  }
  async function keepInFile() {
    if (await save("secrets.store", "file")) await submit();
  }
  return (
    <div className="text-setting">
      <div className="secret-field">
        {keep && (
          <input
            id={id}
            type="password"
            autoComplete="off"
            placeholder={isKept ? t("Replace the key") : undefined}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
            onKeyDown={(event) => {
              if (ready && keyName(event.nativeEvent) === "enter") void submit();
            }}
          />
        )}
        {isKept && !typed ? (
          <Button label={t("Remove")} onClick={remove} />
        ) : (
          <Button label={saving ? t("Saving…") : t("Save")} unavailable={!ready} onClick={() => void submit()} />
        )}
      </div>
      {error && <ErrorLine text={error.message} />}
      {error?.code === "unavailable" && inKeyring && (
        <Button label={t("Keep it in a file instead")} unavailable={!ready} onClick={() => void keepInFile()} />
      )}
      {!inKeyring && !isKept && (
        <Button
          label={t("Use the keyring instead")}
          tone="quiet"
          onClick={() => void save("secrets.store", "keyring")}
        />
      )}
    </div>
  );
}
