// A morning's inbox. `target/e2e/inbox-light.png` is the picture in the README.

import { expect } from "vitest";
import { App, Cam, Dunst, escalated, FakeSession, permissionRequest } from "./harness";
import { shoot } from "./harness/shots";
import { test } from "./harness/test";

test("several agents' requests stand in their groups", async ({ desktop, codex, inbox, sandbox }) => {
  await inbox.sandbox.run("git", ["init", "--quiet", "--initial-branch=main"]);
  await Dunst.start(desktop);
  const window = await (await App.start(desktop)).window();
  await inbox.cli("config", "set", "first_run.done", "true");
  async function ask(cwd: string, prompt: string, tool: string, input: object, summary: string) {
    const session = new FakeSession(inbox);
    const said = (type: string, text: string) =>
      JSON.stringify({
        type,
        uuid: type,
        timestamp: new Date(),
        message: { role: type, content: [{ type: "text", text }] },
      });
    const reply = "The commits are one now. The remote still has the old three, so a plain push would be refused.";
    sandbox.write(`home/${session.id}.jsonl`, `${said("user", prompt)}\n${said("assistant", reply)}\n`);
    await session.report("UserPromptSubmit", { cwd, prompt });
    session.hook("PermissionRequest", { ...permissionRequest(tool, input), cwd });
    await inbox.asked(summary);
    return session;
  }

  const push = {
    command: "cargo test && git push --force origin main",
    description: "Run the tests, then publish the squashed history",
  };
  await ask(sandbox.project, "Squash the sync commits", "Bash", push, "git push");
  await codex.trustHooks();
  codex.model.will(escalated("npm install decimal.js"));
  codex.exec("Fix the rounding");
  await inbox.asked("decimal.js");
  await (await Cam.connect(inbox)).asks("cam-1", "Where should receipts go?");
  const plan = { plan: "# Cache map tiles for offline use\n\n1. Keep the tiles that were seen." };
  const planner = await ask(sandbox.makeFolder("home/atlas"), "Offline maps", "ExitPlanMode", plan, "Cache map tiles");
  await inbox.cli("policy", "set", "session.title.set", "cli", "ask");
  await inbox.start("set-title", planner.id, "Tile cache").ended();
  await new FakeSession(inbox).finishTurn("CSV export", "The export now quotes commas.");
  await inbox.run("user.notify", { title: "Nightly build passed" });

  await window.shows("Nightly build passed");
  expect(await window.text()).toMatch(/Blocking an agent\s+4[^]*Approvals\s+1[^]*Your turn\s+1[^]*Notices\s+1/);
  await sandbox.run("dunstctl", ["set-paused", "true"]);
  await shoot(window, "inbox");
});
