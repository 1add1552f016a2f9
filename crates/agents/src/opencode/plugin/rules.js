// Tells the person's own rules, such as `"git push *": "ask"`, from a blanket `"bash": "ask"`, without which OpenCode
// would not ask at all.

/** @import { Session } from "./session.js" */
/** @import { Asked, Http, Rule } from "./types.js" */

/**
 * OpenCode's wildcards: `*` and `?`, where `ls *` also covers a bare `ls`.
 * @param {string} wildcard
 * @param {string} text
 */
function fits(wildcard, text) {
  const source = wildcard
    .replaceAll("\\", "/")
    .replace(/[$()+.[\]^{|}]/g, "\\$&")
    .replaceAll("?", ".")
    .replaceAll("*", ".*")
    .replace(/ \.\*$/, "( .*)?");
  return new RegExp(`^${source}$`, process.platform === "win32" ? "is" : "s").test(text.replaceAll("\\", "/"));
}

/**
 * Rules that cannot be read count as the person's own.
 * @param {Http} http
 * @param {Session} session
 * @param {Asked} asked
 */
export async function isRaisedByOwnRule(http, session, { permission, patterns = [] }) {
  if (permission === undefined) return false;
  /** @type {{ data?: { name: string, permission: Rule[] }[] }} */
  const { data: agents } = await http.get({ url: "/agent" }).catch(() => ({}));
  const agent = agents?.find(({ name }) => name === session.reply?.agent);
  if (!agent) return true;
  const rules = [...agent.permission, ...(session.info.permission ?? [])];
  return patterns.some((pattern) => {
    const matching = rules.filter((rule) => fits(rule.permission, permission) && fits(rule.pattern, pattern));
    // The last match decides, but a blanket `ask` after a specific one does not take that one back.
    const asking = matching.slice(matching.findLastIndex(({ action }) => action !== "ask") + 1);
    return asking.some((rule) => rule.pattern !== "*");
  });
}
