import { join } from "node:path";
import { test as base } from "vitest";
import { App } from "./app";
import { Claude } from "./claude";
import { Codex } from "./codex";
import { Desktop } from "./desktop";
import { Dunst } from "./dunst";
import { FakeSession } from "./fake-session";
import { Gemini } from "./gemini";
import { Inbox } from "./inbox";
import { paths } from "./paths";
import { Sandbox } from "./sandbox";
import type { Window } from "./window";

interface Fixtures {
  sandbox: Sandbox;
  /** Not running, unless the test takes `app` or `window`, or calls `serve()`. */
  inbox: Inbox;
  desktop: Desktop;
  dunst: Dunst;
  /** Started in the tray. */
  app: App;
  /** Of an app that was started with its window. A test takes this or `app`. */
  window: Window;
  claude: Claude;
  gemini: Gemini;
  codex: Codex;
  session: FakeSession;
}

/** A test gets only what it names, started for it alone. */
export const test = base.extend<Fixtures>({
  sandbox: async ({ task }, use) => {
    const sandbox = new Sandbox();
    await use(sandbox);
    if (task.result?.state === "fail") {
      const folder = join(paths.output, task.name.replaceAll(/\W+/g, "-"));
      await sandbox.saveEvidence(folder);
      console.error(`Screens and logs of this test are in ${folder}`);
    }
    await sandbox.close();
  },
  inbox: ({ sandbox }, use) => use(new Inbox(sandbox)),
  desktop: async ({ sandbox }, use) => use(await Desktop.start(sandbox)),
  dunst: async ({ desktop }, use) => use(await Dunst.start(desktop)),
  app: async ({ desktop }, use) => use(await App.start(desktop, ["--background"])),
  window: async ({ desktop }, use) => use(await (await App.start(desktop)).window()),
  claude: async ({ inbox }, use) => use(await Claude.connect(inbox)),
  gemini: async ({ inbox }, use) => use(await Gemini.connect(inbox)),
  codex: async ({ inbox }, use) => use(await Codex.connect(inbox)),
  session: ({ inbox }, use) => use(new FakeSession(inbox)),
});
