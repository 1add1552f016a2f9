// The window's controls for the desktop: notifications, login, the shortcut, updates, backups and repairs.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Dunst, until } from "./harness";
import { startFeed } from "./harness/feed";
import { test } from "./harness/test";

test("a missing notification daemon stays in view until it is there, and first run sends a test", async ({
  window,
  desktop,
}) => {
  await window.shows("No notification daemon is running");

  const dunst = await Dunst.start(desktop);

  await window.stopsShowing("No notification daemon is running");
  await window.click("button", "Send a test notification");
  await dunst.shows("Notifications work");
});

test("Settings starts at login, changes the shortcut, finds a release and backs up", async ({ window, sandbox }) => {
  const enter = async (name: string, text: string) => {
    await window.fill(name, text);
    await window.press("Enter");
  };
  await window.click("button", "Settings");

  await window.click("switch", "Start at login");
  await until("the login entry", () => existsSync(join(sandbox.home, ".config/autostart/sayso-desktop.desktop")));
  await until("the switch to be on", () =>
    window.evaluate<boolean>("return document.querySelector('[role=switch]').checked"),
  );

  // Openbox closes windows with it.
  await enter("Global shortcut", "Alt+F4");
  await window.shows("Another program has taken Alt+F4");

  const feed = await startFeed(sandbox, { tag_name: "v99.0.0", html_url: "https://sayso.example/99" });
  await enter("Release feed", feed.url);
  await window.click("button", "Check now");
  await window.shows("Sayso 99.0.0 is out");

  await window.click("button", "Back up");
  await window.shows("Saved as");
  expect(readdirSync(join(sandbox.folder, "data/backups"))).toHaveLength(1);

  await window.click("button", /^Inbox/);
  await window.has("button", "Copy the address");
});

test("hooks that went missing are repaired from their notice, after a preview", async ({ window, inbox, sandbox }) => {
  await inbox.cli("connect", "claude-code", "--yes");
  const settings = sandbox.write("home/.claude/settings.json", "{}");

  await window.click("button", "Repair");
  await window.shows("PermissionRequest");
  expect(readFileSync(settings, "utf8")).toBe("{}");
  await window.within("dialog", /Claude Code/).click("button", "Repair");

  await window.stopsShowing("gone missing");
  expect(readFileSync(settings, "utf8")).toContain("PermissionRequest");
});
