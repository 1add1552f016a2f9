// The real OpenCode, when Sayso or OpenCode itself is closed, restarts or fails.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { expect } from "vitest";
import { OpenCode, until } from "./harness";
import { test } from "./harness/test";

/** For this long the plugin tries to reconnect. After that it only watches the data folder. */
const RECONNECT_WINDOW_MS = 8000;

test("a request outlasts a Sayso that starts late and restarts, and a crash is told", async ({ inbox, sandbox }) => {
  const opencode = await OpenCode.connect(inbox);
  rmSync(join(sandbox.folder, "data"), { recursive: true, force: true });
  opencode.model.will(...["touch alone", "touch patient", "touch never"].map((command) => OpenCode.shell(command)));
  const terminal = await opencode.start("Make some files");
  await terminal.shows(OpenCode.DIALOG);
  await terminal.type("\r");
  await terminal.shows(/Permission required[^]*touch patient/);
  expect(sandbox.projectHas("alone")).toBe(true);
  await pause(RECONNECT_WINDOW_MS);

  const first = await inbox.serve();
  const patient = await inbox.asked("touch patient");
  await first.stop("SIGKILL");
  await inbox.serve();
  await inbox.cli("reply", "y", patient.id);

  await inbox.reaches(patient, "executed");
  expect(sandbox.projectHas("patient")).toBe(true);
  const never = await inbox.asked("touch never");
  expect(await inbox.requests("all")).toHaveLength(2);

  const { process: agent, title } = await inbox.sessionIs("waiting");
  expect(title).toBe("Make some files");
  if (!agent) throw new Error("The session names no process");
  process.kill(agent.pid, "SIGKILL");

  await inbox.reaches(never, "canceled");
  const crash = await until("a notice", async () => (await inbox.notices())[0]);
  expect(crash.kind).toBe("crashed");
  expect(crash.output).toContain("touch never");
  await inbox.sessionIs("ended");
});

test("`opencode run` is followed, and keeps its requests to itself", async ({ inbox, sandbox }) => {
  // Too long for a socket's address, so the plugin has to find the socket elsewhere.
  sandbox.env.SAYSO_HOME = join(sandbox.folder, "data".repeat(25));
  await inbox.serve();
  const opencode = await OpenCode.connect(inbox);
  opencode.model.will(OpenCode.shell("touch unattended"));

  const { stderr } = await opencode.run("Make").ended();

  expect(stderr).toContain("auto-rejecting");
  expect(await inbox.sessionIs("ended")).toMatchObject({ unattended: true, title: "Make" });
  expect([await inbox.requests("all"), await inbox.notices()]).toEqual([[], []]);
  expect(sandbox.projectHas("unattended")).toBe(false);
});

test("an error of the model's is told, and OpenCode can start Sayso's MCP server", async ({ inbox }) => {
  await inbox.serve();
  const opencode = await OpenCode.connect(inbox, { permission: { "sayso_*": "ask" } });
  await inbox.cli("connect", "opencode", "--mcp", "--yes");
  opencode.model.will({ tools: [{ name: "sayso_session_title_set", input: { title: "Named by the agent" } }] });
  opencode.model.will({ refuses: "The key has expired" });
  await opencode.start("Name yourself");

  const request = await inbox.asked("Use session_title_set of sayso");
  await inbox.cli("reply", "y", request.id);

  const notice = await until("a notice", async () => (await inbox.notices()).find(({ kind }) => kind === "crashed"));
  expect(notice.body).toContain("The key has expired");
  expect((await inbox.sessionIs("idle")).title).toBe("Named by the agent");
});

test("a Sayso that is frozen holds nothing up", async ({ inbox }) => {
  const server = await inbox.serve();
  const opencode = await OpenCode.connect(inbox);
  process.kill(server.pid, "SIGSTOP");

  expect(await opencode.run("Greet").ended()).toMatchObject({ code: 0, stdout: "Done.\n" });
});
