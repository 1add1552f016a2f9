import type { ComponentProps, ReactNode } from "react";
import { Keys, spokenKeys } from "../keys/Keys";

interface Props extends Omit<ComponentProps<"button">, "children" | "disabled"> {
  label: string;
  tone?: "primary" | "plain" | "quiet" | "danger";
  /** Shown as a key cap. Binding it is up to the caller. */
  keys?: string;
  /** Does nothing, yet keeps its place and its focus. */
  unavailable?: boolean;
  icon?: ReactNode;
  iconOnly?: boolean;
}

export function Button({ label, tone = "plain", keys, unavailable, icon, iconOnly, className = "", ...props }: Props) {
  return (
    <button
      type="button"
      {...props}
      className={`button ${tone} ${className}`}
      aria-label={props["aria-label"] ?? label}
      aria-disabled={unavailable || undefined}
      // In this attribute a space means "or", so a sequence cannot be named.
      aria-keyshortcuts={keys && !keys.includes(" ") ? spokenKeys(keys) : undefined}
      onClick={(event) => (unavailable ? event.preventDefault() : props.onClick?.(event))}
      onKeyDown={(event) => {
        // A held Enter would press whichever button gets the focus next.
        if (event.repeat && event.key === "Enter") event.preventDefault();
        else props.onKeyDown?.(event);
      }}
    >
      {!iconOnly && <span>{label}</span>}
      {icon}
      {keys && <Keys keys={keys} silent />}
    </button>
  );
}
