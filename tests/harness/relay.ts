import { Inbox } from "./inbox";
import type { Ended, Program } from "./program";
import { Sandbox } from "./sandbox";
import { freePort } from "./webdriver";

export interface Made {
  thread_id: string;
  host_token: string;
  guest_token: string;
  invite_code: string;
  invite_url: string;
  public_invite_url: string;
  public_message: string;
}

/** `sayso relay` on loopback. */
export class Relay {
  server!: Program;

  private constructor(
    private readonly inbox: Inbox,
    readonly url: string,
    private readonly flags: string[],
  ) {}

  static async start(inbox: Inbox, ...flags: string[]): Promise<Relay> {
    const relay = new Relay(inbox, `http://127.0.0.1:${await freePort()}`, flags);
    await relay.boot();
    return relay;
  }

  async boot(): Promise<void> {
    const { host, port } = new URL(this.url);
    this.server = this.inbox.start(
      "relay",
      "--listen",
      host,
      "--database",
      `${this.inbox.sandbox.folder}/relay-${port}.db`,
      ...this.flags,
    );
    await this.server.printed(new RegExp(`^ready.*${this.url}`));
  }

  /** With a body it is a POST. Gives the status and the JSON. */
  async ask<T = Record<string, unknown>>(
    path: string,
    body?: unknown,
    headers: Record<string, string> = {},
  ): Promise<[number, T]> {
    const sent =
      body === undefined ? {} : { method: "POST", body: typeof body === "string" ? body : JSON.stringify(body) };
    const response = await fetch(this.url + path, { ...sent, headers });
    return [response.status, (await response.json()) as T];
  }

  async make(): Promise<Made> {
    return (await this.ask<Made>("/threads/new?topic=Brochures"))[1];
  }

  /** Calls as one role of a room. */
  as(room: Made, role: "host" | "guest") {
    const authorization = `Bearer ${room[`${role}_token`]}`;
    return <T = Record<string, unknown>>(action: string, body?: unknown, headers?: Record<string, string>) =>
      this.ask<T>(`/threads/${room.thread_id}/${action}`, body, { authorization, ...headers });
  }
}

/** One side of a room, through `sayso room`. With `env`, as that session's agent. */
export class Side {
  constructor(
    readonly inbox: Inbox,
    readonly id: string,
    readonly role: "host" | "guest",
    private readonly env: Record<string, string> = {},
  ) {}

  start(subcommand: string, ...flags: string[]): Program {
    const args = ["room", subcommand, "--room", this.id, "--role", this.role, ...flags];
    return this.inbox.sandbox.start(this.inbox.binary, args, { env: this.env });
  }

  try(subcommand: string, ...flags: string[]): Promise<Ended> {
    return this.start(subcommand, ...flags).ended();
  }

  async run<T = Record<string, unknown>>(subcommand: string, ...flags: string[]): Promise<T> {
    const { code, stdout, stderr } = await this.try(subcommand, ...flags);
    if (code !== 0) throw new Error(`room ${subcommand} ended with ${String(code)}: ${stderr}`);
    return JSON.parse(stdout) as T;
  }

  /** The flags that name a file with this draft. */
  draft(fields: object): string[] {
    return ["--draft-file", this.inbox.sandbox.write("draft.json", JSON.stringify(draftOf(fields)))];
  }
}

export function draftOf(fields: object): object {
  const lists = [
    "agreed_terms",
    "peer_commitments",
    "owner_constraints",
    "owner_approvals",
    "unresolved_items",
    "next_steps",
  ];
  const summary = "The two sides have talked it through, and this is where it ended.";
  return {
    outcome: "agreement",
    owner_summary: summary,
    ...Object.fromEntries(lists.map((name) => [name, []])),
    ...fields,
  };
}

/** Another person's running inbox, which ends with this sandbox. */
export async function anotherInbox(sandbox: Sandbox): Promise<Inbox> {
  const inbox = new Inbox(new Sandbox());
  sandbox.onClose(() => inbox.sandbox.close());
  sandbox.onFailure("other-inbox", (folder) => inbox.sandbox.saveEvidence(folder));
  await inbox.serve();
  return inbox;
}
