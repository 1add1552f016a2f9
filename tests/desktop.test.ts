// The app on a real desktop: login, the shortcut, the window's size, the badge, and notifications that cannot show.

import { existsSync, linkSync, copyFileSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { App, type Desktop, Dunst, FakeSession, Inbox, paths, type Sandbox, until } from "./harness";
import { test } from "./harness/test";

const status = (inbox: Inbox) => inbox.run("desktop.status", {});

/** Both programs in another folder. */
function install(sandbox: Sandbox, name: string): Inbox {
  const folder = sandbox.makeFolder(name);
  for (const [program, copy] of [
    [paths.sayso, join(folder, "sayso")],
    [paths.desktop, join(folder, "sayso-desktop")],
  ] as const) {
    try {
      linkSync(program, copy);
    } catch {
      copyFileSync(program, copy);
    }
  }
  return new Inbox(sandbox, join(folder, "sayso"));
}

async function twoRequests(inbox: Inbox): Promise<void> {
  for (const [name, command] of [
    ["oldest", "touch oldest"],
    ["newest", "sudo rm -rf /srv/newest"],
  ] as const) {
    new FakeSession(inbox).ask("Bash", { command, description: `Words about the ${name}` });
    await inbox.asked(command);
  }
}

/** Until the app has taken the keys, a press goes nowhere. */
function pressUntilOpen(desktop: Desktop, app: App, keys: string) {
  return until(`${keys} to open the window`, async () => {
    await desktop.sandbox.run("xdotool", ["key", keys]);
    return app.hasWindow();
  });
}

test("the login entry starts the app in the tray, and goes with uninstall", async ({ desktop, sandbox }) => {
  const inbox = install(sandbox, 'my "apps" $HOME \\ here');
  const server = await inbox.serve();
  const entry = join(sandbox.home, ".config/autostart/sayso-desktop.desktop");
  expect((await status(inbox)).start_at_login).toBe(false);
  await inbox.run("autostart.set", { enabled: true });
  expect((await status(inbox)).start_at_login).toBe(true);
  await server.stop();

  // GLib reads the entry as a session does. The entry itself must name the data folder.
  sandbox.start("env", ["-u", "SAYSO_HOME", "gio", "launch", entry]);
  await inbox.ready();
  expect(await sandbox.run(paths.desktop, ["--background"])).toContain("running already");
  expect(await desktop.windows()).toEqual([]);

  writeFileSync(entry, `${readFileSync(entry, "utf8")}Hidden=true\n`);
  expect((await status(inbox)).start_at_login).toBe(false);
  await inbox.cli("uninstall", "--yes");
  expect(existsSync(entry)).toBe(false);
});

test("the shortcut opens the oldest request, follows its setting, and says when it is taken", async ({
  desktop,
  app,
  inbox,
}) => {
  await twoRequests(inbox);

  await pressUntilOpen(desktop, app, "ctrl+alt+shift+y");
  await (await app.window()).shows("Words about the oldest");
  expect(await inbox.requests()).toHaveLength(2);

  // Openbox closes windows with it.
  await inbox.cli("config", "set", "shortcut.oldest", "alt + f4");
  const problem = await until("the problem", async () => (await status(inbox)).shortcut_problem);
  expect(problem).toContain("Another program has taken Alt+F4");
  expect((await inbox.start("config", "set", "shortcut.oldest", "Shift+Y").ended()).stderr).toContain("Ctrl+Alt+Y");

  await inbox.cli("config", "set", "shortcut.oldest", "Super+F9");
  await until("the problem to go", async () => (await status(inbox)).shortcut_problem === null);
  await app.closeWindow();
  await desktop.sandbox.run("xdotool", ["key", "Num_Lock"]);
  await pressUntilOpen(desktop, app, "super+F9");
});

test("on Wayland the app names a command to bind, which opens the oldest request", async ({
  desktop,
  inbox,
  sandbox,
}) => {
  const app = await App.start(desktop, ["--background"], { WAYLAND_DISPLAY: "wayland-0", GDK_BACKEND: "x11" });
  await twoRequests(inbox);
  expect(await until("the problem", async () => (await status(inbox)).shortcut_problem)).toContain("--oldest");

  await sandbox.run(paths.desktop, ["--oldest"]);

  await (await app.window()).shows("Words about the oldest");
});

test("the window keeps its size when it is closed, and when the app ends", async ({ desktop, sandbox }) => {
  const hasSize = (size: string) =>
    until(`a window of ${size}`, async () =>
      (await sandbox.run("xdotool", ["getwindowgeometry", await desktop.window("Sayso")])).includes(size),
    );
  const resize = async (app: App, width: number, height: number) => {
    const window = await app.window();
    await sandbox.run("wmctrl", ["-i", "-r", await desktop.window("Sayso"), "-e", `0,-1,-1,${width},${height}`]);
    await until("the page to follow", async () => (await window.evaluate<number>("return innerWidth")) === width);
  };
  const first = await App.start(desktop);
  await resize(first, 900, 600);
  await first.closeWindow();
  await sandbox.run(paths.desktop);
  await hasSize("900x600");

  await resize(first, 1000, 700);
  await first.program.stop();
  const second = await App.start(desktop);
  await hasSize("1000x700");

  await second.program.stop();
  sandbox.write("data/desktop/window.json", '{"width": -5, "height": "tall"');
  await App.start(desktop);
  await hasSize("1280x800");
});

test("the launcher's badge follows the count", async ({ app, inbox, sandbox }) => {
  const dock = sandbox.start("dbus-monitor", ["interface=com.canonical.Unity.LauncherEntry"]);
  await dock.printed(/NameLost/);
  await twoRequests(inbox);
  await dock.printed(/application:\/\/sayso-desktop\.desktop[^]*int64 2/);
  expect(dock.stdout).not.toContain("boolean false");

  await inbox.cli("reply", "n", "--all");

  await dock.printed(/boolean false/);
  expect(await app.hasWindow()).toBe(false);
});

test("a missing notification daemon is a problem until one starts, and then the test shows", async ({
  desktop,
  inbox,
}) => {
  const server = await inbox.serve();
  const sendTest = async () => (await inbox.start("run", "notification.test").ended()).stderr;
  expect(await sendTest()).toContain("Only the desktop app notifies");
  await server.stop();
  await App.start(desktop, ["--background"]);
  const missing = "No notification daemon is running";
  expect(await until("the problem", async () => (await status(inbox)).notification_problem)).toContain(missing);
  expect(await sendTest()).toContain(missing);
  expect((await inbox.start("doctor").ended()).stdout).toMatch(/PROBLEM +Notifications +No notification daemon/);

  const dunst = await Dunst.start(desktop);

  await until("the problem to go", async () => (await status(inbox)).notification_problem === null);
  await inbox.cli("config", "set", "notifications.paused", "true");
  await inbox.run("notification.test", {});
  await dunst.shows("Notifications work");
});

test("the command inside an app is linked on request, never over another program", async ({ sandbox }) => {
  const inbox = install(sandbox, "Sayso.app/Contents/MacOS");
  await inbox.serve();
  const link = join(sandbox.makeFolder("home/.local/bin"), "sayso");
  writeFileSync(link, "mine");
  expect((await inbox.start("run", "cli.link").ended()).stderr).toContain("another program has that name");
  expect([readFileSync(link, "utf8"), (await status(inbox)).offers_cli_link]).toEqual(["mine", true]);
  rmSync(link);

  const { path, note } = await inbox.run("cli.link", {});

  expect([path, realpathSync(link), (await status(inbox)).offers_cli_link]).toEqual([link, inbox.binary, false]);
  expect(note).toContain("to your PATH");
  await inbox.cli("uninstall", "--yes");
  expect(existsSync(link)).toBe(false);
});
