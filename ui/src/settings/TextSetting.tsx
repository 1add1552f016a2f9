import { useId, useState } from "react";
import type { SettingsView } from "../api/generated";
import { ErrorLine } from "../components/States";
import { keyName } from "../keys/useKeys";
import { type KeyOf, save, Setting } from "./Setting";

interface Props {
  view: SettingsView;
  name: KeyOf<string | null>;
  label: string;
  about: string;
  placeholder?: string;
  /** What an empty field saves. */
  empty?: "" | null;
  problem?: string | null;
}

/** Saved on Enter, or on leaving the field. What the core refuses stays there to be corrected. */
export function TextSetting({ problem, placeholder, empty = "", ...props }: Props) {
  const id = useId();
  const stored = props.view.values[props.name] ?? "";
  const [typed, setTyped] = useState<string | null>(null);

  async function commit() {
    if (typed === null) return;
    if (typed === stored || (await save(props.name, typed.trim() || empty)))
      setTyped((now) => (now === typed ? null : now));
  }

  return (
    <Setting {...props} field={id}>
      <div className="text-setting">
        <input
          id={id}
          type="text"
          spellCheck={false}
          autoCapitalize="off"
          placeholder={placeholder}
          aria-invalid={Boolean(problem)}
          value={typed ?? stored}
          onChange={(event) => setTyped(event.target.value)}
          onBlur={() => void commit()}
          onKeyDown={(event) => {
            if (keyName(event.nativeEvent) === "enter") void commit();
          }}
        />
        {problem && <ErrorLine text={problem} />}
      </div>
    </Setting>
  );
}
