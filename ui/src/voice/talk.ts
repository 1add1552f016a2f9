import { call, toCallError } from "../api/client";
import { toastFailure } from "../app/toasts";

let isHeld = false;
/** Calls wait in line, so that a release never overtakes its press. */
let line: Promise<unknown> = Promise.resolve();

export function hold(held: boolean) {
  if (held === isHeld) return;
  isHeld = held;
  line = line
    .then(() => call("voice.talk", { held }))
    .catch((error: unknown) => {
      // Any other failure is in the conversation, which the bar shows.
      if (held && toCallError(error).code === "disabled") toastFailure(error);
    });
}
