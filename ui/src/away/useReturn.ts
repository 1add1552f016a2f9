import { useEffect } from "react";
import { MINUTE, SECOND } from "../text/time";

const LAST_SEEN = "last seen";
const AWAY_AFTER_MS = MINUTE;
const SIGNS_OF_LIFE = ["focus", "keydown", "pointerdown", "pointermove"];

/** Calls back when the person opens or touches the window after a pause, with the time at which they last did. */
export function useReturn(onReturn: (since: Date) => void) {
  useEffect(() => {
    function seen() {
      const [last, now] = [Number(localStorage.getItem(LAST_SEEN)), Date.now()];
      if (Math.abs(now - last) < SECOND) return;
      localStorage.setItem(LAST_SEEN, String(now));
      if (last > 0 && now - last >= AWAY_AFTER_MS) onReturn(new Date(last));
    }
    seen();
    for (const sign of SIGNS_OF_LIFE) window.addEventListener(sign, seen, true);
    return () => SIGNS_OF_LIFE.forEach((sign) => window.removeEventListener(sign, seen, true));
  }, [onReturn]);
}
