// The plugin by itself, for what the scripted model cannot bring about: a provider whose call ids repeat.

import { expect, test, vi } from "vitest";
import { Sayso } from "../crates/agents/src/opencode/plugin/sayso.js";
import type { Http, Letter } from "../crates/agents/src/opencode/plugin/types.js";

const letters = vi.hoisted((): Letter[] => []);

vi.mock("../crates/agents/src/opencode/plugin/link.js", () => ({ ignore: () => {}, pause: () => Promise.resolve() }));
vi.mock("../crates/agents/src/opencode/plugin/rules.js", () => ({ isRaisedByOwnRule: () => Promise.resolve(false) }));
vi.mock("../crates/agents/src/opencode/plugin/outbox.js", () => ({
  Outbox: class {
    post(_key: string, letter: Letter) {
      letters.push(letter);
    }
  },
}));

test("two sessions with the same call id keep their own calls and outcomes", async () => {
  const response = { ok: true, status: 200 };
  const client = {
    get: () => Promise.resolve({ data: { directory: "/code/app", title: "Work" }, response }),
    post: () => Promise.resolve({ response }),
  } as Http;
  const hooks = await Sayso({ client: { _client: client } });
  const callID = "functions.bash:0";
  const commands = Object.entries({ a: "rm -rf ~/Documents", b: "git status" });
  for (const [sessionID, command] of commands) {
    await hooks["tool.execute.before"]({ tool: "bash", sessionID, callID }, { args: { command } });
  }
  for (const [sessionID] of commands) {
    const properties = { id: `asked-${sessionID}`, sessionID, permission: "bash", tool: { callID } };
    await hooks.event({ event: { type: "permission.asked", properties } });
  }
  await vi.waitUntil(() => letters.length === 2, 30_000);
  expect(letters.map((letter) => letter.event())).toMatchObject(
    commands.map(([id, command]) => ({ session: { id }, happening: { call: { input: { command } } } })),
  );

  for (const letter of letters.splice(0)) await letter.carryOut?.({ reply: '{"action":"allow"}' });
  const part = { type: "tool", sessionID: "a", messageID: "1", callID, state: { status: "completed" } };
  await hooks.event({ event: { type: "message.part.updated", properties: { part } } });
  await vi.waitUntil(() => letters.length === 1, 30_000);
  expect(letters[0]?.event()).toMatchObject({ session: { id: "a" }, happening: { type: "call_ended" } });
});
