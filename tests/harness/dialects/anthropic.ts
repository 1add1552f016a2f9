import { json, newestText, newId, stream, type Dialect, type Message, type Speech } from "./dialect";

interface MessagesRequest {
  model?: string;
  stream?: boolean;
  tools?: unknown[];
  messages?: Message[];
}

/** The Anthropic Messages API. */
export const anthropic: Dialect = (path, body) => {
  if (path === "/v1/messages/count_tokens") return { reply: () => json({ input_tokens: 10 }) };
  if (path !== "/v1/messages") return undefined;
  const asked = body as MessagesRequest;
  return {
    input: asked.tools?.length ? newestText(asked.messages ?? []) : undefined,
    reply(speech) {
      const message = toMessage(speech, asked.model);
      return asked.stream ? stream([...toEvents(message)]) : json(message);
    },
  };
};

function toMessage({ text, tools }: Speech, model = "scripted") {
  const calls = tools.map((call) => ({ type: "tool_use" as const, id: newId("toolu_"), ...call }));
  return {
    id: newId("msg_"),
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
