import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import type { Sandbox } from "./sandbox";
import { PATIENCE_MS, until } from "./wait";

export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** A session of WebKitWebDriver, attached to an app that is already running. */
export class WebDriver {
  private constructor(private readonly session: string) {}

  static async attach(sandbox: Sandbox, inspector: string): Promise<WebDriver> {
    const port = await freePort();
    sandbox.start("WebKitWebDriver", [`--port=${port}`, `--target=${inspector}`]);
    const server = `http://127.0.0.1:${port}`;
    const { sessionId } = await until("a WebDriver session", () =>
      send<{ sessionId: string }>("POST", `${server}/session`, { capabilities: {} }),
    );
    return new WebDriver(`${server}/session/${sessionId}`);
  }

  get<T>(path: string): Promise<T> {
    return send("GET", this.session + path);
  }

  post<T>(path: string, body: object = {}): Promise<T> {
    return send("POST", this.session + path, body);
  }
}

async function send<T>(method: string, url: string, body?: object): Promise<T> {
  const response = await fetch(url, { method, body: JSON.stringify(body), signal: AbortSignal.timeout(PATIENCE_MS) });
  const { value } = (await response.json()) as { value: T };
  if (!response.ok) throw new Error(`WebDriver: ${JSON.stringify(value)}`);
  return value;
}
