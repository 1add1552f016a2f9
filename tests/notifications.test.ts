// The app and a real notification daemon.

import { expect } from "vitest";
import { App, bash, decisionOf, Dunst, FakeSession, until } from "./harness";
import { test } from "./harness/test";

test("Allow on a notification runs Claude Code's command", async ({ dunst, app, claude, inbox, sandbox }) => {
  claude.model.will(bash("touch pressed"), { text: "The file is there." });
  await claude.start("Make a file");
  const request = await inbox.asked("touch pressed");
  const banner = await dunst.shows("touch pressed");
  expect(banner.title).toBe("tidepool · Claude Code wants to run a command");
  expect(await dunst.buttons(banner)).toEqual(["Allow", "Deny", "Open", "Terminal"]);

  await dunst.press(banner, "Allow");

  expect((await inbox.reaches(request, "executed")).decided_by).toMatchObject({ detail: "notification" });
  expect(sandbox.projectHas("pressed")).toBe(true);
  await dunst.withdrawn(banner);
  expect((await dunst.shows("The file is there.")).title).toBe("tidepool · Claude Code finished");
  expect(await app.hasWindow()).toBe(false);
});

test("Deny on a notification denies that request alone", async ({ dunst, app, inbox, session }) => {
  const first = session.askToRun("touch first");
  const second = session.askToRun("touch second");
  await dunst.shows("touch first");

  await dunst.press(await dunst.shows("touch second"), "Deny");

  expect(await decisionOf(second)).toMatchObject({ behavior: "deny" });
  expect((await inbox.requests()).map(({ summary }) => summary)).toEqual(["touch first"]);
  expect([first.running, await app.hasWindow()]).toEqual([true, false]);
});

test("a notification is withdrawn when its request is answered elsewhere", async ({
  dunst,
  desktop,
  inbox,
  session,
}) => {
  await App.start(desktop, ["--background"]);
  session.askToRun("touch elsewhere");
  const banner = await dunst.shows("touch elsewhere");

  await inbox.cli("reply", "y", (await inbox.asked("touch elsewhere")).id);

  await dunst.withdrawn(banner);
  expect(await dunst.onScreen()).toEqual([]);
});

test("a click opens that session at that request, in a new window or an open one", async ({ dunst, app, inbox }) => {
  for (const name of ["older", "newer"]) {
    const session = new FakeSession(inbox);
    await session.report("UserPromptSubmit", { prompt: `The ${name} task` });
    session.ask("Bash", { command: `touch ${name}`, description: `Words about the ${name} file` });
    await inbox.asked(`touch ${name}`);
  }

  await dunst.press(await dunst.shows("touch newer"), "Open");
  const window = await app.window();
  await window.shows("Words about the newer file");
  expect(await window.screen()).toBe("Sessions");

  await dunst.press(await dunst.shows("touch older"), "Open");
  await window.shows("Words about the older file");
  await window.click("button", "Allow");
  await until("one request to be left", async () => (await inbox.requests()).length === 1);
  expect((await inbox.requests()).map(({ summary }) => summary)).toEqual(["touch newer"]);
});

test("Answer opens the question", async ({ dunst, app, inbox }) => {
  const asking = inbox.start("ask", "Which region?", "--option", "Europe", "--option", "Asia");
  const banner = await dunst.shows("Which region?");
  expect(await dunst.buttons(banner)).toEqual(["Answer", "Open"]);

  await dunst.press(banner, "Answer");
  const window = await app.window();
  await window.click("radio", /^Asia/);
  await window.click("button", /^Send/);

  expect(await asking.ended()).toMatchObject({ code: 0, stdout: "Asia\n" });
});

for (const [what, command] of [
  ["is high risk", "sudo rm -rf /srv/tidepool"],
  ["the banner cuts", `touch ${"long-name-".repeat(20)}`],
] as const) {
  test(`Allow on a command that ${what} opens it and allows nothing`, async ({ dunst, app, inbox, session }) => {
    const hook = session.askToRun(command);
    const banner = await dunst.shows(command.slice(0, 20));
    expect(await dunst.buttons(banner)).toEqual(["Allow…", "Deny", "Open", "Terminal"]);

    await dunst.press(banner, "Allow…");

    await (await app.window()).shows(command);
    expect(await inbox.requests()).toHaveLength(1);
    expect([hook.running, hook.stdout]).toEqual([true, ""]);
  });
}

test("markup and hidden characters in a command are shown as text", async ({ dunst, desktop, session }) => {
  await App.start(desktop, ["--background"]);
  session.askToRun("tee <in >out && touch a\u202Eb\ntouch c");

  const { body } = await dunst.shows("tee");

  expect(body.split("\n")[0]).toBe("tee &lt;in &gt;out &amp;&amp; touch a⟨U+202E⟩b ⏎ touch c");
});

test("a kind that is switched off does not notify", async ({ dunst, desktop, inbox, session }) => {
  await App.start(desktop, ["--background"]);
  await inbox.cli("config", "set", "notifications.finished", "false");

  await session.finishTurn("Tidy up", "All tidy.");
  new FakeSession(inbox).askToRun("touch first");
  await dunst.shows("touch first");
  // A second banner shows that the reading which found the first one is over.
  new FakeSession(inbox).askToRun("touch second");
  await dunst.shows("touch second");

  expect(dunst.received()).toHaveLength(2);
});

test("a daemon that starts late or restarts gets the open requests", async ({ app, desktop, inbox, session }) => {
  const hook = session.askToRun("touch patient");
  await inbox.asked("touch patient");
  const late = await Dunst.start(desktop);
  await late.shows("touch patient");

  await late.stop();
  const restarted = await Dunst.start(desktop);
  await restarted.press(await restarted.shows("touch patient"), "Allow");

  expect(await decisionOf(hook)).toEqual({ behavior: "allow" });
  expect(app.program.running).toBe(true);
});

test("secrets are masked, and a masked command is not allowed from its notification", async ({
  dunst,
  app,
  session,
}) => {
  session.askToRun("touch masked --password=hunter2hunter2");

  const banner = await dunst.shows("touch masked");

  expect(await dunst.buttons(banner)).toEqual(["Allow…", "Deny", "Open", "Terminal"]);
  await session.finishTurn("Use API_TOKEN=hunter2hunter2", "It is set: API_TOKEN=hunter2hunter2");
  await dunst.shows("It is set");
  expect(JSON.stringify(dunst.received())).not.toContain("hunter2");
  expect(await app.hasWindow()).toBe(false);
});
