// The life of the app: its window, its tray icon, and who holds the inbox.

import { connect } from "node:net";
import { once } from "node:events";
import { join } from "node:path";
import { expect } from "vitest";
import { App, bash, decisionOf, paths, until } from "./harness";
import { test } from "./harness/test";
import { freePort } from "./harness/webdriver";

test("closing the window leaves the inbox running, and a second launch opens it", async ({
  desktop,
  inbox,
  session,
}) => {
  const app = await App.start(desktop);
  await app.window();
  await app.closeWindow();

  const hook = session.askToRun("touch while-closed");
  await inbox.asked("touch while-closed");
  await app.trayEntry("1 thing needs you");
  expect(await app.hasWindow()).toBe(false);

  expect(await desktop.sandbox.run(paths.desktop)).toContain("running already");
  await (await app.window()).click("button", "Allow");
  expect(await decisionOf(hook)).toEqual({ behavior: "allow" });
});

test("there is one app for each data folder", async ({ desktop, sandbox }) => {
  await (await App.start(desktop)).window();
  await sandbox.run(paths.desktop);

  const other = sandbox.start(paths.desktop, [], { env: { SAYSO_HOME: join(sandbox.folder, "other") } });

  await until("the other folder's window", async () => (await desktop.windows()).length > 1);
  expect([other.running, (await desktop.windows()).length]).toEqual([true, 2]);
});

test("the tray counts requests and finished turns, opens the window and quits", async ({ app, inbox, session }) => {
  await app.trayEntry("Nothing needs you");
  await session.finishTurn("Tidy up", "All tidy.");
  inbox.start("ask", "Ship it?");
  await app.trayEntry("2 things need you");

  await app.chooseInTray("Open Sayso");
  await (await app.window()).shows("Ship it?");

  await app.chooseInTray("Quit");
  expect((await app.program.ended()).code).toBe(0);
});

test("without the tray's library or a session bus, the app still works", async ({ desktop, sandbox, session }) => {
  // The loader stops at the first file of the right name, and these are no libraries.
  const LD_LIBRARY_PATH = sandbox.makeFolder("lib");
  for (const name of ["libayatana-appindicator3", "libappindicator3"]) {
    for (const ending of [".so", ".so.1"]) sandbox.write(`lib/${name}${ending}`, "");
  }
  const DBUS_SESSION_BUS_ADDRESS = `unix:path=${sandbox.folder}/no-bus`;
  const app = await App.start(desktop, [], { LD_LIBRARY_PATH, DBUS_SESSION_BUS_ADDRESS });
  const hook = session.askToRun("touch no-tray");

  await (await app.window()).click("button", "Allow");

  expect(await decisionOf(hook)).toEqual({ behavior: "allow" });
  expect(app.program.stderr).toContain("without a tray icon");
});

test("Claude Code's request survives kill -9 of the app", async ({ app, desktop, claude, inbox, sandbox }) => {
  claude.model.will(bash("touch survivor"));
  await claude.start("Make a file");
  const request = await inbox.asked("touch survivor");

  await app.program.stop("SIGKILL");
  await (await (await App.start(desktop)).window()).click("button", "Allow");

  await inbox.reaches(request, "executed");
  expect(sandbox.projectHas("survivor")).toBe(true);
  expect(await inbox.requests("all")).toHaveLength(1);
});

test("the app takes over from sayso serve, and gives the inbox back on SIGTERM", async ({
  dunst,
  desktop,
  inbox,
  session,
}) => {
  const server = await inbox.serve();
  const early = session.askToRun("touch before-the-app");
  await inbox.asked("touch before-the-app");

  const app = await App.start(desktop);
  await (await app.window()).click("button", "Allow");
  expect(await decisionOf(early)).toEqual({ behavior: "allow" });

  const late = session.askToRun("touch after-the-app");
  const banner = await dunst.shows("touch after-the-app");
  expect(await app.program.stop("SIGTERM")).toBe(0);
  await dunst.withdrawn(banner);

  await inbox.cli("reply", "y", (await inbox.asked("touch after-the-app")).id);
  expect(await decisionOf(late)).toEqual({ behavior: "allow" });
  expect(server.running).toBe(true);
});

test("a core that cannot start says why, in a window too", async ({ desktop, sandbox }) => {
  const SAYSO_HOME = sandbox.write("a-file", "");
  const app = sandbox.start(paths.desktop, [], { env: { SAYSO_HOME } });

  await desktop.close("Sayso could not start");

  const { code, stderr } = await app.ended();
  expect(code).toBe(1);
  expect(stderr).toContain(`Cannot create the data folder ${SAYSO_HOME}`);
});

test("without a display, the app points to sayso serve", async ({ sandbox }) => {
  const { code, stderr } = await sandbox.start(paths.desktop).ended();
  expect(code).toBe(1);
  expect(stderr).toContain("sayso serve");
});

test("the page cannot leave the app, reach a server or use Tauri's other powers", async ({ window, claude }) => {
  const elsewhere = claude.model.url;
  const blocked = await window.evaluate<string>(
    `return new Promise((resolve) => {
       addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
       fetch(arguments[0], { mode: "no-cors" }).then(() => resolve("fetched"), () => {});
     })`,
    elsewhere,
  );
  expect(blocked).toBe("connect-src");

  const call = `return window.__TAURI_INTERNALS__.invoke(...arguments).then(() => "done", String)`;
  expect(await window.evaluate(call, "plugin:event|emit", { event: "navigate" })).toContain("not allowed");

  await window.evaluate("window.isTheSamePage = true; location.href = arguments[0]", elsewhere);
  await window.click("button", /^History/);
  expect(await window.evaluate("return [location.protocol, window.isTheSamePage]")).toEqual(["tauri:", true]);
});

test("the app as shipped lets no driver attach", async ({ desktop, sandbox }) => {
  const port = await freePort();
  const env = { TAURI_WEBVIEW_AUTOMATION: "true", WEBKIT_INSPECTOR_SERVER: `127.0.0.1:${port}` };
  const app = sandbox.start(paths.shippedDesktop, [], { env });
  await desktop.window("Sayso");
  // WebKit opens the port before it starts the page's process.
  await until("the page's process", () => sandbox.run("pgrep", ["-g", String(app.pid), "WebKitWebProc"]));

  await expect(once(connect(port, "127.0.0.1"), "connect")).rejects.toThrow("ECONNREFUSED");
});
