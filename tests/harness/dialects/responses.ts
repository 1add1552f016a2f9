import { newId, stream, textOf, type Dialect, type Speech, type ToolCall } from "./dialect";

interface Item {
  type?: string;
  role?: string;
  content?: unknown;
  output?: unknown;
}

/** The OpenAI Responses API, streamed. */
export const responses: Dialect = (path, body) => {
  if (path !== "/v1/responses") return undefined;
  const { input = [], text: form } = body as { input?: Item[]; text?: { format?: object } };
  const isTheModels = ({ type, role }: Item) => role === "assistant" || type?.endsWith("_call");
  const newest = input.slice(input.findLastIndex(isTheModels) + 1);
  const text = newest.map(({ content, output }) => textOf(content ?? output)).join("\n");
  // Only housekeeping asks for an answer in a fixed format.
  return { input: form?.format ? undefined : text, reply: (speech) => stream(toEvents(speech)) };
};

/** An input of the form `{ freeform }` goes as plain text, and a name `namespace.tool` in two parts. */
function toItem({ name, input }: ToolCall) {
  const [tool, namespace] = name.split(".").reverse();
  const call = { call_id: newId("call_"), name: tool, namespace };
  return "freeform" in input
    ? { ...call, type: "custom_tool_call", input: input.freeform }
    : { ...call, type: "function_call", arguments: JSON.stringify(input) };
}

function toEvents({ text, tools }: Speech) {
  const message = { type: "message", id: newId("msg_"), role: "assistant", content: [{ type: "output_text", text }] };
  const response = { id: newId("resp_") };
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  return [
    { type: "response.created", response },
    ...[...(text ? [message] : []), ...tools.map(toItem)].map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { ...response, usage } },
  ];
}
