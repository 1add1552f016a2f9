// One WebSocket to the core, from its greeting to its end.
//
// Invariant: nothing waits here to be sent. A call goes out at once or fails, and says when it was made.

import type { ApiError, Change, FromDevice, JsonValue, Outcome, ToDevice } from "../api/generated";
import { t } from "../i18n/t";

export type Greeting = Extract<FromDevice, { type: "hello" | "pair" }>;
export type Welcome = Extract<ToDevice, { type: "welcome" }>;

/** Longer than the core lets a call be on its way, so that one which is given up after this cannot run later. */
const PATIENCE_MS = 12_000;

interface Listeners {
  onWelcome: (welcome: Welcome) => void;
  onChanges: (changes: Change[]) => void;
  /** With the core's reason, if it gave one. */
  onEnd: (error: ApiError | null) => void;
}

interface Pending {
  madeAt: number;
  resolve: (outcome: Outcome) => void;
  reject: (why: ApiError) => void;
}

export const unavailable = (message: string): ApiError => ({ code: "unavailable", message });

export class Line {
  private readonly socket = new WebSocket(new URL("api", location.href).href.replace(/^http/, "ws"));
  private readonly calls = new Map<number, Pending>();
  private readonly probes: ((isAlive: boolean) => void)[] = [];
  private lastId = 0;
  /** How far the core's clock is ahead of this device's. */
  private clockOffset = 0;
  private ended = false;

  constructor(
    greeting: Greeting,
    private readonly listeners: Listeners,
  ) {
    this.socket.onopen = () => this.send(greeting);
    this.socket.onmessage = ({ data }: MessageEvent<string>) => this.receive(JSON.parse(data) as ToDevice);
    this.socket.onclose = () => this.end(null);
    void this.hearsWithin(PATIENCE_MS);
  }

  invoke(action: string, args: unknown): Promise<Outcome> {
    const id = ++this.lastId;
    this.send({ type: "invoke", id, action, args: args as JsonValue, sent_at: Date.now() + this.clockOffset });
    if (this.probes.length === 0) void this.probe();
    return new Promise((resolve, reject) => this.calls.set(id, { madeAt: Date.now(), resolve, reject }));
  }

  /** A phone that has changed networks is not told that its connection is dead. One that stays silent is ended. */
  probe(patience = PATIENCE_MS): Promise<boolean> {
    this.send({ type: "ping" });
    return this.hearsWithin(patience);
  }

  end(error: ApiError | null) {
    if (this.ended) return;
    this.ended = true;
    this.socket.close();
    const lost = unavailable(t("The connection was lost before the inbox replied. Nothing will be sent again."));
    for (const { madeAt, reject } of this.calls.values()) {
      if (error) reject(error);
      else setTimeout(() => reject(lost), madeAt + PATIENCE_MS - Date.now());
    }
    this.listeners.onEnd(error);
    for (const tell of this.probes.splice(0)) tell(false);
  }

  private hearsWithin(ms: number): Promise<boolean> {
    const timer = setTimeout(() => this.end(null), ms);
    return new Promise<boolean>((resolve) => this.probes.push(resolve)).finally(() => clearTimeout(timer));
  }

  private send(message: FromDevice) {
    this.socket.send(JSON.stringify(message));
  }

  private receive(message: ToDevice) {
    if (this.ended) return;
    if ("now" in message) this.clockOffset = message.now - Date.now();
    if (message.type !== "goodbye") for (const tell of this.probes.splice(0)) tell(true);
    switch (message.type) {
      case "goodbye": {
        this.end(message.error);
        return;
      }
      case "welcome": {
        this.listeners.onWelcome(message);
        return;
      }
      case "changes":
        this.listeners.onChanges(message.changes);
        break;
      case "outcome":
        this.calls.get(message.id)?.resolve(message.outcome);
        this.calls.delete(message.id);
        break;
      case "error":
        this.calls.get(message.id)?.reject(message.error);
        this.calls.delete(message.id);
        break;
      case "pong":
    }
  }
}
