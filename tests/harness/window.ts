import { readFileSync } from "node:fs";
import type { Desktop } from "./desktop";
import { paths } from "./paths";
import { matches, until } from "./wait";
import type { WebDriver } from "./webdriver";

export const TITLE = "Sayso";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
const KEYS: Record<string, string> = {
  Backspace: "\uE003",
  Tab: "\uE004",
  Enter: "\uE007",
  Shift: "\uE008",
  Control: "\uE009",
  Escape: "\uE00C",
  ArrowUp: "\uE013",
  ArrowRight: "\uE014",
  ArrowDown: "\uE015",
};

/** A string is the whole accessible name. */
type Name = string | RegExp;

const query = (role: string, name: Name) => ({
  role,
  name: typeof name === "string" ? name : { source: name.source, flags: name.flags },
});
type Query = ReturnType<typeof query>;

/** Follows a path of queries to an enabled element. */
const FIND = `return [...arguments].reduce((parent, { role, name }) => {
  const wanted = typeof name === "string" ? name : new RegExp(name.source, name.flags);
  const found = parent ? TestingLibraryDom.queryAllByRole(parent, role, { name: wanted }) : [];
  return found.find((element) => !element.matches(':disabled, [aria-disabled="true"]')) ?? null;
}, document.body)`;

/** The app's window, used as a person uses it: by role and name, and by what it says. Every step waits. */
export class Window {
  constructor(
    private readonly driver: WebDriver,
    private readonly desktop: Desktop,
    private readonly scope: Query[] = [],
  ) {}

  /** The same window, in which controls are looked for only inside this element. */
  within(role: string, name: Name): Window {
    return new Window(this.driver, this.desktop, [...this.scope, query(role, name)]);
  }

  /** Runs the body of a function in the page, and waits for the promise if it returns one. */
  evaluate<T>(script: string, ...args: unknown[]): Promise<T> {
    return this.driver.post("/execute/sync", { script, args });
  }

  text(): Promise<string> {
    return this.evaluate("return document.body.innerText");
  }

  /** The name of the screen that is open. */
  screen(): Promise<string> {
    return this.evaluate("return document.querySelector('[aria-current=page]').innerText.split('\\n')[0]");
  }

  async shows(wanted: string | RegExp): Promise<void> {
    await until(`the window to show ${String(wanted)}`, async () => matches(await this.text(), wanted));
  }

  async stopsShowing(unwanted: string | RegExp): Promise<void> {
    await until(`the window to drop ${String(unwanted)}`, async () => !matches(await this.text(), unwanted));
  }

  /** Waits for a control that is enabled. */
  async has(role: string, name: Name): Promise<void> {
    await this.withElement(role, name, () => Promise.resolve());
  }

  async click(role: string, name: Name): Promise<void> {
    await this.withElement(role, name, (element) => this.driver.post(`${element}/click`));
  }

  /** Presses a control by keyboard. In a zoomed page the driver's clicks land elsewhere. */
  async activate(role: string, name: Name): Promise<void> {
    await this.focus(role, name);
    await this.press(role === "switch" ? " " : "Enter");
  }

  /** Replaces what a text field holds. */
  async fill(name: Name, text: string): Promise<void> {
    await this.focus("textbox", name);
    await this.press("Control+a");
    await this.withElement("textbox", name, (element) => this.driver.post(`${element}/value`, { text }));
  }

  /** A key or a chord, such as `j` or `Control+Enter`. */
  async press(chord: string): Promise<void> {
    const keys = chord.split("+").map((key) => KEYS[key] ?? key);
    const down = keys.map((value) => ({ type: "keyDown", value }));
    const up = keys.toReversed().map((value) => ({ type: "keyUp", value }));
    await this.driver.post("/actions", { actions: [{ type: "key", id: "keyboard", actions: [...down, ...up] }] });
  }

  resize(width: number, height: number): Promise<void> {
    return this.desktop.resize(TITLE, width, height);
  }

  /** Taken from the display, since the driver's own can be a stale frame. */
  async screenshot(file: string): Promise<void> {
    await this.evaluate("return new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))");
    await this.desktop.screenshot(file, TITLE);
  }

  private focus(role: string, name: Name): Promise<void> {
    return this.withElement(role, name, (element) =>
      this.evaluate("arguments[0].focus()", { [ELEMENT]: element.replace("/element/", "") }),
    );
  }

  private async withElement(role: string, name: Name, act: (element: string) => Promise<unknown>): Promise<void> {
    await until(`the ${role} ${String(name)}`, async () => {
      if (!(await this.evaluate("return 'TestingLibraryDom' in window"))) {
        await this.evaluate(`(function () { ${readFileSync(paths.testingLibrary, "utf8")}\n }).call(window)`);
      }
      const found = await this.evaluate<Record<string, string> | null>(FIND, ...this.scope, query(role, name));
      if (found) await act(`/element/${found[ELEMENT] ?? ""}`);
      return found;
    });
  }
}
