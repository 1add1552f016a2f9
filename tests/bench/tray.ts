import { setTimeout as pause } from "node:timers/promises";
import { App, Desktop, Inbox, paths, until, type Sandbox } from "../harness";
import { Core } from "./core";
import type { Figure } from "./measurement";
import { childrenOf, memoryOf, nameOf } from "./process";
import { REQUESTS_PER_SESSION, workThrough } from "./traffic";

const SETTLING_MS = 3_000;

/** Its memory in the tray: before it has had a window, and after one was opened and closed. */
async function memoryInTheTray(desktop: Desktop, binary: string, work?: () => Promise<void>): Promise<number[]> {
  const app = App.startUndriven(desktop, binary, ["--background"]);
  const { pid } = app.program;
  const hasPage = () =>
    childrenOf(pid).some((child) => nameOf(child).startsWith("WebKitWebProc") && memoryOf(child) > 0);
  await app.trayEntry("Open Sayso");
  await work?.();
  await pause(SETTLING_MS);
  const before = memoryOf(pid);

  await app.chooseInTray("Open Sayso");
  await until("the window and its page", async () => (await app.hasWindow()) && hasPage());
  await pause(SETTLING_MS);
  await app.closeWindow();
  await until("the page's process to end", () => !hasPage());
  await pause(SETTLING_MS);
  await app.trayEntry("Open Sayso");
  const after = memoryOf(pid);
  await app.program.destroy();
  return [before, after];
}

/** The released app, once it has handled 1,000 requests, against an empty Tauri app. One runs at a time. */
export async function appInTheTray(sandbox: Sandbox): Promise<Figure[]> {
  const desktop = await Desktop.start(sandbox);
  const empty = await memoryInTheTray(desktop, paths.emptyApp);
  const sayso = await memoryInTheTray(desktop, paths.releaseDesktop, async () => {
    await new Inbox(sandbox, paths.releaseSayso).ready();
    await workThrough(sandbox, Core.of(sandbox), { from: 0, to: 1_000 / REQUESTS_PER_SESSION });
  });
  return ["The app in the tray, above an empty one", "The same, after a window was closed"].map((name, state) => {
    const [ours = NaN, theirs = NaN] = [sayso[state], empty[state]];
    const detail = `${ours.toFixed(1)} MiB − ${theirs.toFixed(1)} MiB`;
    return { name, value: ours - theirs, unit: "MiB", target: 25, detail };
  });
}
