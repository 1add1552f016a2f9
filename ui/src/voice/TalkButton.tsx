import { Mic } from "lucide-react";
import { type KeyboardEvent, useEffect } from "react";
import { useRead } from "../api/reads";
import { t } from "../i18n/t";
import { useKeys } from "../keys/useKeys";
import { hold } from "./talk";

const release = () => hold(false);

function onKeyDown(event: KeyboardEvent) {
  if (event.key !== " " && event.key !== "Enter") return;
  event.preventDefault();
  if (!event.repeat) hold(true);
}

export function TalkButton() {
  const isListening = useRead("voice.status", {}).data?.phase === "listening";
  useKeys({ v: () => hold(true) });
  useEffect(() => {
    const listening = new AbortController();
    for (const event of ["keyup", "pointerup", "pointercancel", "blur", "pagehide"])
      window.addEventListener(event, release, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  return (
    <button
      className="nav-item talk"
      title={t("Hold to talk")}
      aria-pressed={isListening}
      aria-keyshortcuts="V"
      onKeyDown={onKeyDown}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        hold(true);
      }}
    >
      <Mic />
      <span className="nav-label">{t("Hold to talk")}</span>
    </button>
  );
}
