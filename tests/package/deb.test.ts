// The unpacked .deb. Its app takes no driver, so it is answered through the notification daemon.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect } from "vitest";
import { bash, Claude, Desktop, Dunst, paths, type Sandbox } from "../harness";
import { test } from "./new-user";

const root = resolve(dirname(paths.sayso), "../..");
const share = join(root, "usr/share");
const entry = join(share, "applications/sayso-desktop.desktop");
const read = (file: string) => readFileSync(file, "utf8");
const field = (name: string) => new RegExp(`^${name}=(.*)$`, "m").exec(read(entry))?.[1] ?? "";

function startDesktop(sandbox: Sandbox): Promise<Desktop> {
  sandbox.env.XDG_DATA_DIRS = `${share}:/usr/share`;
  return Desktop.start(sandbox);
}

test("a new user starts it, allows a command, and removes every trace", async ({ data, inbox, sandbox }) => {
  const desktop = await startDesktop(sandbox);
  const dunst = await Dunst.start(desktop);
  const app = sandbox.start("sayso-desktop");
  const window = await desktop.window("Sayso");
  expect(await sandbox.run("xprop", ["-id", window, "WM_CLASS"])).toContain(`"${field("StartupWMClass")}"`);
  await inbox.ready();
  await desktop.close("Sayso");

  const claude = await Claude.connect(inbox);
  claude.model.will(bash("touch allowed"));
  await claude.start("Make a file");
  const request = await inbox.asked("touch allowed");
  await dunst.press(await dunst.shows("touch allowed"), "Allow");
  await inbox.reaches(request, "executed");
  expect(sandbox.projectHas("allowed")).toBe(true);

  await app.stop();
  await app.ended();
  await inbox.cli("uninstall", "--purge");
  expect(existsSync(join(sandbox.home, ".claude/settings.json"))).toBe(false);
  expect(existsSync(data) ? readdirSync(data, { recursive: true }) : "gone").toBe("gone");
});

test("the desktop hands a sayso:// link to the app", async ({ inbox, sandbox, session }) => {
  const desktop = await startDesktop(sandbox);
  await inbox.serve();
  session.askToRun("touch linked");
  const request = await inbox.asked("touch linked");

  const opener = sandbox.start("gio", ["open", `sayso://request/${request.id}`]);
  await desktop.window("Sayso");

  expect(await sandbox.run("pgrep", ["-g", String(opener.pid), "-a", "sayso-desktop"])).toContain(request.id);
  expect((await inbox.show(request)).state).toBe("open");
});

test("the desktop entry is valid, and has its icon", async ({ sandbox }) => {
  expect(await sandbox.run("desktop-file-validate", [entry])).toBe("");
  for (const size of ["48x48", "256x256"]) {
    const icon = join(share, `icons/hicolor/${size}/apps/${field("Icon")}.png`);
    expect(await sandbox.run("identify", ["-format", "%wx%h", icon])).toBe(size);
  }
});

test("it depends on what the app links and loads, and carries the licences", () => {
  const depends = /^Depends: .*/m.exec(read(join(root, "DEBIAN/control")))?.[0];
  for (const name of ["libc6 (>=", "libwebkit2gtk-4.1-0", "libayatana-appindicator3-1"]) {
    expect(depends).toContain(name);
  }
  const copyright = read(join(share, "doc/sayso/copyright"));
  for (const words of ["the Sayso contributors", "crates/tauri/", "package/react/", "SIL OPEN FONT LICENSE"]) {
    expect(copyright).toContain(words);
  }
});

test("man finds a page for the app and for each command", async ({ sandbox }) => {
  const man = (...words: string[]) => sandbox.run("man", ["-M", join(share, "man"), ...words]);
  expect(await man("sayso")).toContain("SAYSO_HOME");
  expect(await man("sayso", "reply")).toContain("--hand-back");
  expect(await man("sayso-desktop")).toContain("--background");
});

test("bash, fish and zsh know the commands", async ({ sandbox }) => {
  const inBash = `. "$0"; COMP_WORDS=(sayso unin) COMP_CWORD=1; _sayso sayso unin sayso; echo "$COMPREPLY"`;
  expect(await sandbox.run("bash", ["-c", inBash, join(share, "bash-completion/completions/sayso")])).toBe(
    "uninstall\n",
  );
  const env = { XDG_DATA_DIRS: share };
  expect(await sandbox.run("fish", ["-c", "complete -C 'sayso unin'"], { env })).toMatch(/^uninstall\t/);
  // zsh completes only at a prompt, so this checks that it registers the script and can load it.
  const inZsh = `fpath+=($0); autoload compinit; compinit -uD; autoload +X $_comps[sayso]; functions _sayso`;
  expect(await sandbox.run("zsh", ["-fc", inZsh, join(share, "zsh/vendor-completions")])).toContain("uninstall");
});
