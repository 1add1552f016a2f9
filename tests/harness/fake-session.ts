import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Inbox } from "./inbox";
import type { Program } from "./program";

/** Sends Claude Code's events through the real hook, for tests in which the agent itself is beside the point. */
export class FakeSession {
  readonly id = randomUUID();
  /** What Claude Code gives a hook. A process that does nothing stands in for its own. */
  readonly env: Record<string, string>;

  constructor(private readonly inbox: Inbox) {
    const standIn = inbox.sandbox.start("sleep", ["infinity"]);
    this.env = { CLAUDE_PID: String(standIn.pid), CLAUDE_CODE_SESSION_ID: this.id, CLAUDE_CODE_SESSION_ATTENDED: "1" };
  }

  payload(event: string, fields: object = {}): string {
    const { project, home } = this.inbox.sandbox;
    const session = { session_id: this.id, transcript_path: join(home, `${this.id}.jsonl`), cwd: project };
    return JSON.stringify({ ...session, permission_mode: "default", hook_event_name: event, ...fields });
  }

  hook(event: string, fields?: object): Program {
    const launch = { env: this.env, input: this.payload(event, fields) };
    return this.inbox.sandbox.start(this.inbox.binary, ["hook", "claude-code"], launch);
  }

  async report(event: string, fields?: object): Promise<void> {
    await this.hook(event, fields).ended();
  }

  /** Returns the waiting hook. */
  ask(tool: string, input: object): Program {
    return this.hook("PermissionRequest", permissionRequest(tool, input));
  }

  askToRun(command: string): Program {
    return this.ask("Bash", { command });
  }

  async finishTurn(prompt: string, lastMessage: string): Promise<void> {
    await this.report("UserPromptSubmit", { prompt });
    await this.report("Stop", { last_assistant_message: lastMessage, stop_hook_active: false, background_tasks: [] });
  }
}

/** Without suggestions, it would be taken for one that the person's own `ask` rule raised. */
export function permissionRequest(tool: string, input: object): object {
  const suggestion = { type: "addRules", rules: [{ toolName: tool }], behavior: "allow", destination: "localSettings" };
  return { tool_name: tool, tool_input: input, permission_suggestions: [suggestion] };
}

export interface Decision {
  behavior: "allow" | "deny";
  message?: string;
  updatedInput?: object;
}

/** Waits for a hook to end. Null if it left the decision to the terminal. */
export async function decisionOf(hook: Program): Promise<Decision | null> {
  const { stdout } = await hook.ended();
  if (!stdout) return null;
  return (JSON.parse(stdout) as { hookSpecificOutput: { decision: Decision } }).hookSpecificOutput.decision;
}
