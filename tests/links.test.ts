// sayso:// links, as the desktop passes them to the app.

import { expect } from "vitest";
import { App, FakeSession, paths } from "./harness";
import { test } from "./harness/test";

test("a link starts the app at its request, and answers nothing", async ({ desktop, inbox, session }) => {
  await inbox.serve();
  new FakeSession(inbox).askToRun("touch older");
  await inbox.asked("touch older");
  const hook = session.ask("Bash", { command: "touch linked", description: "Words about the linked file" });
  const request = await inbox.asked("touch linked");

  const window = await (await App.start(desktop, [`sayso://request/${request.id}?response=approve`])).window();

  await window.shows("Words about the linked file");
  expect(await window.screen()).toBe("Sessions");
  expect([(await inbox.show(request)).state, hook.running]).toEqual(["open", true]);
});

test("the running app follows a link, and says why it cannot", async ({ app, inbox, sandbox, session }) => {
  const hook = session.ask("Bash", { command: "touch linked", description: "Words about the linked file" });
  const request = await inbox.asked("touch linked");

  await sandbox.run(paths.desktop, [`SAYSO://Session/${encodeURIComponent(request.session_key ?? "")}/`]);
  const window = await app.window();
  await window.shows("Words about the linked file");
  expect(await window.screen()).toBe("Sessions");

  const form = "A link is sayso://request/ID or sayso://session/KEY";
  for (const [link, message] of [
    ["sayso://session/nobody", "nobody"],
    [`sayso://request/${request.id}/approve`, "/approve"],
    [`sayso://approve/${request.id}`, form],
    ["sayso://request/", form],
    ["sayso://request/%FF", form],
    ["sayso:", form],
  ] as const) {
    const { code, stderr } = await sandbox.start(paths.desktop, [link]).ended();
    expect([code, stderr], link).toEqual([1, expect.stringContaining(message)]);
    await window.shows(message);
  }
  expect([(await inbox.show(request)).state, hook.running]).toEqual(["open", true]);
});
