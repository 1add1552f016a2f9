import type { Actions, Notice, Request, RequestDetail, Session, State } from "../../ui/src/api/generated";
import { paths } from "./paths";
import type { Program } from "./program";
import type { Sandbox } from "./sandbox";
import { matches, until } from "./wait";

/** The sandbox's inbox, seen through the `sayso` command. `serve()` or an `App` has to run it. */
export class Inbox {
  constructor(
    readonly sandbox: Sandbox,
    readonly binary = paths.sayso,
  ) {}

  async serve(): Promise<Program> {
    const server = this.sandbox.startOnNetwork(this.binary, ["serve"]);
    await server.printed(/^ready/m);
    return server;
  }

  /** For a command that waits, or that may fail. */
  start(...args: string[]): Program {
    return this.sandbox.start(this.binary, args);
  }

  cli(...args: string[]): Promise<string> {
    return this.sandbox.run(this.binary, args);
  }

  async json<T>(...args: string[]): Promise<T> {
    return JSON.parse(await this.cli(...args, "--json")) as T;
  }

  /** Runs an action that needs no approval. */
  async run<Id extends keyof Actions>(action: Id, args: Actions[Id]["input"]): Promise<Actions[Id]["output"]> {
    return (await this.json<{ result: Actions[Id]["output"] }>("run", action, "--args", JSON.stringify(args))).result;
  }

  async ready(): Promise<void> {
    await until("the inbox to accept calls", () => this.requests());
  }

  requests(state: State | "all" = "open"): Promise<Request[]> {
    return this.json("list", "--state", state);
  }

  sessions(): Promise<Session[]> {
    return this.json("sessions");
  }

  /** Waits for the only session to have this status. */
  sessionIs(status: Session["status"]): Promise<Session> {
    return until(`a session that is ${status}`, async () =>
      (await this.sessions()).find((one) => one.status === status),
    );
  }

  notices(): Promise<Notice[]> {
    return this.json("notices");
  }

  /** Waits for an open request with this in its summary. */
  asked(summary: string | RegExp): Promise<Request> {
    return until(`an open request for ${String(summary)}`, async () =>
      (await this.requests()).find((request) => matches(request.summary, summary)),
    );
  }

  show({ id }: { id: string }): Promise<RequestDetail> {
    return this.json("show", id);
  }

  reaches(request: { id: string }, state: State): Promise<RequestDetail> {
    return until(`the request to be ${state}`, async () => {
      const now = await this.show(request);
      if (now.state !== state) throw new Error(`It is ${now.state}: ${JSON.stringify(now.history)}`);
      return now;
    });
  }
}
