// Permissions and questions, from OpenCode's asking to the outcome of the call. Its terminal shows each one too.

/** @import { Outbox } from "./outbox.js" */
/** @import { Session } from "./session.js" */
/** @import { Asked, Call, Fate, Http, Order, Output, Part, Receipt } from "./types.js" */
/** @typedef {{ asked: Asked, session: Session, key: string, callId: string, fate?: Fate, inSayso?: boolean, order?: Order }} Pending */

import { pause } from "./link.js";
import { isRaisedByOwnRule } from "./rules.js";
import { post, UNATTENDED } from "./session.js";

/** In its auto mode the terminal approves by itself, within moments. Such a request stays out of the inbox. */
const SETTLING_MS = 150;
/** A rejection without a message would end the turn. */
const DENIED = "The user denied this tool call.";

export class Requests {
  /** @type {string[]} */
  mcpServers = [];
  /** By `keyOf`: the running calls, which say more than a permission does. @type {Map<string, Call>} */
  #calls = new Map();
  /** @type {Map<string, Pending>} */
  #pending = new Map();
  /** By `keyOf`: those that Sayso allowed, and whose outcome it awaits. @type {Map<string, Pending>} */
  #allowed = new Map();

  /**
   * @param {Http} http
   * @param {Outbox} outbox
   */
  constructor(http, outbox) {
    this.http = http;
    this.outbox = outbox;
  }

  /**
   * @param {string} sessionId
   * @param {string} callId
   * @param {Call} call
   */
  callBegan(sessionId, callId, call) {
    this.#calls.set(keyOf(sessionId, callId), call);
  }

  /**
   * @param {Session} session
   * @param {Asked} asked
   */
  async asked(session, asked) {
    if (UNATTENDED) return;
    const ownId = asked.tool?.callID ?? asked.id;
    const key = keyOf(session.id, ownId);
    // In Sayso, a subagent's calls are among those of its root.
    /** @type {Pending} */
    const request = { asked, session, key, callId: session === session.root ? ownId : key };
    this.#pending.set(asked.id, request);
    const call = this.#calls.get(key);
    const [ownRule] = await Promise.all([isRaisedByOwnRule(this.http, session, asked), pause(SETTLING_MS)]);
    if (!this.#pending.has(asked.id)) return;
    this.#allowed.delete(key);
    const type = asked.permission === undefined ? "question" : "permission";
    const about = { call_id: request.callId, call, own_rule: ownRule, mcp_servers: this.mcpServers };
    this.outbox.post(asked.id, {
      event() {
        request.inSayso = true;
        return session.says({ ...asked, ...about, type })();
      },
      carryOut: (output) => this.#carryOut(request, output),
      letGo: () => {
        const stillWaits = this.#pending.has(asked.id) && session.busy;
        if (stillWaits) this.outbox.post(asked.id, { event: session.says({ type: "waits_in_terminal" }) });
      },
    });
  }

  /**
   * OpenCode says the same whoever answered.
   * @param {string} id
   * @param {boolean} isRejection
   */
  replied(id, isRejection) {
    const request = this.#pending.get(id);
    if (!request) return;
    this.#pending.delete(id);
    if (isRejection) this.#sweepAlongWith(request);
    request.fate ??= isRejection ? "rejected" : "allowed";
    this.outbox.recall(id);
    if (request.inSayso && !request.order) {
      const resolved = { type: "resolved", call_id: request.callId, fate: request.fate };
      this.outbox.post(id, { event: request.session.says(resolved) });
    }
  }

  /** @param {Part} part */
  callChanged({ sessionID, callID = "", state }) {
    if (state?.status !== "completed" && state?.status !== "error") return;
    const key = keyOf(sessionID, callID);
    const allowed = this.#allowed.get(key);
    this.#calls.delete(key);
    this.#allowed.delete(key);
    if (!allowed) return;
    const exit = state.metadata?.exit;
    const failure = exit === null ? "The command was cut short" : exit ? `Exit code ${exit}` : undefined;
    const ended = { type: "call_ended", call_id: allowed.callId, error: state.error ?? failure };
    this.outbox.post(key, { event: allowed.session.says(ended) });
  }

  /**
   * An aborted turn leaves its requests pending and on screen, so they are rejected as well.
   * @param {Session} root
   */
  async stop(root) {
    root.interrupted = true;
    const markPending = () => {
      const left = [...this.#pending.values()].filter(({ session }) => session.root === root);
      for (const request of left) request.fate ??= "stopped";
      return left;
    };
    markPending();
    await post(this.http, `/session/${root.id}/abort`);
    // One may have been asked in the meantime.
    for (const { asked } of markPending()) await this.#reject(asked);
  }

  /**
   * OpenCode rejects a session's other permissions along with one.
   * @param {Pending} rejected
   */
  #sweepAlongWith(rejected) {
    if (rejected.asked.permission === undefined || rejected.fate) return;
    for (const other of this.#pending.values()) {
      if (other !== rejected && other.session === rejected.session && other.asked.permission !== undefined) {
        other.fate ??= rejected.order ? "swept" : "swept_in_terminal";
      }
    }
  }

  /**
   * @param {Pending} request
   * @param {Output} output
   * @returns {Promise<Receipt>}
   */
  async #carryOut(request, output) {
    /** @type {unknown} */
    const parsed = "reply" in output ? JSON.parse(output.reply) : {};
    const order = /** @type {Order} */ (parsed);
    const { asked, session, key } = request;
    request.order = order;
    switch (order.action) {
      case "allow": {
        this.#allowed.set(key, request);
        // Never "always": that would let calls pass which Sayso has not rated.
        if (await post(this.http, `/permission/${asked.id}/reply`, { reply: "once" })) return "delivered";
        this.#allowed.delete(key);
        return missed(request);
      }
      case "answer": {
        const taken = await post(this.http, `/question/${asked.id}/reply`, { answers: order.answers });
        return taken ? "delivered" : missed(request);
      }
      case "deny": {
        const taken = await this.#reject(asked, order.note ?? DENIED);
        return taken || (wasTurnedDown(request) && order.note === null) ? "delivered" : missed(request);
      }
      case "stop": {
        // Alone, a rejection would end only a subagent's turn, or none under `continue_loop_on_deny`.
        const wasAllowed = request.fate === "allowed";
        await this.stop(session.root);
        return wasAllowed ? "too_late" : "delivered";
      }
      default:
        return { undelivered: "The plugin is older than Sayso. Run `sayso connect opencode`, and restart OpenCode" };
    }
  }

  /**
   * @param {Asked} asked
   * @param {string} [message]
   */
  #reject({ id, permission }, message) {
    if (permission === undefined) return post(this.http, `/question/${id}/reject`);
    return post(this.http, `/permission/${id}/reply`, { reply: "reject", message });
  }
}

/**
 * Some providers number their calls from the start in every session.
 * @param {string} sessionId
 * @param {string} callId
 */
function keyOf(sessionId, callId) {
  return `${sessionId} ${callId}`;
}

/** @param {Pending} request */
function wasTurnedDown({ fate }) {
  return fate !== undefined && fate !== "allowed";
}

/**
 * @param {Pending} request
 * @returns {Receipt}
 */
function missed({ fate }) {
  if (fate === "swept") return { undelivered: "OpenCode had rejected it along with another request that you denied" };
  return fate === "stopped" ? { undelivered: "Its turn had been stopped" } : "too_late";
}
