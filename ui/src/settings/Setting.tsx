import { Lock } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import type { JsonValue, Settings, SettingsView } from "../api/generated";
import { act } from "../app/toasts";
import { Button } from "../components/Button";
import { ErrorLine } from "../components/States";
import { t } from "../i18n/t";
import { keyName } from "../keys/useKeys";

export type KeyOf<Value> = { [Key in keyof Settings]: Settings[Key] extends Value ? Key : never }[keyof Settings];

interface Props<Name> {
  view: SettingsView;
  name: Name;
  label: string;
  about: string;
}

export const save = (key: keyof Settings, value: JsonValue) => act("settings.set", { key, value });

interface ControlProps {
  label: string;
  about: string;
  field?: string;
  managed?: boolean;
  children: ReactNode;
}

/** One line of a settings page. */
export function Control({ label, about, field, managed, children }: ControlProps) {
  return (
    <div className="setting">
      <div>
        <label className="strong" htmlFor={field}>
          {label}
        </label>
        <p className="muted">{about}</p>
        {managed && (
          <p className="managed">
            <Lock /> {t("Limited by your administrator")}
          </p>
        )}
      </div>
      {children}
    </div>
  );
}

export function Setting({ view, name, ...props }: Props<keyof Settings> & ControlProps) {
  return <Control {...props} managed={view.managed.includes(name)} />;
}

export function SwitchSetting(props: Props<KeyOf<boolean>>) {
  const id = useId();
  return (
    <Setting {...props} field={id}>
      <input
        id={id}
        type="checkbox"
        role="switch"
        checked={props.view.values[props.name]}
        onChange={(event) => void save(props.name, event.target.checked)}
      />
    </Setting>
  );
}

export function ChoiceSetting({ choices, ...props }: Props<KeyOf<string>> & { choices: Record<string, string> }) {
  return (
    <Setting {...props}>
      <div className="segments" role="group" aria-label={props.label}>
        {Object.entries(choices).map(([value, label]) => (
          <Button
            key={value}
            label={label}
            aria-pressed={props.view.values[props.name] === value}
            onClick={() => void save(props.name, value)}
          />
        ))}
      </div>
    </Setting>
  );
}

export function NumberSetting({
  unit,
  least = 1,
  most,
  ...props
}: Props<KeyOf<number>> & { unit: string; least?: number; most: number }) {
  const id = useId();
  const stored = props.view.values[props.name];
  const [typed, setTyped] = useState<string | null>(null);
  const [wrong, setWrong] = useState(false);
  async function commit() {
    if (typed === null) return;
    const value = Number(typed);
    const valid = typed.trim() !== "" && Number.isInteger(value) && value >= least && value <= most;
    setWrong(!valid);
    if (!valid) return;
    if (value !== stored) await save(props.name, value);
    setTyped(null);
  }
  return (
    <Setting {...props} field={id}>
      <div className="number-setting">
        <input
          id={id}
          type="text"
          inputMode="numeric"
          aria-invalid={wrong}
          value={typed ?? stored}
          onChange={(event) => setTyped(event.target.value)}
          onBlur={() => void commit()}
          onKeyDown={(event) => {
            if (keyName(event.nativeEvent) === "enter") void commit();
          }}
        />
        <span className="muted">{unit}</span>
        {wrong && <ErrorLine text={t("Enter a whole number from {least} to {most}.", { least, most })} />}
      </div>
    </Setting>
  );
}
