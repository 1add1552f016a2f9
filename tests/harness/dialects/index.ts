import { anthropic } from "./anthropic";
import { chatCompletions } from "./chat-completions";
import type { Dialect } from "./dialect";

export const dialects: Dialect[] = [anthropic, chatCompletions];
