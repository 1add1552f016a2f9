import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { basename } from "node:path";
import { PATIENCE_MS, until } from "./wait";

export interface Launch {
  env?: Record<string, string>;
  cwd?: string;
  /** Written to its stdin, which is then closed. */
  input?: string;
}

export interface Ended {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** A process that a test started, in a process group of its own. */
export class Program {
  readonly name: string;
  stdout = "";
  stderr = "";
  running = true;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly closed: Promise<number | null>;

  constructor(command: string, args: string[], { env, cwd, input }: Launch) {
    this.name = [basename(command), ...args].join(" ");
    this.child = spawn(command, args, { env, cwd, detached: true });
    this.child.stdout.setEncoding("utf8").on("data", (text: string) => (this.stdout += text));
    this.child.stderr.setEncoding("utf8").on("data", (text: string) => (this.stderr += text));
    this.child.on("error", (error) => (this.stderr += `${error.message}\n`));
    this.child.on("exit", () => (this.running = false));
    this.child.stdin.on("error", () => undefined).end(input);
    this.closed = new Promise((resolve) => this.child.on("close", resolve));
  }

  get pid(): number {
    if (this.child.pid === undefined) throw new Error(`Could not start ${this.name}. Is it built, or installed?`);
    return this.child.pid;
  }

  async ended(): Promise<Ended> {
    let timer: NodeJS.Timeout | undefined;
    const overdue = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Error(`Gave up waiting for the end of ${this.name}`)), PATIENCE_MS);
    });
    const code = await Promise.race([this.closed, overdue]).finally(() => clearTimeout(timer));
    return { code, stdout: this.stdout, stderr: this.stderr };
  }

  /** Waits for `pattern` on stdout, and returns what matched. */
  printed(pattern: RegExp): Promise<string> {
    return until(`${this.name} to print ${String(pattern)}`, () => pattern.exec(this.stdout)?.[0]);
  }

  /** Signals the process alone, as `kill` does, and waits for its exit code. */
  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<number | null> {
    this.child.kill(signal);
    await until(`${this.name} to exit`, () => !this.running);
    return this.child.exitCode;
  }

  /** Ends the process and whatever it started. */
  async destroy(): Promise<void> {
    // Once its output is closed nothing of the group is left, and the id may be someone else's.
    if (this.child.pid === undefined || (!this.running && this.child.stdout.closed)) return;
    try {
      process.kill(-this.child.pid, "SIGKILL");
    } catch {
      return;
    }
    await until(`${this.name} to die`, () => !this.running);
  }
}
