import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Program, type Launch } from "./program";

/** A scratch HOME with a project in it, an emptied environment, and everything that was started there. */
export class Sandbox {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "sayso-")));
  readonly home = this.makeFolder("home");
  readonly project = this.makeFolder("home/tidepool");
  /** Every program gets this, and nothing of the tester's own environment. */
  readonly env: Record<string, string> = {
    PATH: process.env.PATH ?? "",
    HOME: this.home,
    SAYSO_HOME: join(this.folder, "data"),
    TMPDIR: this.makeFolder("tmp"),
    TMUX_TMPDIR: this.folder,
    XDG_RUNTIME_DIR: this.makeFolder("run"),
    LC_ALL: "C.UTF-8",
    SHELL: "/bin/bash",
    ...(process.env.SAYSO_PHONE_APP && { SAYSO_PHONE_APP: process.env.SAYSO_PHONE_APP }),
  };
  /** The command that enters its network namespace, if it has one. */
  network: string[] = [];
  private readonly programs: Program[] = [];
  private readonly cleanups: (() => unknown)[] = [];
  private readonly witnesses = new Map<string, (file: string) => unknown>();

  makeFolder(name: string): string {
    const path = join(this.folder, name);
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return path;
  }

  /** Writes a file under the sandbox, and returns its path. */
  write(name: string, content: string, mode = 0o600): string {
    const path = join(this.folder, name);
    writeFileSync(path, content, { mode });
    return path;
  }

  projectHas(name: string): boolean {
    return existsSync(join(this.project, name));
  }

  start(command: string, args: string[] = [], launch: Launch = {}): Program {
    const program = new Program(command, args, { cwd: this.project, ...launch, env: { ...this.env, ...launch.env } });
    this.programs.push(program);
    this.onClose(() => program.destroy());
    return program;
  }

  /** For the inbox itself. Hooks and commands reach it through its socket from anywhere. */
  startOnNetwork(command: string, args: string[], launch?: Launch): Program {
    const [first = command, ...rest] = [...this.network, command, ...args];
    return this.start(first, rest, launch);
  }

  /** Makes a port on the loopback of its network namespace appear on ours. */
  exposePort(port: number): void {
    if (this.network.length === 0) return;
    const socket = join(this.folder, `port-${port}.sock`);
    this.startOnNetwork("socat", [`UNIX-LISTEN:${socket},fork`, `TCP:127.0.0.1:${port},nodelay`]);
    this.start("socat", [`TCP-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr,nodelay`, `UNIX-CONNECT:${socket}`]);
  }

  /** Runs a program that must succeed, and returns its stdout. */
  async run(command: string, args: string[] = [], launch: Launch = {}): Promise<string> {
    const program = this.start(command, args, launch);
    const { code, stdout, stderr } = await program.ended();
    this.programs.splice(this.programs.indexOf(program), 1);
    if (code !== 0) throw new Error(`${program.name} ended with ${String(code)}: ${stderr}`);
    return stdout;
  }

  onClose(cleanup: () => unknown): void {
    this.cleanups.unshift(cleanup);
  }

  /** `save` writes a file of this name if the test fails. */
  onFailure(name: string, save: (file: string) => unknown): void {
    this.witnesses.set(name, save);
  }

  async saveEvidence(folder: string): Promise<void> {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    await Promise.allSettled([...this.witnesses].map(async ([name, save]) => await save(join(folder, name))));
    const output = this.programs.map(({ name, stdout, stderr }) => `$ ${name}\n${stdout}${stderr}\n`);
    writeFileSync(join(folder, "programs.txt"), output.join(""));
    const logs = join(this.folder, "data/logs");
    if (existsSync(logs)) cpSync(logs, folder, { recursive: true });
  }

  async close(): Promise<void> {
    for (const cleanup of this.cleanups.splice(0)) await cleanup();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }
}
