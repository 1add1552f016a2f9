import { once } from "node:events";
import { type ClientOptions, WebSocket } from "ws";
import type { Actions, FromDevice, JsonValue, ToDevice } from "../../ui/src/api/generated";
import type { Inbox } from "./inbox";
import { invite } from "./phone";
import type { PushService } from "./push-service";
import type { Sandbox } from "./sandbox";
import { until } from "./wait";

type Reply<Type extends ToDevice["type"]> = Extract<ToDevice, { type: Type }>;

/** A program that speaks the phone's API, for tests in which the browser is beside the point. */
export class Device {
  readonly heard: ToDevice[] = [];
  credential = "";
  id = "";
  private lastId = 0;

  private constructor(readonly socket: WebSocket) {
    socket.on("message", (data: Buffer) => this.heard.push(JSON.parse(data.toString()) as ToDevice));
    socket.on("error", () => undefined);
  }

  static async connect(sandbox: Sandbox, url: string, options?: ClientOptions): Promise<Device> {
    const device = new Device(new WebSocket(new URL("api", url), options));
    sandbox.onClose(() => device.socket.terminate());
    await once(device.socket, "open");
    return device;
  }

  static async pairedWith(inbox: Inbox, name = "Test phone"): Promise<Device> {
    const { url, code } = await invite(inbox);
    const device = await Device.connect(inbox.sandbox, url);
    const welcome = await device.greet({ type: "pair", code, name });
    if (welcome.type !== "welcome") throw new Error(welcome.error.message);
    return Object.assign(device, { credential: welcome.credential ?? "", id: welcome.device_id });
  }

  async greet(first: FromDevice): Promise<Reply<"welcome" | "goodbye">> {
    this.socket.send(JSON.stringify(first));
    return until("a reply to the greeting", () => this.heard[0] as Reply<"welcome" | "goodbye"> | undefined);
  }

  invoke(
    action: string,
    args: unknown,
    rest: { id?: number; sent_at?: number } = {},
  ): Promise<Reply<"outcome" | "error">> {
    const [call, from] = [{ type: "invoke", id: ++this.lastId, action, args, ...rest }, this.heard.length];
    this.socket.send(JSON.stringify(call));
    return until(`a reply to ${action}`, () =>
      this.heard.slice(from).find((one): one is Reply<"outcome" | "error"> => "id" in one && one.id === call.id),
    );
  }

  async run<Id extends keyof Actions>(action: Id, args: Actions[Id]["input"]): Promise<Actions[Id]["output"]> {
    const reply = await this.invoke(action, args);
    if (reply.type === "error") throw new Error(reply.error.message);
    if (reply.outcome.status !== "executed") throw new Error(JSON.stringify(reply.outcome));
    return reply.outcome.result satisfies JsonValue;
  }

  async subscribe(service: PushService): Promise<void> {
    await this.run("push.subscribe", { subscription: { endpoint: `${service.url}/${this.id}`, ...service.keys } });
  }

  /** Uses a link as the app does. */
  press(link: string | undefined) {
    const fields = new URLSearchParams(link?.split("#")[1]);
    return this.run("push.answer", { request_id: fields.get("request") ?? "", token: fields.get("token") ?? "" });
  }

  /** Waits for the end of the connection, and gives the last message. */
  async closed(): Promise<ToDevice | undefined> {
    await until("the connection to close", () => this.socket.readyState === WebSocket.CLOSED);
    return this.heard.at(-1);
  }
}
