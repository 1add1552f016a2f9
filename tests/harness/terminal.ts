import { writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import type { Sandbox } from "./sandbox";
import { matches, until } from "./wait";

/** A program in a private tmux server. */
export class Terminal {
  private readonly socket: string;

  private constructor(
    private readonly sandbox: Sandbox,
    isDefault: boolean,
  ) {
    this.socket = isDefault
      ? join(sandbox.makeFolder(`tmux-${String(userInfo().uid)}`), "default")
      : join(sandbox.folder, `tmux-${crypto.randomUUID().slice(0, 8)}`);
  }

  /** With a `name`, the server is the sandbox's default one, where CAM would start a session. A test can have one. */
  static async start(
    sandbox: Sandbox,
    command: string[],
    env: Record<string, string>,
    name?: string,
  ): Promise<Terminal> {
    const terminal = new Terminal(sandbox, name !== undefined);
    const config = sandbox.write(
      "tmux.conf",
      "set -g remain-on-exit on\nset -g exit-empty off\nset -s escape-time 0\n",
    );
    sandbox.start("tmux", ["-D", "-f", config, "-S", terminal.socket], { env });
    await until("tmux to start", () => terminal.tmux("show-options", "-s"));
    const size = ["-x", "160", "-y", "50"];
    const pid = await terminal.tmux(
      "new-session",
      "-d",
      "-PF",
      "#{pane_pid}",
      ...size,
      ...(name === undefined ? [] : ["-s", name]),
      "-c",
      sandbox.project,
      ...command,
    );
    sandbox.onClose(async () => {
      const isDead = async () => (await terminal.tmux("display-message", "-pt", "%0", "#{pane_dead}")).trim() === "1";
      if (!(await isDead())) process.kill(-Number(pid), "SIGKILL");
      await until("the terminal's program to die", isDead);
    });
    sandbox.onFailure("terminal.txt", async (file) => writeFileSync(file, await terminal.screen()));
    return terminal;
  }

  screen(): Promise<string> {
    return this.tmux("capture-pane", "-p", "-J");
  }

  async shows(wanted: string | RegExp): Promise<void> {
    await until(`the terminal to show ${String(wanted)}`, async () => matches(await this.screen(), wanted));
  }

  async resize(columns: number, rows: number): Promise<void> {
    await this.tmux("resize-window", "-x", String(columns), "-y", String(rows));
  }

  async type(text: string): Promise<void> {
    await this.tmux("send-keys", "-l", text);
  }

  /** Presses a key, such as `Enter` or `Escape`, until `gone` leaves the screen: a fresh dialog ignores keys. */
  async pressUntilGone(key: string, gone: string | RegExp): Promise<void> {
    await this.shows(gone);
    let pressedAt = 0;
    await until(`${key} to clear ${String(gone)}`, async () => {
      if (!matches(await this.screen(), gone)) return true;
      if (Date.now() - pressedAt < 3000) return false;
      pressedAt = Date.now();
      await this.tmux("send-keys", key);
      return false;
    });
  }

  private tmux(...args: string[]): Promise<string> {
    return this.sandbox.run("tmux", ["-N", "-S", this.socket, ...args]);
  }
}
