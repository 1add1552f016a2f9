import { join } from "node:path";
import type { HistoryItem } from "../../ui/src/api/generated";
import { FakeSession, Inbox, paths, permissionRequest, type Sandbox } from "../harness";
import { ensure, median, type Figure } from "./measurement";

const WARM_UP = 50;
const ROUNDS = 500;
const CALLS = WARM_UP + ROUNDS;

const call = { tool_name: "Bash", tool_input: { command: "cargo test" }, tool_use_id: "toolu_01" };
const output = { stdout: "   Compiling tidepool v0.1.0\n".repeat(150), stderr: "", interrupted: false };
const EVENTS = {
  PreToolUse: call,
  PermissionRequest: permissionRequest(call.tool_name, call.tool_input),
  PostToolUse: { ...call, tool_response: output, duration_ms: 472 },
};

/** The median time of the hook, over that of `cat` on the same input. */
export async function hookAgainstCat(sandbox: Sandbox): Promise<Figure[]> {
  const inbox = new Inbox(sandbox, paths.releaseSayso);

  async function measure(name: string, target: number, event: keyof typeof EVENTS) {
    const session = new FakeSession(inbox);
    const input = sandbox.write("event.json", session.payload(event, EVENTS[event]));
    const commands = JSON.stringify([[inbox.binary, "hook", "claude-code"], ["/bin/cat"]]);
    const timer = [join(import.meta.dirname, "interleave.py"), input, String(CALLS), commands];
    const times = JSON.parse(await sandbox.run("/usr/bin/python3", timer, { env: session.env })) as number[][];
    const [hook = NaN, cat = NaN] = times.map((samples) => median(samples.slice(WARM_UP)));
    const detail = `${hook.toFixed(2)} ms / ${cat.toFixed(2)} ms`;
    return { name: `Hook, ${name}`, value: hook / cat, unit: "× cat", target, detail } satisfies Figure;
  }

  const figures = [
    await measure("inbox closed", 2, "PermissionRequest"),
    await measure("inbox closed, 4 KB of output", 2, "PostToolUse"),
  ];
  await inbox.serve();
  figures.push(
    await measure("before a tool", 3, "PreToolUse"),
    await measure("after a tool, 4 KB of output", 3, "PostToolUse"),
    await measure("auto-approved and stored", 3, "PermissionRequest"),
  );

  // A hook that fails is quick and silent too.
  ensure((await inbox.sessions()).length === 3, "The inbox did not hear every kind of event");
  const history = await inbox.json<HistoryItem[]>("history", "--limit", String(2 * CALLS));
  const stored = history.filter(({ actor, request }) => actor.kind === "rule" && request?.state === "approved").length;
  ensure(stored === CALLS, `History has ${stored} automatic approvals for ${CALLS} calls`);
  return figures;
}
