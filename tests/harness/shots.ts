import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { AXE, INJECTED, MISFITS } from "./page-checks";
import { paths } from "./paths";
import { until } from "./wait";
import type { Window } from "./window";

/** Saves the window in both themes, once its colours have settled. */
export async function shoot(window: Window, name: string): Promise<void> {
  for (const theme of ["dark", "light"]) {
    await window.evaluate(`document.documentElement.dataset.theme = "${theme}";
      return Promise.allSettled(document.getAnimations().map(({ finished }) => finished)).then(() => null)`);
    await window.screenshot(join(paths.output, `${name}-${theme}.png`));
  }
}

export async function expectNone(window: Window, name: string, check: string): Promise<void> {
  expect.soft(await window.evaluate<string[]>(check), name).toEqual([]);
}

export async function loadAxe(window: Window): Promise<void> {
  if (await window.evaluate<boolean>("return !window.axe"))
    await window.evaluate(`${readFileSync(paths.axe, "utf8")}\n`);
}

export async function widthIs(window: Window, width: number): Promise<void> {
  const isThatWide = async () => Math.abs((await window.evaluate<number>("return innerWidth")) - width) <= 1;
  await until(`a page ${width} wide`, isThatWide);
}

/** The narrowest window, and the room that the usual one has at 200% zoom. */
const SMALL_SIZES = [
  [480, 700],
  [640, 400],
] as const;

/** The tour's checks, for a screen that it cannot reach alone. The window is then as it was. */
export async function inspect(window: Window, name: string): Promise<void> {
  await shoot(window, name);
  await loadAxe(window);
  for (const check of [AXE, INJECTED, MISFITS]) await expectNone(window, name, check);
  const [usualWidth, usualHeight] = await window.evaluate<[number, number]>("return [innerWidth, innerHeight]");
  for (const [width, height] of SMALL_SIZES) {
    await window.resize(width, height);
    await widthIs(window, width);
    const showsOnlyAList = "return !document.querySelector('.detail-pane') && !!document.querySelector('.list-pane')";
    if (await window.evaluate<boolean>(showsOnlyAList)) {
      await expectNone(window, `${name}, its list at ${width}`, MISFITS);
      await window.press("ArrowRight");
    }
    await window.screenshot(join(paths.output, `${name}-${width}.png`));
    await expectNone(window, `${name} at ${width}`, MISFITS);
  }
  await window.resize(usualWidth, usualHeight);
  await widthIs(window, usualWidth);
}
