// The parts of OpenCode's plugin interface that the plugin uses, and what passes between it and Sayso.

export interface Settings {
  /** Sayso's data folder. */
  home: string;
  /** Its socket. On Windows, the file that names its pipe. */
  address: string;
  variables: string[];
  longestMessage: number;
  reconnectWindowMs: number;
}

export type Output = { reply: string } | { wake: string };
export type Receipt = "delivered" | "too_late" | { undelivered: string };
export type FromCore = "in_line" | "accepted" | { release?: Output | null };

/** What Sayso says to do with a request. */
export type Order =
  | { action: "allow" }
  | { action: "deny"; note: string | null }
  | { action: "answer"; answers: string[][] }
  | { action: "stop" };

export interface Letter {
  /** Called when it is sent, so that it tells how things are then. */
  event(): object;
  awaitsMessage?: boolean;
  carryOut?(output: Output): Promise<Receipt>;
  /** Sayso has let go of it without an answer. */
  letGo?(): void;
}

export interface Answer<T> {
  data?: T;
  response: { ok: boolean; status: number };
}

export interface Http {
  get<T>(call: { url: string }): Promise<Answer<T>>;
  post(call: { url: string; body?: object }): Promise<Answer<unknown>>;
}

export interface Rule {
  permission: string;
  pattern: string;
  action: "allow" | "ask" | "deny";
}

export interface SessionInfo {
  directory: string;
  title: string;
  parentID?: string;
  permission?: Rule[];
}

/** A permission or, without `permission`, a question. */
export interface Asked {
  id: string;
  sessionID: string;
  permission?: string;
  patterns?: string[];
  tool?: { callID: string };
}

export interface Call {
  tool: string;
  input: unknown;
}

export interface Message {
  id: string;
  sessionID: string;
  role: "user" | "assistant";
  agent: string;
  summary?: unknown;
  model?: { providerID: string; modelID: string; variant?: string };
}

export interface Part {
  type: string;
  sessionID: string;
  messageID: string;
  text?: string;
  synthetic?: boolean;
  callID?: string;
  state?: { status: string; error?: string; metadata?: { exit?: number | null } };
}

export interface Failure {
  name: string;
  data?: { message?: string };
}

export type BusEvent =
  | { type: "permission.asked" | "question.asked"; properties: Asked }
  | {
      type: "permission.replied" | "question.replied" | "question.rejected";
      properties: { requestID: string; reply?: "once" | "always" | "reject" };
    }
  | { type: "message.updated"; properties: { info: Message } }
  | { type: "message.part.updated"; properties: { part: Part } }
  | { type: "session.status"; properties: { sessionID: string; status: { type: string } } }
  | { type: "session.error"; properties: { sessionID?: string; error?: Failure } }
  | { type: "session.deleted"; properties: { info: { id: string } } };

export interface Hooks {
  config(config: { mcp?: object }): Promise<void>;
  event(input: { event: BusEvent }): Promise<void>;
  "chat.message"(input: { sessionID: string }, output: { parts: Part[] }): Promise<void>;
  "tool.execute.before"(
    input: { tool: string; sessionID: string; callID: string },
    output: { args: unknown },
  ): Promise<void>;
  dispose(): Promise<void>;
}

/** Why a request is no longer pending. */
export type Fate = "allowed" | "rejected" | "swept" | "swept_in_terminal" | "stopped";
