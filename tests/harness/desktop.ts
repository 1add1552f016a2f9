import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Sandbox } from "./sandbox";
import { until } from "./wait";

/** A bus that starts no services, so that a test has only those it asks for. */
const busConfig = (socket: string) => `<busconfig>
  <type>session</type>
  <listen>unix:path=${socket}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;

/** A private X display with a window manager, and a private session bus. What the sandbox starts next uses them. */
export class Desktop {
  private constructor(readonly sandbox: Sandbox) {}

  static async start(sandbox: Sandbox): Promise<Desktop> {
    const desktop = new Desktop(sandbox);
    const config = sandbox.write("bus.conf", busConfig(join(sandbox.folder, "bus")));
    const bus = sandbox.start("dbus-daemon", ["--nofork", "--print-address", `--config-file=${config}`]);
    const display = sandbox.start("Xvfb", [
      "-displayfd",
      "1",
      "-screen",
      "0",
      "1440x900x24",
      "-nolisten",
      "tcp",
      "-noreset",
    ]);
    // Asked politely, it removes its socket from /tmp.
    sandbox.onClose(() => display.stop());
    Object.assign(sandbox.env, {
      DISPLAY: `:${await display.printed(/^\d+(?=\n)/)}`,
      DBUS_SESSION_BUS_ADDRESS: await bus.printed(/^unix:.*(?=\n)/),
      NO_AT_BRIDGE: "1",
      WEBKIT_DISABLE_DMABUF_RENDERER: "1",
    });
    sandbox.start("openbox", ["--sm-disable"]);
    await until("the window manager", () => sandbox.run("wmctrl", ["-m"]));
    sandbox.onFailure("screen.png", (file) => desktop.screenshot(file));
    return desktop;
  }

  async windows(): Promise<{ id: string; title: string }[]> {
    // With no window yet, wmctrl finds no list and fails.
    const list = await this.sandbox.run("wmctrl", ["-l"]).catch(() => "");
    return [...list.matchAll(/^(\S+)\s+\S+\s+\S+ (.*)$/gm)].map(([, id = "", title = ""]) => ({ id, title }));
  }

  /** Waits for the window with this title, and returns its id. */
  window(title: string): Promise<string> {
    return until(`a window named ${title}`, async () => (await this.windows()).find((one) => one.title === title)?.id);
  }

  async resize(title: string, width: number, height: number): Promise<void> {
    await this.sandbox.run("wmctrl", ["-i", "-r", await this.window(title), "-e", `0,0,0,${width},${height}`]);
  }

  /** As the close button does. */
  async close(title: string): Promise<void> {
    const id = await this.window(title);
    await this.sandbox.run("wmctrl", ["-i", "-c", id]);
    await until(`${title} to close`, async () => !(await this.windows()).some((one) => one.id === id));
  }

  /** Of the window with this title, or of the whole screen. */
  async screenshot(file: string, title?: string): Promise<void> {
    mkdirSync(dirname(file), { recursive: true });
    await this.sandbox.run("import", ["-silent", "-window", title ? await this.window(title) : "root", file]);
  }

  /** Calls a method on the session bus. Arguments are written as for `dbus-send`. */
  call(destination: string, path: string, method: string, ...args: string[]): Promise<string> {
    // A connection that serves nothing never replies, and the default wait is 25 seconds.
    const options = ["--print-reply", "--reply-timeout=5000", `--dest=${destination}`];
    return this.sandbox.run("dbus-send", [...options, path, method, ...args]);
  }
}
