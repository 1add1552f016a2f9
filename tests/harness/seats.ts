import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Session } from "../../ui/src/api/generated";
import type { Desktop } from "./desktop";
import { FakeSession, permissionRequest } from "./fake-session";
import type { Inbox } from "./inbox";
import type { Sandbox } from "./sandbox";
import { until } from "./wait";

/** A made-up session whose process runs wherever the test starts `command`, and asks to `touch` its name. */
export class SeatedSession {
  readonly id: string;
  readonly command: string[];

  constructor(
    private readonly inbox: Inbox,
    readonly name: string,
    cwd = inbox.sandbox.project,
  ) {
    const fake = new FakeSession(inbox);
    const request = { ...permissionRequest("Bash", { command: `touch ${name}` }), cwd };
    const event = inbox.sandbox.write(`${name}.json`, fake.payload("PermissionRequest", request));
    const script = `CLAUDE_PID=$$ CLAUDE_CODE_SESSION_ATTENDED=1 "$0" hook claude-code <"$1" & exec sleep infinity`;
    this.id = fake.id;
    this.command = ["sh", "-c", script, inbox.binary, event];
  }

  asks() {
    return this.inbox.asked(`touch ${this.name}`);
  }

  jump() {
    return this.inbox.run("session.jump", { session_id: this.id });
  }

  resume() {
    return this.inbox.run("session.resume", { session_id: this.id });
  }

  async crash(): Promise<void> {
    await this.asks();
    await crash(this.inbox, await this.inbox.run("session.get", { session_id: this.id }));
  }
}

/** Kills a session's process, and waits until the inbox knows. */
export async function crash(inbox: Inbox, session: Session): Promise<void> {
  if (!session.process) throw new Error("The session has no process");
  process.kill(session.process.pid, "SIGKILL");
  const status = async () => (await inbox.run("session.get", { session_id: session.key })).status;
  await until("the session to end", async () => (await status()) === "ended");
}

/** A private tmux server with no session yet. */
export async function startTmux(sandbox: Sandbox, env: Record<string, string> = {}) {
  const socket = join(sandbox.folder, `tmux ${crypto.randomUUID().slice(0, 8)}`);
  const prefix = ["-N", "-S", socket];
  const server = sandbox.start("tmux", ["-D", "-f", "/dev/null", "-S", socket], { env });
  const run = async (...args: string[]) => (await sandbox.run("tmux", [...prefix, ...args])).trim();
  await until("tmux to start", () => run("show-options", "-s"));
  return {
    socket,
    server,
    run,
    attach: (session: string) => ["tmux", ...prefix, "attach", "-t", `=${session}`],
    /** Returns the new pane's id. */
    open: (how: string[], command = ["sleep", "infinity"]) => run(...how, "-PF", "#{pane_id}", ...command),
    activePane: (session: string) => run("display-message", "-p", "-t", `=${session}:`, "#{pane_id}"),
    hasClients: (count: number) =>
      until(`${count} clients`, async () => (await run("list-clients", "-F", "x")).split("x").length === count + 1),
  };
}

/** Opens an xterm, which becomes the active window, and returns its id. */
export async function openXterm(desktop: Desktop, title: string, command = ["sleep", "infinity"]): Promise<number> {
  desktop.sandbox.start("xterm", ["-T", title, "-e", ...command]);
  const id = Number(await desktop.window(title));
  await until(`${title} to be active`, async () => (await activeWindow(desktop)) === id);
  return id;
}

export async function activeWindow({ sandbox }: Desktop): Promise<number> {
  return Number(/0x\w+/.exec(await sandbox.run("xprop", ["-root", "_NET_ACTIVE_WINDOW"]))?.[0]);
}

/** Puts a `claude` on the PATH that only notes how it was started. Call it before the inbox starts. */
export function recordResumes(sandbox: Sandbox): () => Promise<string[]> {
  const record = join(sandbox.folder, "resumed");
  sandbox.env.PATH = `${sandbox.makeFolder("bin")}:${sandbox.env.PATH ?? ""}`;
  const script = `#!/bin/sh\n{ pwd; echo "$*"; } >'${record}.part' && mv '${record}.part' '${record}'\nexec sleep infinity\n`;
  sandbox.write("bin/claude", script, 0o700);
  return () => until("the agent to start", () => existsSync(record) && readFileSync(record, "utf8").trim().split("\n"));
}
