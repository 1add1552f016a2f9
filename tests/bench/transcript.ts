import { randomUUID } from "node:crypto";
import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Inbox, paths, type Sandbox } from "../harness";
import { Core } from "./core";
import { ensure, largeOverSmall, type Figure } from "./measurement";

const MEGABYTE = 1_000_000;
/** As many entries as the window asks for. */
const PAGE = 80;
const timestamp = "2026-01-31T09:00:00.000Z";
const output = "test parser::reads_a_list ... ok\n".repeat(40);

/** One turn as each agent records it: a prompt, a command, its output and a reply. */
const AGENTS: Record<string, { name: string; turn: (id: string) => object[] }> = {
  "claude-code": {
    name: "Claude Code",
    turn: (id) =>
      [
        ["user", "Run the tests"],
        ["assistant", [{ type: "tool_use", id, name: "Bash", input: { command: "cargo test" } }]],
        ["user", [{ type: "tool_result", tool_use_id: id, content: output }]],
        ["assistant", [{ type: "text", text: "They pass." }]],
      ].map(([type, content]) => ({ type, timestamp, message: { content } })),
  },
  codex: {
    name: "Codex",
    turn: (call_id) =>
      [
        ["event_msg", { type: "user_message", message: "Run the tests" }],
        ["response_item", { type: "function_call", name: "exec_command", call_id, arguments: '{"cmd":"cargo test"}' }],
        ["response_item", { type: "function_call_output", call_id, output }],
        ["response_item", { type: "message", role: "assistant", content: [{ text: "They pass." }] }],
      ].map(([type, payload]) => ({ timestamp, type, payload })),
  },
  "gemini-cli": {
    name: "Gemini CLI",
    turn: (id) => {
      const result = [{ functionResponse: { response: { output } } }];
      const call = { id, name: "run_shell_command", args: { command: "cargo test" }, status: "success", result };
      return [
        { id: `${id}-1`, timestamp, type: "user", content: [{ text: "Run the tests" }] },
        { id: `${id}-2`, timestamp, type: "gemini", content: "", toolCalls: [call] },
        { id: `${id}-3`, timestamp, type: "gemini", content: "They pass." },
      ];
    },
  },
};

function megabyteOf(turn: (id: string) => object[]): Buffer {
  let text = "";
  while (text.length < MEGABYTE) for (const record of turn(randomUUID())) text += JSON.stringify(record) + "\n";
  return Buffer.from(text);
}

/** Opening a session whose transcript has 500 MB, against one with 1 MB. */
export async function hugeTranscripts(sandbox: Sandbox): Promise<Figure[]> {
  await new Inbox(sandbox, paths.releaseSayso).serve();
  const core = Core.of(sandbox);
  const figures: Figure[] = [];
  for (const [agent, { name, turn }] of Object.entries(AGENTS)) {
    const megabyte = megabyteOf(turn);
    const startWith = async (megabytes: number) => {
      const session_id = randomUUID();
      const transcript_path = join(sandbox.home, `${session_id}.jsonl`);
      for (let written = 0; written < megabytes; written++) appendFileSync(transcript_path, megabyte);
      const event = { hook_event_name: "SessionStart", session_id, transcript_path, cwd: sandbox.project };
      await (await core.report(agent, event)).reply();
      return { session_id, transcript_path, megabytes };
    };
    const sessions = [await startWith(1), await startWith(500)] as const;
    const ratio = await largeOverSmall(sessions, 100, async ({ session_id, megabytes }) => {
      const session = await core.call("session.get", { session_id });
      const { ms, result } = await core.call("session.transcript", { session_id, limit: PAGE });
      const isLastPage = result.entries.length >= PAGE && (result.earlier ?? 0) > (megabytes - 0.5) * MEGABYTE;
      ensure(isLastPage, `${name}'s transcript did not give its last page`);
      return session.ms + ms;
    });
    figures.push({ name: `A 500 MB transcript of ${name}`, target: 2, ...ratio });
    for (const { transcript_path } of sessions) rmSync(transcript_path);
  }
  return figures;
}
