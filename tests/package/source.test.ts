// The `sayso` that `cargo install` built, as on a server.

import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { bash, Claude, Device, paths, servePhoneApp } from "../harness";
import { test } from "./new-user";

test("it is one program, and links no desktop library", async ({ sandbox }) => {
  expect(readdirSync(dirname(paths.sayso))).toEqual(["sayso"]);
  const libraries = await sandbox.run("ldd", [paths.sayso]);
  expect(libraries).toContain("libc.so");
  expect(libraries).not.toMatch(/gtk|gdk|webkit|glib|x11|wayland|dbus/i);
});

test("Claude Code's commands are allowed and denied with no display", async ({ data, inbox, sandbox }) => {
  await inbox.serve();
  const claude = await Claude.connect(inbox);
  claude.model.will(bash("touch denied"), bash("touch allowed"));
  await claude.start("Make a file");

  await inbox.cli("reply", "n", (await inbox.asked("touch denied")).id, "--message", "Use another name");
  const request = await inbox.asked("touch allowed");
  await inbox.cli("reply", "y", request.id);

  await inbox.reaches(request, "executed");
  expect([sandbox.projectHas("denied"), sandbox.projectHas("allowed")]).toEqual([false, true]);
  expect(existsSync(join(data, "sayso.db"))).toBe(true);
});

test("it serves the phone app", async ({ inbox }) => {
  await inbox.serve();
  const url = await servePhoneApp(inbox);
  expect(await (await fetch(`${url}sw.js`)).text()).toContain("notificationclick");
  expect(await (await Device.pairedWith(inbox)).run("request.list", {})).toEqual([]);
});
