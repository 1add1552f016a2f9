// Agents at work, and a person who answers them.

import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Response } from "../../ui/src/api/generated";
import { permissionRequest, type Sandbox } from "../harness";
import type { Core, Reported } from "./core";
import { ensure } from "./measurement";

export const REQUESTS_PER_SESSION = 20;
/** Three for each request, and the start and end of the session and of its turn. */
export const EVENTS_PER_SESSION = 3 * REQUESTS_PER_SESSION + 4;
/** The person allows this once in every session. */
export const HABIT = "./scripts/preview.sh";

const ALLOW: Response = { type: "approve" };

/** A Claude Code session that reports straight to the socket. */
export class BusySession {
  readonly id = randomUUID();
  private readonly facts: object;

  constructor(
    sandbox: Sandbox,
    private readonly core: Core,
    readonly project = sandbox.project,
    private readonly environment: object = {},
  ) {
    sandbox.makeFolder("home/.claude/sessions");
    const transcript_path = join(sandbox.home, ".claude/projects/tidepool", `${this.id}.jsonl`);
    this.facts = { session_id: this.id, transcript_path, cwd: project, permission_mode: "default" };
  }

  async tell(event: string, fields: object = {}): Promise<void> {
    await (await this.report(event, fields)).reply();
  }

  ask(tool: string, input: object): Promise<Reported> {
    return this.report("PermissionRequest", permissionRequest(tool, input));
  }

  /** A whole tool call. Without a response for the person to give, a rule has to approve it. */
  async use(tool: string, input: object, response?: Response): Promise<void> {
    const call = { tool_name: tool, tool_input: input, tool_use_id: `toolu_${randomUUID()}` };
    await this.tell("PreToolUse", call);
    const { id, waits, reply } = await this.ask(tool, input);
    ensure(waits === (response !== undefined), `${JSON.stringify(input)} was ${waits ? "" : "not "}asked`);
    if (response) await this.core.call("request.answer", { id, response });
    const denied = response?.type === "reject";
    ensure((await reply())?.includes(denied ? '"deny"' : '"allow"'), "A hook did not get its decision");
    if (denied) await this.tell("PostToolBatch", { tool_calls: [call] });
    else await this.tell("PostToolUse", { ...call, tool_response: { stdout: "test result: ok\n".repeat(60) } });
  }

  private report(event: string, fields: object): Promise<Reported> {
    return this.core.report("claude-code", { ...this.facts, hook_event_name: event, ...fields }, this.environment);
  }
}

/** Rules approve fifteen of its requests. The person allows four, one of them with a grant, and denies one. */
async function workThroughSession(sandbox: Sandbox, core: Core, number: number, topic: string): Promise<void> {
  const session = new BusySession(sandbox, core, sandbox.makeFolder(`home/project-${number % 4}`));
  const part = `part-${number}`;
  const run = (command: string, response?: Response) =>
    session.use("Bash", { command, description: `Work on ${part}` }, response);
  await session.tell("SessionStart");
  await session.tell("UserPromptSubmit", { prompt: `Fix the failing tests of ${part}` });
  for (const name of ["parser", "store", "server"]) {
    await run("git status --short");
    await run(`grep -rn ${name} src/${part}`);
    await session.use("Read", { file_path: join(session.project, `src/${part}/${name}.rs`) });
    await run(`cargo test ${name} 2>&1 | tail -n 20`);
    await run(`git diff -- src/${part}/${name}.rs`);
  }
  const file_path = join(session.project, `src/${part}/${topic}.rs`);
  await session.use("Write", { file_path, content: "pub fn answer() -> u32 {\n    42\n}\n".repeat(10) }, ALLOW);
  await run(HABIT, ALLOW);
  await run(`git push origin ${part}`, ALLOW);
  const scope = number % 10 === 0 ? "project" : "session";
  await run(`./scripts/migrate.sh ${part}`, { type: "approve", remember: { reach: "exact", scope } });
  await run(`rm -rf data/${part}`, { type: "reject", note: "Keep the data" });
  await session.tell("Stop", { last_assistant_message: `The tests of ${part} pass now.`, background_tasks: [] });
  await session.tell("SessionEnd");
}

/** Works through the sessions with these numbers, four at a time. Each writes a file that is named after its topic. */
export async function workThrough(
  sandbox: Sandbox,
  core: Core,
  sessions: { from: number; to: number },
  topicOf: (number: number) => string = () => "lib",
): Promise<void> {
  let next = sessions.from;
  const agent = async () => {
    for (let number = next++; number < sessions.to; number = next++) {
      await workThroughSession(sandbox, core, number, topicOf(number));
    }
  };
  await Promise.all([agent(), agent(), agent(), agent()]);
}
