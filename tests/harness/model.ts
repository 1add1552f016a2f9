import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { dialects } from "./dialects";
import type { ToolCall } from "./dialects/dialect";
import type { Sandbox } from "./sandbox";
import { matches, until } from "./wait";

export interface Turn {
  text?: string;
  /** Several in one turn are parallel calls. */
  tools?: ToolCall[];
  /** Holds the turn back until the newest input contains this. */
  when?: string;
  /** The model never finishes, which leaves the agent working until it is stopped. */
  hangs?: boolean;
  /** The API answers with an error that says this, of a kind that is not worth a retry. */
  refuses?: string;
}

/** A turn, or one that depends on the input that it answers. */
type Step = Turn | ((input: string) => Turn);

export const bash = (command: string): Turn => ({ tools: [{ name: "Bash", input: { command } }] });
export const tool = (name: string, input: object): Turn => ({ tools: [{ name, input }] });

/** A scripted stand-in for every agent's model API, on loopback. Once the script is spent it says "Done.". */
export class Model {
  /** For each turn, the text sent since the model last spoke: prompts, tool results and denials. */
  readonly inputs: string[] = [];
  private readonly script: Step[] = [];
  private readonly server = createServer((request, response) => {
    this.respond(request, response).catch(() => response.destroy());
  });

  static async start(sandbox: Sandbox): Promise<Model> {
    const model = new Model();
    await once(model.server.listen(0, "127.0.0.1"), "listening");
    sandbox.onClose(() => model.server.close().closeAllConnections());
    sandbox.onFailure("model.txt", (file) => writeFileSync(file, model.inputs.join("\n\n=====\n\n")));
    return model;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Each turn is played once, in order. */
  will(...turns: Step[]): void {
    this.script.push(...turns);
  }

  /** Waits for an input with this in it, and returns the whole of it. */
  received(wanted: string | RegExp): Promise<string> {
    return until(`the model to be sent ${String(wanted)}`, () => this.inputs.find((input) => matches(input, wanted)));
  }

  private async respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body: unknown = JSON.parse((await readText(request)) || "{}");
    const [path = ""] = request.url?.split("?") ?? [];
    const exchange = dialects.map((dialect) => dialect(path, body)).find(Boolean);
    if (!exchange) return void response.writeHead(404).end();

    const turn: Turn = exchange.input === undefined ? {} : this.play(exchange.input);
    if (turn.hangs) return;
    if (turn.refuses) return void response.writeHead(400).end(JSON.stringify({ error: { message: turn.refuses } }));
    const { tools = [], text = tools.length ? "" : "Done." } = turn;
    const reply = exchange.reply({ text, tools });
    response.writeHead(200, { "content-type": reply.type }).end(reply.body);
  }

  private play(input: string): Turn {
    this.inputs.push(input);
    const next = this.script.findIndex((step) => typeof step === "function" || input.includes(step.when ?? ""));
    const [step = {}] = next < 0 ? [] : this.script.splice(next, 1);
    return typeof step === "function" ? step(input) : step;
  }
}
