// What the app shows outside its window follows the system's language, or the setting.

import { expect } from "vitest";
import { App, decisionOf } from "./harness";
import { test } from "./harness/test";

const system = (locale: string) => ({ LC_ALL: "", LANG: `${locale}.UTF-8` });

test("on a Chinese system, notifications and the tray are Chinese, and the command is as typed", async ({
  dunst,
  desktop,
  inbox,
  session,
}) => {
  const app = await App.start(desktop, ["--background"], system("zh_CN"));
  const hook = session.askToRun("Edit notes.md");
  const banner = await dunst.shows("Edit notes.md");
  expect(banner.title).toBe("tidepool · Claude Code 想运行命令");
  expect(await dunst.buttons(banner)).toEqual(["允许", "打开", "拒绝", "终端"]);
  await app.trayEntry("有 1 项需要你处理");
  await app.trayEntry("暂停自动批准");

  await dunst.press(banner, "允许");

  expect(await decisionOf(hook)).toMatchObject({ behavior: "allow" });
  session.ask("Write", { file_path: "Allow", content: "new" });
  expect((await dunst.shows("编辑 Allow")).title).toContain("想编辑文件");
  session.askToRun("rm -rf build");
  const risky = await dunst.shows("rm -rf build");
  expect([risky.body, await dunst.buttons(risky)]).toEqual([
    expect.stringContaining("高风险"),
    expect.arrayContaining(["允许…"]),
  ]);
  expect(await inbox.cli("show", (await inbox.asked("rm -rf build")).id)).toContain("Deletes build.");
});

test("a Traditional Chinese system gets English, until the setting says otherwise", async ({
  dunst,
  desktop,
  inbox,
  session,
}) => {
  const app = await App.start(desktop, ["--background"], system("zh_TW"));
  session.askToRun("touch first");
  expect((await dunst.shows("touch first")).title).toContain("wants to run a command");

  await inbox.cli("config", "set", "appearance.language", "zh-CN");

  await app.trayEntry("打开 Sayso");
  session.askToRun("touch second");
  expect((await dunst.shows("touch second")).title).toContain("想运行命令");
});
