// Follows OpenCode's events. No hook waits for Sayso, throws or prints, so the terminal works as it does without us.

/** @import { BusEvent, Hooks, Http, Output, Receipt, SessionInfo } from "./types.js" */

import { ignore, pause } from "./link.js";
import { Outbox } from "./outbox.js";
import { Requests } from "./requests.js";
import { post, Session, UNATTENDED } from "./session.js";

/** How long OpenCode's exit may wait for Sayso to hear of it. */
const FAREWELL_MS = 500;

class Bridge {
  /** @type {Map<string, Session>} */
  #sessions = new Map();
  #outbox = new Outbox();
  /** @type {Promise<unknown>} */
  #line = Promise.resolve();

  /** @param {Http} http */
  constructor(http) {
    this.http = http;
    this.requests = new Requests(http, this.#outbox);
  }

  /**
   * Keeps events in order, although one may have to look its session up. OpenCode does not wait for the work.
   * @param {() => unknown} work
   */
  inTurn(work) {
    this.#line = this.#line.then(work).catch(ignore);
    return Promise.resolve();
  }

  /**
   * @param {string} id
   * @returns {Promise<Session>}
   */
  async session(id) {
    const known = this.#sessions.get(id);
    if (known) return known;
    /** @type {{ data?: SessionInfo }} */
    const { data: info } = await this.http.get({ url: `/session/${id}` });
    if (!info) throw new Error(`There is no session ${id}`);
    const session = new Session(id, info, info.parentID ? await this.session(info.parentID) : undefined);
    this.#sessions.set(id, session);
    return session;
  }

  /** @param {BusEvent} event */
  async take({ type, properties }) {
    switch (type) {
      case "permission.asked":
      case "question.asked":
        this.requests.asked(await this.session(properties.sessionID), properties).catch(ignore);
        break;
      case "permission.replied":
      case "question.replied":
      case "question.rejected":
        this.requests.replied(properties.requestID, properties.reply === "reject" || type === "question.rejected");
        break;
      case "message.updated":
        (await this.session(properties.info.sessionID)).saw(properties.info);
        break;
      case "message.part.updated":
        this.requests.callChanged(properties.part);
        this.#sessions.get(properties.part.sessionID)?.heard(properties.part);
        break;
      case "session.status":
        if (properties.status.type === "idle") this.#turnEnded(await this.session(properties.sessionID));
        else this.#turnBegan(await this.session(properties.sessionID));
        break;
      case "session.error": {
        if (!properties.sessionID || !properties.error) break;
        const session = await this.session(properties.sessionID);
        session.failed(properties.error);
        if (!session.busy) this.#tellError(session);
        break;
      }
      case "session.deleted":
        this.#end(this.#sessions.get(properties.info.id));
    }
  }

  async close() {
    await this.inTurn(() => this.#sessions.forEach((session) => this.#end(session)));
    await Promise.race([this.#line.then(() => this.#outbox.flushed()), pause(FAREWELL_MS)]);
    this.#outbox.close();
  }

  /** @param {Session} session */
  #turnBegan(session) {
    if (session.busy) return;
    Object.assign(session, { busy: true, interrupted: false, lastWords: undefined });
    if (session !== session.root) return;
    this.#outbox.recall(`error ${session.id}`);
    this.#outbox.post(session.id, { event: session.says({ type: "turn_began" }) });
    this.#awaitOrders(session);
  }

  /** @param {Session} session */
  #turnEnded(session) {
    if (!session.busy) return;
    session.busy = false;
    if (session !== session.root) return;
    const { interrupted, lastWords, error } = session;
    const happening = interrupted ? { type: "interrupted" } : { type: "turn_ended", message: lastWords ?? error };
    this.#outbox.post(session.id, { event: session.says(happening) });
    this.#tellError(session);
  }

  /**
   * A subagent's error goes to the agent that started it, and not to the person.
   * @param {Session} session
   */
  #tellError(session) {
    if (session.error === undefined || session !== session.root) return;
    this.#outbox.post(`error ${session.id}`, { event: session.says({ type: "error", message: session.error }) });
    session.error = undefined;
  }

  /** @param {Session | undefined} session */
  #end(session) {
    if (!session) return;
    this.#sessions.delete(session.id);
    if (session !== session.root || !session.prompt) return;
    this.#outbox.recall(`orders ${session.id}`);
    this.#outbox.post(session.id, { event: session.says({ type: "ended" }) });
  }

  /**
   * Leaves a connection behind, which brings one follow-up or one stop.
   * @param {Session} session
   */
  #awaitOrders(session) {
    const key = `orders ${session.id}`;
    if (UNATTENDED || this.#outbox.holds(key)) return;
    this.#outbox.post(key, {
      event: session.says({ type: "awaits_orders" }),
      awaitsMessage: true,
      carryOut: (output) => this.#steer(session, output),
    });
  }

  /**
   * @param {Session} session
   * @param {Output} output
   * @returns {Promise<Receipt>}
   */
  async #steer(session, output) {
    this.#awaitOrders(session);
    if ("reply" in output) {
      await this.requests.stop(session);
      return "delivered";
    }
    // Left out, these would be the defaults, and a session that only plans would start to build.
    const { agent, model } = session.prompt ?? {};
    const prompt = { agent, model, variant: model?.variant, parts: [{ type: "text", text: output.wake }] };
    const taken = await post(this.http, `/session/${session.id}/prompt_async`, prompt);
    return taken ? "delivered" : { undelivered: "OpenCode no longer has that session" };
  }
}

/**
 * The client's own methods do not reach permissions or questions. The one beneath it reaches every route.
 * @param {{ client: { _client: Http } }} context
 * @returns {Promise<Hooks>}
 */
export const Sayso = ({ client }) => {
  const bridge = new Bridge(client._client);
  const { requests } = bridge;
  return Promise.resolve({
    config: ({ mcp = {} }) => bridge.inTurn(() => (requests.mcpServers = Object.keys(mcp))),
    event: ({ event }) => bridge.inTurn(() => bridge.take(event)),
    "chat.message": ({ sessionID }, { parts }) =>
      bridge.inTurn(async () => (await bridge.session(sessionID)).prompted(parts)),
    "tool.execute.before": ({ tool, sessionID, callID }, { args }) =>
      bridge.inTurn(() => requests.callBegan(sessionID, callID, { tool, input: args })),
    dispose: () => bridge.close(),
  });
};
