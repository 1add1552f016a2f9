import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Desktop } from "./desktop";
import type { Program } from "./program";
import { matches, until } from "./wait";

export interface Banner {
  id: number;
  title: string;
  /** As sent, so with its markup escaped. */
  body: string;
}

/** A real notification daemon. Its buttons are a menu, in which a script chooses for the test. */
export class Dunst {
  private constructor(
    private readonly desktop: Desktop,
    private readonly program: Program,
  ) {}

  static async start(desktop: Desktop): Promise<Dunst> {
    const { sandbox } = desktop;
    rmSync(join(sandbox.folder, "menu"), { force: true });
    const script = `#!/bin/sh
cd '${sandbox.folder}' && cat >menu.part && mv menu.part menu
[ -s choice ] && mv choice chosen && grep -Ff chosen menu
`;
    const settings = `[global]\nmarkup = full\ndmenu = ${sandbox.write("choose", script, 0o700)}\nhistory_length = 0\n`;
    const config = sandbox.write("dunstrc", `${settings}[never_time_out]\noverride_dbus_timeout = 0\ntimeout = 0\n`);
    const dunst = new Dunst(desktop, sandbox.start("stdbuf", ["-oL", "dunst", "-print", "-config", config]));
    await until("dunst to start", () => dunst.onScreen());
    return dunst;
  }

  async stop(): Promise<void> {
    await this.program.stop("SIGKILL");
  }

  /** Everything that it was ever sent. */
  received(): Banner[] {
    const entries = this.program.stdout.matchAll(/\tsummary: '(.*?)'\n\tbody: '(.*?)'\n\ticon:.*?\tid: (\d+)\n/gs);
    return [...entries].map(([, title = "", body = "", id]) => ({ id: Number(id), title, body }));
  }

  async onScreen(): Promise<Banner[]> {
    // A banner that was changed in place has its id again.
    const received = [...new Map(this.received().map((banner) => [banner.id, banner])).values()];
    const history = JSON.parse(await this.desktop.sandbox.run("dunstctl", ["history"])) as {
      data: { id: { data: number } }[][];
    };
    const closed = history.data.flat().map(({ id }) => id.data);
    return received.filter(({ id }) => !closed.includes(id));
  }

  shows(wanted: string | RegExp): Promise<Banner> {
    return until(`a notification with ${String(wanted)}`, async () =>
      (await this.onScreen()).find(({ title, body }) => matches(`${title}\n${body}`, wanted)),
    );
  }

  async withdrawn(banner: Banner): Promise<void> {
    await until(
      `“${banner.body}” to be withdrawn`,
      async () => !(await this.onScreen()).some(({ id }) => id === banner.id),
    );
  }

  /** The labels of its buttons, sorted. A click on the banner is `Open`. */
  async buttons(banner: Banner): Promise<string[]> {
    return [...(await this.menu(banner)).keys()].sort();
  }

  async press(banner: Banner, label: string): Promise<void> {
    const line = (await this.menu(banner)).get(label);
    if (!line) throw new Error(`“${banner.body}” has no button ${label}`);
    const choice = this.desktop.sandbox.write("choice", line);
    await this.openMenuUntil(`the press on ${label}`, () => !existsSync(choice));
  }

  private menu(banner: Banner): Promise<Map<string, string>> {
    const file = join(this.desktop.sandbox.folder, "menu");
    const pattern = new RegExp(`^#(.*?) \\(.*\\[${banner.id},.*$`, "gm");
    return this.openMenuUntil(`the buttons of “${banner.body}”`, () => {
      const lines = [...readFileSync(file, "utf8").matchAll(pattern)];
      return lines.length > 0 && new Map(lines.map(([line, label = ""]) => [label, line]));
    });
  }

  /** dunst ignores a call for its menu while the last one is closing. */
  private openMenuUntil<T>(what: string, probe: () => T | false): Promise<T> {
    return until(what, async () => {
      await this.desktop.sandbox.run("dunstctl", ["context"]);
      return probe();
    });
  }
}
