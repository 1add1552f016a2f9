import type { ComponentProps } from "react";

interface Props extends Omit<ComponentProps<"input">, "onChange"> {
  label: string;
  onChange: (value: string) => void;
}

export function TextField({ label, onChange, ...props }: Props) {
  return (
    <label className="labelled">
      {label}
      <input
        type="text"
        name={label}
        spellCheck={false}
        {...props}
        onChange={(event) => onChange(event.target.value)}
      />
    </label>
  );
}
