import { useEffect, useState } from "react";

export const ARMING_MS = 500;

/**
 * Whether a card that has just appeared takes answers. One that the person moved to does at once.
 * Any other waits for a pause in their typing, so that no key meant for something else can answer it.
 * So does a card whose `stakes` change, as when another request joins it.
 */
export function useArmed(deliberate: boolean, stakes = ""): boolean {
  const [armedFor, setArmedFor] = useState(deliberate ? stakes : null);
  const armed = armedFor === stakes;
  useEffect(() => {
    if (armed) return;
    let timer: number | undefined;
    const wait = () => {
      clearTimeout(timer);
      timer = window.setTimeout(() => setArmedFor(stakes), ARMING_MS);
    };
    wait();
    window.addEventListener("keydown", wait, true);
    return () => {
      clearTimeout(timer);
      window.removeEventListener("keydown", wait, true);
    };
  }, [armed, stakes]);
  return armed;
}
