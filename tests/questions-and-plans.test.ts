// The real Claude Code needs a structured answer, and gets it from the real window.

import { join } from "node:path";
import { expect } from "vitest";
import { tool, until } from "./harness";
import { proposePlan, question } from "./harness/scenes";
import { test } from "./harness/test";

test("single, multiple and free-text answers reach the model", async ({ window, claude, inbox }) => {
  const questions = [
    question("Which database?", ["SQLite", "Postgres"]),
    question("Which checks?", ["Lint", "Tests", "Types"], true),
    question("Which name?", ["Alpha", "Beta"]),
  ];
  claude.model.will(tool("AskUserQuestion", { questions }));
  await claude.start("Ask me");
  const request = await inbox.asked("Which database?");

  await window.click("radio", /^Postgres/);
  await window.click("checkbox", /^Lint/);
  await window.click("checkbox", /^Types/);
  await window.within("group", /^Which name/).fill("Write your own answer", "Gamma ray");
  await window.click("button", /^Send/);

  const result = await claude.model.received('"Which database?"="Postgres"');
  expect(result).toContain('"Which checks?"="Lint, Types"');
  expect(result).toContain('"Which name?"="Gamma ray"');
  await inbox.reaches(request, "executed");
});

test("a plan approved with accept edits lets the next edit through", async ({ window, claude, inbox, sandbox }) => {
  const terminal = await proposePlan(claude);
  claude.model.will(tool("Write", { file_path: join(sandbox.project, "health.js"), content: "ok\n" }));
  const request = await inbox.asked("Add a health check");
  await window.shows("Cover it with a test.");

  await window.click("button", "Other ways to approve");
  await window.click("menuitem", /accept edits/);

  await claude.model.received("approved your plan");
  await until("the edit", () => sandbox.projectHas("health.js"));
  await terminal.shows("accept edits on");
  await until("the session's new mode", async () => (await inbox.sessions())[0]?.mode === "acceptEdits");
  expect((await inbox.requests("all")).map(({ id }) => id)).toEqual([request.id]);
  expect(await inbox.notices()).toEqual([]);
});

test("a plan that is sent back stays a plan, and the model gets the changes", async ({ window, claude, inbox }) => {
  const terminal = await proposePlan(claude);
  const request = await inbox.asked("Add a health check");

  await window.click("button", "Request changes");
  await window.fill("Changes", "Also report the version");
  await window.press("Control+Enter");

  expect(await claude.model.received("Also report the version")).not.toContain("approved your plan");
  await inbox.reaches(request, "rejected");
  await terminal.shows("Done.");
  await terminal.shows("plan mode on");
});

test("a switch to bypass mode that Claude Code skips is reported", async ({ window, claude, inbox }) => {
  await proposePlan(claude);
  const request = await inbox.asked("Add a health check");

  await window.click("button", "Other ways to approve");
  await window.click("menuitem", /bypass/);
  await window.click("button", /bypass/i);

  await claude.model.received("approved your plan");
  const notice = await until("a notice", async () => (await inbox.notices())[0]);
  expect(notice).toMatchObject({ kind: "warning", request_id: request.id });
  expect(`${notice.title} ${notice.body ?? ""}`).toMatch(/bypass/i);
  await window.shows(notice.title);
});
