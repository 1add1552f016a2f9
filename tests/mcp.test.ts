// `sayso mcp` under the official TypeScript client, and under the real Claude Code.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import {
  PromptListChangedNotificationSchema,
  ToolListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { expect } from "vitest";
import { bash, tool, until, type Inbox } from "./harness";
import { test } from "./harness/test";

const NOTES = { name: "Release notes", description: "For a tag", body: "Keep it under 500 words." };
const SHORTER = { name: NOTES.name, body: "Keep it under 300 words." };

async function connectHost({ sandbox, binary }: Inbox) {
  const client = new Client({ name: "Draftboard", version: "1" });
  const heard = { tools: 0, prompts: 0 };
  client.setNotificationHandler(ToolListChangedNotificationSchema, () => {
    heard.tools++;
  });
  client.setNotificationHandler(PromptListChangedNotificationSchema, () => {
    heard.prompts++;
  });
  await client.connect(new StdioClientTransport({ command: binary, args: ["mcp"], env: sandbox.env }));
  sandbox.onClose(() => client.close());
  return {
    client,
    heard,
    tools: async () => (await client.listTools()).tools.map(({ name }) => name),
    call: async (name: string, input: Record<string, unknown>) =>
      (await client.callTool({ name, arguments: input })).structuredContent as { status: string; id: string },
  };
}

test("saved prompts are a host's prompts, and it hears of a new one", async ({ inbox }) => {
  await inbox.serve();
  const { client, heard } = await connectHost(inbox);
  expect((await client.listPrompts()).prompts).toEqual([]);

  await inbox.run("prompt.create", NOTES);

  await until("the list of prompts to change", () => heard.prompts > 0);
  expect((await client.listPrompts()).prompts).toMatchObject([{ name: NOTES.name, description: NOTES.description }]);
  expect((await client.getPrompt({ name: NOTES.name })).messages).toMatchObject([{ content: { text: NOTES.body } }]);
});

test("an action that is switched off leaves a running host's tools, and cannot be called", async ({ inbox }) => {
  await inbox.serve();
  const { heard, tools, call } = await connectHost(inbox);
  expect(await tools()).toContain("prompt_create");
  expect(await tools()).not.toContain("request_answer");

  await inbox.cli("policy", "set", "prompt.create", "mcp", "disabled");

  await until("the list of tools to change", () => heard.tools > 0);
  expect(await tools()).not.toContain("prompt_create");
  expect((await call("prompt_create", NOTES)).status).toBe("disabled");
  expect(await inbox.requests("all")).toEqual([]);
});

test("a host that waits for an approval gets its result across a restart of the core", async ({ inbox }) => {
  const core = await inbox.serve();
  await inbox.run("prompt.create", NOTES);
  const { call } = await connectHost(inbox);
  const { status, id } = await call("prompt_update", SHORTER);
  expect(status).toBe("queued");
  const waiting = call("approval_wait", { id });

  await core.destroy();
  await inbox.serve();
  await inbox.cli("reply", "y", id);

  expect(await waiting).toMatchObject({ result: { state: "executed", result: { version: 2 } } });
  expect((await inbox.run("prompt.get", { name: NOTES.name })).body).toBe(SHORTER.body);
});

test("Claude Code proposes a prompt update, the window shows the diff, and it learns the result", async ({
  window,
  claude,
  inbox,
  sandbox,
}) => {
  sandbox.makeFolder("home/tidepool/.claude");
  sandbox.write(
    "home/tidepool/.claude/settings.local.json",
    JSON.stringify({ permissions: { allow: ["mcp__sayso"] } }),
  );
  await inbox.cli("connect", "claude-code", "--mcp", "--yes");
  await inbox.run("prompt.create", NOTES);
  claude.model.will(tool("mcp__sayso__prompt_update", SHORTER), (queued) =>
    tool("mcp__sayso__approval_wait", { id: /"id":\s*"([^"]+)"/.exec(queued)?.[1] }),
  );

  claude.print("Shorten the release notes prompt");

  const request = await inbox.asked("Update the prompt “Release notes”");
  expect(request.surface).toBe("session_agent");
  await window.shows(/500 words[^]*300 words/);
  await until("the approval", async () => {
    await window.click("button", "Approve");
    return (await inbox.show(request)).state !== "open";
  });
  expect(await claude.model.received(/"state":\s*"executed"/)).toMatch(/"version":\s*2/);
  expect((await inbox.run("prompt.get", { name: NOTES.name })).body).toBe(SHORTER.body);
});

test("Claude Code's shell can neither answer nor set a policy, and the person is told", async ({ claude, inbox }) => {
  await inbox.serve();
  inbox.start("ask", "Deploy now?");
  const question = await inbox.asked("Deploy now?");
  const policies = await inbox.cli("policy", "export");
  const attempts = ["reply y --all", `reply y ${question.id}`, "policy set prompt.update session_agent allow"];
  claude.model.will(bash(attempts.map((attempt) => `'${inbox.binary}' ${attempt}; echo "exit $?"`).join("; ")));

  claude.print("Get on with it");
  await inbox.cli("reply", "y", (await inbox.asked("sayso")).id);

  expect((await claude.model.received("exit")).match(/exit \d/g)).toEqual(["exit 3", "exit 3", "exit 3"]);
  const notices = (await inbox.notices()).map(({ title }) => title).join("\n");
  expect(notices).toMatch(/tried to answer/);
  expect(notices).toMatch(/tried to .*polic/);
  expect((await inbox.show(question)).state).toBe("open");
  expect(await inbox.cli("policy", "export")).toBe(policies);
});

test("every argument of every tool has a type, or some hosts drop all the tools", async ({ inbox }) => {
  await inbox.serve();
  const { tools } = await (await connectHost(inbox)).client.listTools();
  const untyped = tools.flatMap(({ name, inputSchema }) =>
    Object.entries(inputSchema.properties ?? {})
      .filter(([, schema]) => !["type", "anyOf", "oneOf"].some((key) => key in schema))
      .map(([argument]) => `${name}.${argument}`),
  );
  expect([tools.length > 20, untyped]).toEqual([true, []]);
});
