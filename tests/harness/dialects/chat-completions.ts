import { newestText, newId, stream, type Dialect, type Message, type Speech } from "./dialect";

/** The OpenAI chat completions API, streamed. */
export const chatCompletions: Dialect = (path, body) => {
  if (path !== "/v1/chat/completions") return undefined;
  const { tools = [], messages = [] } = body as { tools?: unknown[]; messages?: Message[] };
  return { input: tools.length ? newestText(messages) : undefined, reply: (speech) => stream(toChunks(speech)) };
};

function toChunks({ text, tools }: Speech) {
  const head = { id: newId("chatcmpl-"), object: "chat.completion.chunk", model: "scripted" };
  const calls = tools.map(({ name, input }, index) => ({
    index,
    id: newId("call_"),
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));
  const delta = { role: "assistant", ...(text && { content: text }), ...(calls.length > 0 && { tool_calls: calls }) };
  return [
    { ...head, choices: [{ index: 0, delta }] },
    { ...head, choices: [{ index: 0, delta: {}, finish_reason: calls.length ? "tool_calls" : "stop" }] },
    "[DONE]",
  ];
}
