import { useEffect, useState } from "react";
import { fineDuration, HOUR, MINUTE, SECOND, shortDuration } from "./time";

/** The time since a moment. It wakes only when its text would change. */
export function Age({ since, fine }: { since: string; fine?: boolean }) {
  const [ticks, setTicks] = useState(0);
  const age = Math.max(0, Date.now() - Date.parse(since));
  const step = age < (fine ? 10 * MINUTE : MINUTE) ? SECOND : age < HOUR ? MINUTE : HOUR;
  useEffect(() => {
    const timer = setTimeout(() => setTicks(ticks + 1), step - (age % step));
    return () => clearTimeout(timer);
  }, [age, step, ticks]);
  return <time dateTime={since}>{fine ? fineDuration(age) : shortDuration(age)}</time>;
}
