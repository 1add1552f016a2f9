import { writeFileSync } from "node:fs";
import type { Desktop } from "./desktop";
import { Inbox } from "./inbox";
import { paths } from "./paths";
import type { Program } from "./program";
import { until } from "./wait";
import { freePort, WebDriver } from "./webdriver";
import { TITLE, Window } from "./window";

/** A running `sayso-desktop`. */
export class App {
  private driver?: WebDriver;

  private constructor(
    private readonly desktop: Desktop,
    readonly program: Program,
    private readonly inspector: string,
  ) {}

  static async start(desktop: Desktop, args: string[] = [], extraEnv: Record<string, string> = {}): Promise<App> {
    const port = await freePort();
    const inspector = `127.0.0.1:${port}`;
    desktop.sandbox.exposePort(port);
    const env = {
      TAURI_WEBVIEW_AUTOMATION: "true",
      WEBKIT_INSPECTOR_SERVER: inspector,
      SAYSO_UI_URL: process.env.SAYSO_UI_URL ?? "",
      ...extraEnv,
    };
    const app = new App(desktop, desktop.sandbox.startOnNetwork(paths.desktop, args, { env }), inspector);
    await new Inbox(desktop.sandbox).ready();
    return app;
  }

  /** For a build without the `automation` feature, which has a tray and a window but no page to drive. */
  static startUndriven(desktop: Desktop, binary: string, args: string[]): App {
    return new App(desktop, desktop.sandbox.start(binary, args), "");
  }

  /** Waits until the window is open and has drawn itself. Ask again after it was closed and opened. */
  async window(): Promise<Window> {
    await this.desktop.window(TITLE);
    const driver = (this.driver ??= await WebDriver.attach(this.desktop.sandbox, this.inspector));
    const window = new Window(driver, this.desktop);
    this.desktop.sandbox.onFailure("window.txt", async (file) => writeFileSync(file, await window.text()));
    await until("the window to draw", async () => {
      const handles = await driver.get<string[]>("/window/handles");
      await driver.post("/window", { handle: handles.at(-1) });
      return (await window.text()).trim() !== "";
    });
    return window;
  }

  async hasWindow(): Promise<boolean> {
    return (await this.desktop.windows()).some(({ title }) => title === TITLE);
  }

  closeWindow(): Promise<void> {
    return this.desktop.close(TITLE);
  }

  /** Waits for an entry in the tray's menu, which it reads from the bus as a panel does. */
  trayEntry(label: string): Promise<{ owner: string; id: string }> {
    return until(`the tray to say ${label}`, async () => {
      const names = await this.desktop.call("org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames");
      const entry = new RegExp(`int32 (\\d+)[^"\\d]*"label"[^"]*"${label}"`);
      // All at once, since a connection that serves nothing never replies.
      const { owner, layout } = await Promise.any(
        [...names.matchAll(/(?<=string "):[\d.]+/g)].map(async ([owner]) => ({
          owner,
          layout: await this.trayMenu(owner, "GetLayout", "int32:0", "int32:1", "array:string:label"),
        })),
      );
      const id = entry.exec(layout)?.[1];
      return id ? { owner, id } : null;
    });
  }

  async chooseInTray(label: string): Promise<void> {
    const { owner, id } = await this.trayEntry(label);
    // Quit may end the app before it replies.
    await this.trayMenu(owner, "Event", `int32:${id}`, "string:clicked", "variant:int32:0", "uint32:0").catch(String);
  }

  private trayMenu(owner: string, method: string, ...args: string[]): Promise<string> {
    const path = "/org/ayatana/NotificationItem/tray_icon_tray_app_sayso/Menu";
    return this.desktop.call(owner, path, `com.canonical.dbusmenu.${method}`, ...args);
  }
}
