import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import type { Sandbox } from "./sandbox";
import { matches, until } from "./wait";

export interface Turn {
  text?: string;
  /** Several in one turn are parallel calls. */
  tools?: { name: string; input: object }[];
  /** Holds the turn back until the newest input contains this. */
  when?: string;
}

/** A turn, or one that depends on the input that it answers. */
type Step = Turn | ((input: string) => Turn);

interface MessagesRequest {
  model?: string;
  stream?: boolean;
  tools?: unknown[];
  messages?: { role: string; content: unknown }[];
}

export const bash = (command: string): Turn => ({ tools: [{ name: "Bash", input: { command } }] });
export const tool = (name: string, input: object): Turn => ({ tools: [{ name, input }] });

/** A scripted stand-in for the Anthropic Messages API, on loopback. Once the script is spent it says "Done.". */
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
    const body = await readText(request);
    const path = request.url?.split("?")[0];
    if (path === "/v1/messages") this.answer(JSON.parse(body) as MessagesRequest, response);
    else if (path === "/v1/messages/count_tokens") sendJson(response, { input_tokens: 10 });
    else response.writeHead(404).end();
  }

  private answer(asked: MessagesRequest, response: ServerResponse): void {
    // A request without tools is the agent's housekeeping, such as naming the session.
    const message = toMessage(asked.tools?.length ? this.play(asked) : {}, asked.model);
    if (asked.stream) {
      const events = [...toEvents(message)].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
      response.writeHead(200, { "content-type": "text/event-stream" }).end(events.join(""));
    } else {
      sendJson(response, message);
    }
  }

  private play({ messages = [] }: MessagesRequest): Turn {
    const newest = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
    const input = newest.map(({ content }) => textOf(content)).join("\n");
    this.inputs.push(input);
    const next = this.script.findIndex((step) => typeof step === "function" || input.includes(step.when ?? ""));
    const [step = {}] = next < 0 ? [] : this.script.splice(next, 1);
    return typeof step === "function" ? step(input) : step;
  }
}

function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  if (!Array.isArray(content)) return "";
  return (content as { text?: string; content?: unknown }[])
    .map((block) => block.text ?? textOf(block.content))
    .join("\n");
}

function sendJson(response: ServerResponse, body: object): void {
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body));
}

function toMessage({ tools = [], text = tools.length ? "" : "Done." }: Turn, model = "scripted") {
  const id = (prefix: string) => prefix + randomUUID().replaceAll("-", "");
  const calls = tools.map((call) => ({ type: "tool_use" as const, id: id("toolu_"), ...call }));
  return {
    id: id("msg_"),
    type: "message",
    role: "assistant",
    model,
    content: [...(text ? [{ type: "text" as const, text }] : []), ...calls],
    stop_reason: calls.length ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: { input_tokens: 10, output_tokens: 10 },
  };
}

function* toEvents(message: ReturnType<typeof toMessage>) {
  yield { type: "message_start", message: { ...message, content: [], stop_reason: null } };
  for (const [index, block] of message.content.entries()) {
    const [empty, delta] =
      block.type === "text"
        ? [{ text: "" }, { type: "text_delta", text: block.text }]
        : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
    yield { type: "content_block_start", index, content_block: { ...block, ...empty } };
    yield { type: "content_block_delta", index, delta };
    yield { type: "content_block_stop", index };
  }
  yield {
    type: "message_delta",
    delta: { stop_reason: message.stop_reason, stop_sequence: null },
    usage: message.usage,
  };
  yield { type: "message_stop" };
}
