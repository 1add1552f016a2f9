import { Search } from "lucide-react";
import { useRef } from "react";
import { t } from "../i18n/t";
import { Keys } from "../keys/Keys";
import { keyName, useKeys } from "../keys/useKeys";

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
  /** Frameless until it is used, for a list's header. */
  compact?: boolean;
}

export function SearchField({ label, value, onChange, compact }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const focus = () => {
    input.current?.focus();
    input.current?.select();
  };
  useKeys({ "/": focus, escape: value ? () => onChange("") : undefined });
  return (
    <label className={`search ${compact ? "compact" : ""}`}>
      <Search />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={compact ? t("Search") : label}
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={(event) => {
          if (["enter", "arrowdown"].includes(keyName(event.nativeEvent) ?? "")) event.currentTarget.blur();
        }}
      />
      {!compact && <Keys keys="/" silent />}
    </label>
  );
}
