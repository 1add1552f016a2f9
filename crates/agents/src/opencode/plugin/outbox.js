// Reports to Sayso, in order and one to a connection, as `sayso hook` makes them.
// A newer letter replaces an unsent one with the same key, so a Sayso that starts late hears only how things stand.

/** @import { Socket } from "node:net" */
/** @import { FromCore, Letter, Output } from "./types.js" */
/** @typedef {{ letter: Letter, id: string, resumed: boolean, tries: number }} Envelope */

import { randomUUID } from "node:crypto";
import { connect, ignore } from "./link.js";
import { SETTINGS } from "./settings.js";

/** A report on which Sayso hangs up this often without a word is dropped. */
const MOST_TRIES = 3;
const MOST_UNSENT = 2000;

export class Outbox {
  /** @type {Map<string, Envelope>} */
  #unsent = new Map();
  /** The latest for each key, until Sayso has released it. @type {Map<string, Envelope>} */
  #current = new Map();
  #closing = new AbortController();
  /** @type {Promise<void> | undefined} */
  #sending;
  #environment = Object.fromEntries(SETTINGS.variables.map((name) => [name, process.env[name]]));

  /**
   * @param {string} key
   * @param {Letter} letter
   */
  post(key, letter) {
    if (this.#unsent.size >= MOST_UNSENT) return;
    const envelope = { letter, id: randomUUID(), resumed: false, tries: 0 };
    this.#current.set(key, envelope);
    this.#enqueue(key, envelope);
  }

  /** @param {string} key */
  recall(key) {
    this.#current.delete(key);
    this.#unsent.delete(key);
  }

  /** @param {string} key */
  holds(key) {
    return this.#current.has(key);
  }

  /** Resolves when all is sent. */
  async flushed() {
    await this.#sending;
  }

  close() {
    this.#closing.abort();
  }

  /**
   * @param {string} key
   * @param {Envelope} envelope
   */
  #enqueue(key, envelope) {
    this.#unsent.delete(key);
    this.#unsent.set(key, envelope);
    this.#sending ??= this.#sendAll();
  }

  async #sendAll() {
    do {
      const socket = await connect(this.#closing.signal).catch(ignore);
      if (!socket) break;
      const [next] = this.#unsent;
      if (next) await this.#send(socket, ...next).catch(() => socket.destroy());
      else socket.destroy();
    } while (this.#unsent.size > 0);
    this.#sending = undefined;
  }

  /**
   * Resolves when Sayso has stored the report, or has gone. The connection stays for as long as Sayso holds it.
   * @param {Socket} socket
   * @param {string} key
   * @param {Envelope} envelope
   * @returns {Promise<void>}
   */
  #send(socket, key, envelope) {
    this.#unsent.delete(key);
    return new Promise((stored) => {
      const { letter, id, resumed } = envelope;
      const head = { agent: "opencode", id, resumed, awaits_message: letter.awaitsMessage === true };
      const line = JSON.stringify({ report: { ...head, event: letter.event(), environment: this.#environment } });
      const isCurrent = () => this.#current.get(key) === envelope;
      const forget = () => isCurrent() && this.#current.delete(key);
      if (Buffer.byteLength(line) > SETTINGS.longestMessage) {
        forget();
        throw new Error("The report is too large");
      }
      envelope.resumed = true;
      envelope.tries += 1;
      socket.on("close", () => {
        if (envelope.tries >= MOST_TRIES) forget();
        if (isCurrent()) this.#enqueue(key, envelope);
        stored();
      });
      eachLine(socket, (message) => {
        if (message === "in_line") return;
        envelope.tries = 0;
        stored();
        if (message === "accepted") return;
        forget();
        finish(socket, letter, message.release).catch(() => socket.destroy());
      });
      socket.write(`${line}\n`);
    });
  }
}

/**
 * @param {Socket} socket
 * @param {Letter} letter
 * @param {Output | null | undefined} output
 */
async function finish(socket, letter, output) {
  if (!output || !letter.carryOut) {
    socket.end();
    return letter.letGo?.();
  }
  const receipt = await letter.carryOut(output).catch((/** @type {unknown} */ error) => ({
    undelivered: error instanceof Error ? error.message : String(error),
  }));
  socket.end(`${JSON.stringify(receipt)}\n`);
}

/**
 * @param {Socket} socket
 * @param {(message: FromCore) => void} take
 */
function eachLine(socket, take) {
  let rest = "";
  socket.setEncoding("utf8").on("data", (/** @type {string} */ text) => {
    const lines = (rest + text).split("\n");
    rest = lines.pop() ?? "";
    try {
      for (const line of lines) {
        /** @type {unknown} */
        const message = JSON.parse(line);
        take(/** @type {FromCore} */ (message));
      }
    } catch {
      socket.destroy();
    }
  });
}
