import { join } from "node:path";
import { type BrowserContext, type CDPSession, chromium, type Page } from "playwright-core";
import type { Invitation } from "../../ui/src/api/generated";
import type { Inbox } from "./inbox";
import { paths } from "./paths";
import type { PushService } from "./push-service";
import type { Sandbox } from "./sandbox";
import { PATIENCE_MS, until } from "./wait";

const ANDROID = "Mozilla/5.0 (Linux; Android 15) AppleWebKit/537.36 Chrome/150.0.0.0 Mobile Safari/537.36";

interface Launch {
  /** On the sandbox's desktop, where its notifications go to the daemon. */
  headed?: boolean;
  userAgent?: string;
  locale?: string;
}

export interface Shown {
  title: string;
  body: string;
  silent: boolean;
  buttons: string[];
}

/** Serves the phone app on a free port, with keys in a file and no delay before a push. Gives its address. */
export async function servePhoneApp(inbox: Inbox, listen = "127.0.0.1:0"): Promise<string> {
  await inbox.cli("config", "set", "secrets.store", "file");
  await inbox.cli("config", "set", "phone.listen", listen);
  await inbox.cli("config", "set", "phone.push_after_secs", "0");
  return (await inbox.run("phone.status", {})).url ?? "";
}

export const invite = (inbox: Inbox) => inbox.json<Invitation>("devices", "pair");

let profiles = 0;

/** The real Chromium, at the size of a phone and with a touch screen. Names that end in .test lead to loopback. */
export class Phone {
  private constructor(
    readonly browser: BrowserContext,
    public page: Page,
  ) {}

  static async start(sandbox: Sandbox, { headed, userAgent = ANDROID, locale = "en-GB" }: Launch = {}): Promise<Phone> {
    // A private context would have no notifications.
    const browser = await chromium.launchPersistentContext(sandbox.makeFolder(`browser-${++profiles}`), {
      executablePath: (await sandbox.run("sh", ["-c", "command -v chromium"])).trim(),
      args: [
        "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--ignore-certificate-errors",
      ],
      env: sandbox.env,
      headless: !headed,
      viewport: { width: 390, height: 780 },
      deviceScaleFactor: 2,
      isMobile: true,
      hasTouch: true,
      permissions: ["notifications"],
      userAgent,
      locale,
    });
    browser.setDefaultTimeout(PATIENCE_MS);
    sandbox.onClose(() => browser.close());
    const phone = new Phone(browser, browser.pages()[0] ?? (await browser.newPage()));
    sandbox.onFailure(`phone-${profiles}.png`, (path) => phone.page.screenshot({ path }));
    return phone;
  }

  static async pairedWith(inbox: Inbox, launch?: Launch): Promise<Phone> {
    const phone = await Phone.start(inbox.sandbox, launch);
    await phone.pair(inbox);
    return phone;
  }

  async pair(inbox: Inbox): Promise<void> {
    await this.open((await invite(inbox)).url);
    await this.page.getByRole("navigation").waitFor();
    await until("the app to be kept for offline use", () =>
      this.page.evaluate<boolean>("navigator.serviceWorker.ready.then(() => caches.match('./')).then(Boolean)"),
    );
  }

  /** In a new tab, as a link in another app does. */
  async open(url: string): Promise<void> {
    const before = this.page;
    this.page = await this.browser.newPage();
    await before.close();
    await this.page.goto(url);
  }

  tap(role: Parameters<Page["getByRole"]>[0], name: string | RegExp): Promise<void> {
    return this.page.getByRole(role, { name, exact: true }).last().tap();
  }

  shows(text: string | RegExp): Promise<void> {
    return this.page.getByText(text).filter({ visible: true }).first().waitFor();
  }

  async screenshot(name: string): Promise<void> {
    for (const colorScheme of ["dark", "light"] as const) {
      await this.page.emulateMedia({ colorScheme });
      await this.page.waitForSelector(`[data-theme=${colorScheme}]`);
      await this.page.screenshot({
        path: join(paths.output, "phone", `${name}-${colorScheme}.png`),
        animations: "disabled",
      });
    }
  }

  /** Chromium subscribes only at Google, so that one step is stood in for. */
  async switchPushOn(service: PushService): Promise<void> {
    const standIn = `{
      const kept = () => JSON.parse(localStorage.subscribed ?? "null");
      const subscription = ({ endpoint, key }) => ({
        endpoint,
        options: { applicationServerKey: new Uint8Array(key).buffer },
        toJSON: () => ({ endpoint, keys: ${JSON.stringify(service.keys)} }),
        unsubscribe: async () => delete localStorage.subscribed,
      });
      PushManager.prototype.getSubscription = async () => kept() && subscription(kept());
      PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
        const endpoint = "${service.url}/" + crypto.randomUUID();
        localStorage.subscribed = JSON.stringify({ endpoint, key: [...applicationServerKey] });
        return subscription(kept());
      };
    }`;
    await this.browser.addInitScript(standIn);
    await this.page.evaluate(standIn);
    await this.tap("button", "More");
    await this.tap("switch", "Notifications");
    await this.shows("Test push");
  }

  /** Hands a decrypted push to the service worker, as the browser's own push client does. */
  async receive(origin: string, message: object): Promise<void> {
    const devtools: CDPSession = await this.browser.newCDPSession(this.page);
    const registered = new Promise<string>((resolve) =>
      devtools.on("ServiceWorker.workerRegistrationUpdated", ({ registrations }) => {
        const found = registrations.find(({ scopeURL }) => scopeURL.startsWith(origin));
        if (found) resolve(found.registrationId);
      }),
    );
    await devtools.send("ServiceWorker.enable");
    const data = JSON.stringify(message);
    await devtools.send("ServiceWorker.deliverPushMessage", { origin, registrationId: await registered, data });
    await devtools.detach();
  }

  notifications(): Promise<Shown[]> {
    return this.page.evaluate(`navigator.serviceWorker.ready.then((worker) => worker.getNotifications()).then((all) =>
      all.map(({ title, body, silent, actions }) => ({ title, body, silent, buttons: actions.map(({ title }) => title) })))`);
  }
}
