import { anthropic } from "./anthropic";
import { chatCompletions } from "./chat-completions";
import type { Dialect } from "./dialect";
import { gemini } from "./gemini";
import { responses } from "./responses";

export const dialects: Dialect[] = [anthropic, chatCompletions, gemini, responses];
