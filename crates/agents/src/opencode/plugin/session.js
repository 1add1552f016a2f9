// One of OpenCode's sessions. A subagent has its own, which Sayso shows as part of the one that started it.

/** @import { Failure, Http, Message, Part, SessionInfo } from "./types.js" */

import { homedir } from "node:os";
import { join, resolve as resolvePath } from "node:path";

const [, , SUBCOMMAND, ...OPTIONS] = process.argv;
/** `opencode run` answers every permission itself, at once. */
export const UNATTENDED = SUBCOMMAND === "run" && !OPTIONS.some((option) => ["-i", "--interactive"].includes(option));

const DATA = join(process.env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "opencode");
const DATABASE = resolvePath(DATA, process.env.OPENCODE_DB || "opencode.db");
const UNTITLED = /^New session - \d/;
/** More than Sayso shows of a title or of a last message. */
const LONGEST_TEXT = 8000;

export class Session {
  busy = false;
  interrupted = false;
  /** @type {string | undefined} */
  error;
  /** @type {string | undefined} */
  lastWords;
  /** The user's latest message, which names the agent and the model to go on with. @type {Message | undefined} */
  prompt;
  /** The message that the model is writing. @type {Message | undefined} */
  reply;

  /**
   * @param {string} id
   * @param {SessionInfo} info
   * @param {Session} [parent]
   */
  constructor(id, info, parent) {
    this.id = id;
    this.info = info;
    /** @type {Session} */
    this.root = parent?.root ?? this;
    this.title = UNTITLED.test(info.title) ? undefined : info.title;
  }

  /** @param {Part[]} parts */
  prompted(parts) {
    this.title ??= parts.find(isSpoken)?.text?.slice(0, LONGEST_TEXT);
  }

  /** @param {Message} message */
  saw(message) {
    // Ids ascend, and earlier messages are updated too.
    if (message.role === "user" && message.id >= (this.prompt?.id ?? "")) this.prompt = message;
    if (message.role === "assistant" && message.id > (this.reply?.id ?? "")) {
      this.reply = message;
      // It has got over the error, as when it compacts a context that was too long.
      this.error = undefined;
    }
  }

  /** @param {Part} part */
  heard(part) {
    const isToTheUser = part.messageID === this.reply?.id && this.reply.summary !== true;
    if (isToTheUser && isSpoken(part)) this.lastWords = part.text?.slice(0, LONGEST_TEXT);
  }

  /** @param {Failure} failure */
  failed({ name, data }) {
    if (name === "MessageAbortedError") this.interrupted = true;
    else this.error = (data?.message || name).slice(0, LONGEST_TEXT);
  }

  /**
   * Makes an event for Sayso.
   * @param {object} happening
   */
  says(happening) {
    const { id, info, title, prompt } = this.root;
    return () => ({
      session: { id, directory: info.directory, title, agent: prompt?.agent, database: DATABASE },
      unattended: UNATTENDED,
      subagent: this.root === this ? undefined : { id: this.id, agent: this.prompt?.agent },
      happening,
    });
  }
}

/** @param {Part} part */
function isSpoken({ type, synthetic, text }) {
  return type === "text" && !synthetic && Boolean(text?.trim());
}

/**
 * Posts to OpenCode's own API, within the process. False if what it names is gone.
 * @param {Http} http
 * @param {string} url
 * @param {object} [body]
 */
export async function post(http, url, body) {
  const { response } = await http.post({ url, body });
  if (!response.ok && response.status !== 404) throw new Error(`OpenCode refused it, with status ${response.status}`);
  return response.ok;
}
