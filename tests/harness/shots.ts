import { join } from "node:path";
import { paths } from "./paths";
import type { Window } from "./window";

/** Saves the window in both themes, once its colours have settled. */
export async function shoot(window: Window, name: string): Promise<void> {
  for (const theme of ["dark", "light"]) {
    await window.evaluate(`document.documentElement.dataset.theme = "${theme}";
      return Promise.allSettled(document.getAnimations().map(({ finished }) => finished)).then(() => null)`);
    await window.screenshot(join(paths.output, `${name}-${theme}.png`));
  }
}
