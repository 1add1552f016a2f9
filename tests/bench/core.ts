import { randomUUID } from "node:crypto";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import type { Actions } from "../../ui/src/api/generated";
import type { Sandbox } from "../harness";
import { ensure } from "./measurement";

/** One connection, on which each message is a line of JSON. */
class Exchange {
  private readonly socket: Socket;
  private readonly chunks: AsyncIterator<string>;
  private unread = "";

  constructor(address: string, first: object) {
    this.socket = connect(address).setEncoding("utf8");
    this.chunks = this.socket[Symbol.asyncIterator]() as AsyncIterator<string>;
    this.socket.write(JSON.stringify(first) + "\n");
  }

  async nextLine(): Promise<string> {
    let end: number;
    while ((end = this.unread.indexOf("\n")) < 0) {
      const chunk = await this.chunks.next();
      ensure(!chunk.done, "The core hung up");
      this.unread += chunk.value;
    }
    const line = this.unread.slice(0, end);
    this.unread = this.unread.slice(end + 1);
    ensure(!line.startsWith('{"error"'), line);
    return line === '"in_line"' ? this.nextLine() : line;
  }

  /** Resolves when the core has done all that follows from the exchange. */
  async finish(last = ""): Promise<void> {
    if (last) this.socket.write(JSON.stringify(last) + "\n");
    while (!(await this.chunks.next()).done);
  }
}

export interface Reported {
  id: string;
  /** It is before the person. */
  waits: boolean;
  /** Waits as the hook does, and returns what that would print. */
  reply: () => Promise<string | undefined>;
}

/** Speaks to a running core on its socket. Starting a program for each call would hide what the call costs. */
export class Core {
  private readonly address: string;

  constructor(readonly folder: string) {
    this.address = join(folder, "sayso.sock");
  }

  static of(sandbox: Sandbox): Core {
    return new Core(sandbox.env.SAYSO_HOME ?? "");
  }

  /** The time runs from connecting to the last byte of the result. */
  async call<Id extends keyof Actions>(action: Id, args: Actions[Id]["input"]) {
    const began = performance.now();
    const exchange = new Exchange(this.address, { invoke: { action, args, origin: {} } });
    await exchange.nextLine();
    const line = await exchange.nextLine();
    const ms = performance.now() - began;
    await exchange.finish();
    const { outcome } = JSON.parse(line) as { outcome: { status: string; result: Actions[Id]["output"] } };
    ensure(outcome.status === "executed", `${action} was ${outcome.status}`);
    return { ms, result: outcome.result };
  }

  /** Sends what a hook sends, and resolves when the core has stored it. */
  async report(agent: string, event: object, environment: object = {}): Promise<Reported> {
    const id = randomUUID();
    const report = { agent, id, event, environment, resumed: false, awaits_message: false };
    const exchange = new Exchange(this.address, { report });
    const first = await exchange.nextLine();
    const waits = first === '"accepted"';
    const reply = async () => {
      const { release } = JSON.parse(waits ? await exchange.nextLine() : first) as {
        release: { reply: string } | null;
      };
      await exchange.finish(release ? "delivered" : "");
      return release?.reply;
    };
    return { id, waits, reply };
  }
}
