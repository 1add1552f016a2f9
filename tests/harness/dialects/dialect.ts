import { randomUUID } from "node:crypto";

export interface ToolCall {
  name: string;
  input: object;
}

/** What the model says in one turn. */
export interface Speech {
  text: string;
  tools: ToolCall[];
}

export interface Reply {
  type: string;
  body: string;
}

/** One request, as its dialect understood it. */
export interface Exchange {
  /** The text sent since the model last spoke. Absent for the agent's housekeeping, such as naming the session. */
  input?: string;
  reply(speech: Speech): Reply;
}

/** A model API's wire format. Gives nothing for a path that is not its own. */
export type Dialect = (path: string, body: unknown) => Exchange | undefined;

export const json = (body: object): Reply => ({ type: "application/json", body: JSON.stringify(body) });

/** Server-sent events. One that has a `type` is named after it, and a string goes as it is. */
export function stream(events: (object | string)[]): Reply {
  const frames = events.map((event) => {
    if (typeof event === "string") return `data: ${event}\n\n`;
    return `${"type" in event ? `event: ${String(event.type)}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
  });
  return { type: "text/event-stream", body: frames.join("") };
}

export const newId = (prefix: string): string => prefix + randomUUID().replaceAll("-", "");

export interface Message {
  role: string;
  content: unknown;
}

/** The text of the messages that follow the assistant's last. */
export function newestText(messages: Message[]): string {
  const newest = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  return newest.map(({ content }) => textOf(content)).join("\n");
}

/** Of a string, or of a list of blocks, which may nest. */
export function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  if (!Array.isArray(content)) return "";
  return (content as { text?: string; content?: unknown }[])
    .map((block) => block.text ?? textOf(block.content))
    .join("\n");
}
