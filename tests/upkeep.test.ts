// Notices about a newer Sayso, and about hooks that need mending.

import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { type Inbox, until } from "./harness";
import { startFeed } from "./harness/feed";
import { test } from "./harness/test";

const SETTINGS = "home/.claude/settings.json";

const titles = async (inbox: Inbox) => (await inbox.notices()).map(({ title }) => title);
const noticeOf = (inbox: Inbox, words: string) =>
  until(`a notice with ${words}`, async () => (await inbox.notices()).find(({ title }) => title.includes(words)));

test("a newer release gets one notice, which stays dismissed until the next", async ({ inbox, sandbox }) => {
  const feed = await startFeed(sandbox, [
    { tag_name: "v99.0.0", draft: true },
    { tag_name: "v98.0.0", prerelease: true },
    { tag_name: "v97.0.0-rc.1" },
    { tag_name: "nightly" },
    { tag_name: "v20.9.0" },
    { tag_name: "v20.10.0", html_url: "https://sayso.example/20.10.0" },
  ]);
  const server = await inbox.serve();
  expect((await inbox.start("run", "update.check").ended()).stderr).toContain("No release feed is set");

  await inbox.cli("config", "set", "updates.feed", feed.url);

  const notice = await noticeOf(inbox, "Sayso 20.10.0 is available");
  expect([notice.kind, notice.body]).toEqual(["update", expect.stringContaining("https://sayso.example/20.10.0")]);
  await inbox.cli("notices", "--clear");
  await server.stop();
  await inbox.serve();
  expect((await inbox.run("update.check", {})).newer).toBe("20.10.0");
  // The restart read nothing: a day has not passed.
  expect([await titles(inbox), feed.reads]).toEqual([[], 2]);

  feed.body = { tag_name: "21.0.0" };
  await inbox.run("update.check", {});
  expect(await titles(inbox)).toEqual(["Sayso 21.0.0 is available"]);
  feed.body = { tag_name: "v0.0.1" };
  expect([(await inbox.run("update.check", {})).newer, await titles(inbox)]).toEqual([null, []]);
});

test("a feed that cannot be used is explained, and makes no notice", async ({ inbox, sandbox }) => {
  const feed = await startFeed(sandbox, { message: "Hello" });
  await inbox.serve();
  const failure = async () => (await inbox.start("run", "update.check").ended()).stderr;
  await inbox.cli("config", "set", "updates.feed", feed.url);

  expect(await failure()).toContain("not a list of releases");
  feed.body = { tag_name: "v20.0.0", body: "x".repeat(3 << 20) };
  expect(await failure()).toContain("longer than 2048 KiB");
  Object.assign(feed, { status: 302, body: [] });
  expect(await failure()).toContain("It answered 302");
  await inbox.cli("config", "set", "updates.feed", "http://sayso.invalid/releases");
  expect(await failure()).toContain("must start with https://");

  expect((await inbox.run("desktop.status", {})).update_problem).toContain("https://");
  expect(await titles(inbox)).toEqual([]);
  await inbox.cli("config", "set", "updates.feed", "off");
  await until("the problem to go", async () => (await inbox.run("desktop.status", {})).update_problem === null);
});

test("hooks that go missing get a notice, which goes once they are mended", async ({ inbox, sandbox }) => {
  await inbox.serve();
  await inbox.cli("connect", "claude-code", "--yes");

  renameSync(sandbox.write("saved", '{"theme": "dark"}'), join(sandbox.folder, SETTINGS));

  expect(await noticeOf(inbox, "gone missing")).toMatchObject({ kind: "repair", source: "Claude Code" });
  await inbox.run("agent.connect", { agent: "claude-code" });
  await until("the notice to go", async () => (await titles(inbox)).length === 0);

  sandbox.write(SETTINGS, "{}");
  await noticeOf(inbox, "gone missing");
  await inbox.cli("disconnect", "claude-code", "--yes");
  await until("the notice to go", async () => (await titles(inbox)).length === 0);
});

test("a fault is found at start, and stays dismissed until there is another", async ({ inbox, sandbox }) => {
  sandbox.makeFolder("home/.gemini");
  for (const agent of ["claude-code", "gemini-cli", "opencode"]) await inbox.cli("connect", agent, "--yes");
  await inbox.cli("disconnect", "opencode", "--yes");
  const settings = JSON.parse(readFileSync(join(sandbox.folder, SETTINGS), "utf8")) as { hooks: { Stop?: unknown } };
  delete settings.hooks.Stop;
  sandbox.write(SETTINGS, JSON.stringify(settings));
  const first = await inbox.serve();
  await noticeOf(inbox, "out of date");
  await inbox.cli("notices", "--clear");
  await first.stop();

  // Gemini CLI comes after the others, so its notice shows that they have been looked at.
  sandbox.write("home/.gemini/settings.json", "{}");
  const second = await inbox.serve();
  await noticeOf(inbox, "gone missing");
  expect((await inbox.notices()).map(({ source }) => source)).toEqual(["Gemini CLI"]);

  sandbox.write(SETTINGS, "{ broken");
  await noticeOf(inbox, "cannot be read");
  sandbox.write(SETTINGS, "{}");
  await second.stop();
  await inbox.cli("uninstall", "--purge", "--yes");
  expect(existsSync(join(sandbox.folder, "data"))).toBe(false);
});
