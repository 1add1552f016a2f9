// The jump and Resume, with a real tmux, xterm and window manager.

import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { bash, paths, until } from "./harness";
import { activeWindow, crash, openXterm, recordResumes, SeatedSession, startTmux } from "./harness/seats";
import { test } from "./harness/test";

test("each of two xterms is raised for its own session, by session or by request", async ({ desktop, inbox }) => {
  await inbox.serve();
  const [left, right] = [new SeatedSession(inbox, "left"), new SeatedSession(inbox, "right")];
  const leftWindow = await openXterm(desktop, "left", left.command);
  const rightWindow = await openXterm(desktop, "right", right.command);
  const [, request] = [await left.asks(), await right.asks()];

  expect(await inbox.cli("jump", left.id.slice(0, 13))).toBe("Jumped to a window of xterm.\n");
  expect(await activeWindow(desktop)).toBe(leftWindow);

  await desktop.sandbox.run("wmctrl", ["-i", "-r", String(rightWindow), "-t", "2"]);
  expect(await inbox.json("jump", request.id)).toMatchObject({ jumped: true, reason: null });
  expect(await activeWindow(desktop)).toBe(rightWindow);
  expect(await inbox.requests()).toHaveLength(2);
});

test("variables that name another terminal are not followed", async ({ desktop, inbox, sandbox }) => {
  await inbox.serve();
  const tmux = await startTmux(sandbox);
  const other = await tmux.open(["new-session", "-d", "-s", "work"]);
  const active = await tmux.open(["new-window", "-t", "work:"]);
  const otherWindow = await openXterm(desktop, "other", tmux.attach("work"));
  const inherited = [
    "env",
    `WINDOWID=${otherWindow}`,
    `TMUX=${tmux.socket},${tmux.server.pid},0`,
    `TMUX_PANE=${other}`,
  ];
  const [seated, homeless] = [new SeatedSession(inbox, "seated"), new SeatedSession(inbox, "homeless")];
  const ownWindow = await openXterm(desktop, "own", [...inherited, ...seated.command]);
  sandbox.start("env", [...inherited, ...homeless.command]);
  const front = await openXterm(desktop, "front");
  await Promise.all([seated.asks(), homeless.asks()]);

  const refused = await inbox.start("jump", homeless.id).ended();
  expect(refused).toEqual({
    code: 1,
    stdout: "",
    stderr: `sayso: It runs without a terminal.\nFolder: ${sandbox.project}\nResume: cd ${sandbox.project} && claude --resume ${homeless.id}\n`,
  });
  expect(await activeWindow(desktop)).toBe(front);

  expect(await seated.jump()).toMatchObject({ jumped: true, place: "a window of xterm" });
  expect([await activeWindow(desktop), await tmux.activePane("work")]).toEqual([ownWindow, active]);
});

test("a tmux pane is selected, and the xterm that shows its session is raised", async ({ desktop, inbox, sandbox }) => {
  await inbox.serve();
  const tmux = await startTmux(sandbox);
  const session = new SeatedSession(inbox, "paned");
  await tmux.open(["new-session", "-d", "-s", "work more"]);
  const pane = await tmux.open(["new-session", "-d", "-s", "work"], session.command);
  await tmux.open(["split-window", "-t", "=work:"]);
  await tmux.open(["new-window", "-t", "=work:"]);
  const window = await openXterm(desktop, "work", tmux.attach("work"));
  await openXterm(desktop, "more", tmux.attach("work more"));
  await Promise.all([session.asks(), tmux.hasClients(2)]);

  const place = "tmux pane work:0.0, in a window of xterm";
  expect(await session.jump()).toMatchObject({ jumped: true, place, reason: null });

  expect([await tmux.activePane("work"), await activeWindow(desktop)]).toEqual([pane, window]);
  expect((await tmux.run("list-clients", "-F", "#S")).split("\n").sort()).toEqual(["work", "work more"]);
});

test("a detached session gives its attach command, or takes over a client", async ({ desktop, inbox, sandbox }) => {
  await inbox.serve();
  const tmux = await startTmux(sandbox);
  const session = new SeatedSession(inbox, "detached");
  const pane = await tmux.open(["new-session", "-d", "-s", "work"], session.command);
  await tmux.open(["new-window", "-t", "=work:"]);
  await tmux.open(["new-session", "-d", "-s", "play"]);
  await session.asks();

  const { jumped, reason, attach_command } = await session.jump();
  expect([jumped, reason]).toEqual([
    false,
    "It is in tmux pane work:0.0, but no terminal is attached to that session.",
  ]);
  const window = await openXterm(desktop, "pasted", ["sh", "-c", attach_command ?? ""]);
  await tmux.hasClients(1);
  expect(await tmux.run("list-clients", "-F", "#{pane_id}")).toBe(pane);

  await tmux.run("switch-client", "-t", "=play");
  await openXterm(desktop, "front");
  expect(await session.jump()).toMatchObject({ jumped: true, attach_command: null });
  expect([await tmux.run("list-clients", "-F", "#{pane_id}"), await activeWindow(desktop)]).toEqual([pane, window]);
});

test("a tmux inside another is followed through both", async ({ desktop, inbox, sandbox }) => {
  await inbox.serve();
  const [inner, outer] = [await startTmux(sandbox), await startTmux(sandbox)];
  const session = new SeatedSession(inbox, "nested");
  await inner.open(["new-session", "-d", "-s", "in"], session.command);
  const holder = await outer.open(["new-session", "-d", "-s", "out"], inner.attach("in"));
  await outer.open(["new-window", "-t", "=out:"]);
  const window = await openXterm(desktop, "outer", outer.attach("out"));
  await openXterm(desktop, "front");
  await Promise.all([session.asks(), inner.hasClients(1), outer.hasClients(1)]);

  expect((await session.jump()).place).toBe("tmux pane in:0.0, in tmux pane out:0.0, in a window of xterm");
  expect([await outer.activePane("out"), await activeWindow(desktop)]).toEqual([holder, window]);
});

test("only an ended session resumes: once, in its tmux and its folder", async ({ desktop, inbox, sandbox }) => {
  const resumed = recordResumes(sandbox);
  await inbox.serve();
  const folder = sandbox.makeFolder("home/it's #(touch ran) $(touch ran);");
  const tmux = await startTmux(sandbox);
  const session = new SeatedSession(inbox, "crashing", folder);
  await tmux.open(["new-session", "-d", "-s", "work"]);
  await tmux.open(["new-window", "-t", "=work:"], session.command);
  await tmux.open(["new-session", "-d", "-s", "newer"]);
  await openXterm(desktop, "work", tmux.attach("work"));
  await Promise.all([session.asks(), tmux.hasClients(1)]);
  expect(await session.resume()).toMatchObject({ started: false, resume_command: null });

  await session.crash();
  const refused = await session.jump();
  expect(refused).toMatchObject({ jumped: false, reason: "The session has ended.", folder });
  const presses = await Promise.all([session.resume(), session.resume()]);

  expect(presses.flatMap(({ place }) => place ?? [])).toEqual(["tmux pane work:1.0, in a window of xterm"]);
  expect(await resumed()).toEqual([folder, `--resume ${session.id}`]);
  rmSync(join(sandbox.folder, "resumed"));
  sandbox.start("sh", ["-c", refused.resume_command ?? ""]);
  expect(await resumed()).toEqual([folder, `--resume ${session.id}`]);
  expect(sandbox.projectHas("ran")).toBe(false);
});

test("a session whose tmux has gone resumes in the kind of terminal that it had", async ({
  desktop,
  inbox,
  sandbox,
}) => {
  const resumed = recordResumes(sandbox);
  await inbox.serve();
  const session = new SeatedSession(inbox, "orphan");
  await openXterm(desktop, "first", ["env", `TMUX=${sandbox.folder}/gone,1,0`, ...session.command]);
  await session.crash();

  expect(await inbox.cli("resume", session.id)).toBe("Resumed in a new window of xterm.\n");

  expect(await resumed()).toEqual([sandbox.project, `--resume ${session.id}`]);
  await desktop.window("claude");
});

test("with no terminal to open, or no folder, Resume hands over the command", async ({ inbox, sandbox }) => {
  recordResumes(sandbox);
  await inbox.serve();
  const folder = sandbox.makeFolder("home/kiln");
  const session = new SeatedSession(inbox, "headless", folder);
  sandbox.start("env", session.command);
  await session.crash();

  const { code, stdout } = await inbox.start("resume", session.id, "--json").ended();
  expect([code, JSON.parse(stdout)]).toEqual([
    1,
    {
      started: false,
      place: null,
      reason: "There is no display on which to open a terminal.",
      folder,
      resume_command: `cd ${folder} && claude --resume ${session.id}`,
    },
  ]);
  rmSync(folder, { recursive: true });
  expect((await session.resume()).reason).toBe("Its folder no longer exists.");
  expect((await inbox.start("jump", "nothing").ended()).stderr).toContain("No session or request matches “nothing”");
});

test("Claude Code comes back with its conversation, also after it changed folder", async ({
  claude,
  inbox,
  sandbox,
}) => {
  sandbox.env.PATH = `${sandbox.makeFolder("bin")}:${sandbox.env.PATH ?? ""}`;
  symlinkSync(paths.claude, join(sandbox.folder, "bin/claude"));
  await inbox.serve();
  sandbox.makeFolder("home/tidepool/inner");
  claude.model.will(bash("cd inner"), { text: "Words from before the crash." });
  const terminal = await claude.start("Look around");
  await terminal.shows("Words from before the crash.");
  const before = await inbox.sessionIs("idle");
  expect(before.cwd).toMatch(/inner$/);
  await claude.rests(before);
  await until("the transcript to be written", () =>
    readFileSync(before.transcript_path ?? "", "utf8").includes("before the crash"),
  );
  await crash(inbox, before);

  expect(await inbox.run("session.resume", { session_id: before.key })).toMatchObject({ started: true });

  const after = await inbox.sessionIs("idle");
  expect([after.key, after.process?.pid === before.process?.pid]).toEqual([before.key, false]);
  await terminal.shows("Words from before the crash.");
  await crash(inbox, after);
});
