import { json, stream, type Dialect, type Speech } from "./dialect";

interface Part {
  text?: string;
  functionResponse?: { response: Record<string, unknown> };
}

interface GenerateRequest {
  tools?: { functionDeclarations?: unknown[] }[];
  contents?: { role: string; parts: Part[] }[];
}

/** Google's Gemini API. */
export const gemini: Dialect = (path, body) => {
  const method = /^\/v1beta\/models\/[^:]+:(\w+)$/.exec(path)?.[1];
  if (!method) return undefined;
  if (method === "countTokens") return { reply: () => json({ totalTokens: 10 }) };
  const { tools = [], contents = [] } = body as GenerateRequest;
  const newest = contents.slice(contents.findLastIndex(({ role }) => role === "model") + 1);
  const offersTools = tools.some(({ functionDeclarations }) => functionDeclarations?.length);
  return {
    input: offersTools ? newest.flatMap(({ parts }) => parts.map(textOf)).join("\n") : undefined,
    reply: (speech) => (method === "streamGenerateContent" ? stream([toResponse(speech)]) : json(toResponse(speech))),
  };
};

function textOf({ text, functionResponse }: Part): string {
  return text ?? Object.values(functionResponse?.response ?? {}).join("\n");
}

function toResponse({ text, tools }: Speech) {
  const calls = tools.map(({ name, input }) => ({ functionCall: { name, args: input } }));
  return {
    candidates: [{ content: { role: "model", parts: [...(text ? [{ text }] : []), ...calls] }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 10, totalTokenCount: 20 },
  };
}
