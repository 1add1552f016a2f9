import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { Actions } from "../../ui/src/api/generated";
import { paths, until, type Sandbox } from "../harness";
import { PATIENCE_MS } from "../harness/wait";
import { Core } from "./core";
import { ensure, largeOverSmall, type Figure } from "./measurement";
import { BusySession, HABIT, REQUESTS_PER_SESSION, workThrough } from "./traffic";

const SESSIONS = 1_000 / REQUESTS_PER_SESSION;
const COPIES = 99;
const RARE_WORDS = ["quokka", "部署"];
const OPEN_REQUESTS = 5;
const ROUNDS = 100;
const [LIST_TARGET, SEARCH_TARGET] = [1.5, 3];

type Pair = readonly [Core, Core];

function serve(sandbox: Sandbox, core: Core) {
  return sandbox.start(paths.releaseSayso, ["serve"], { env: { SAYSO_HOME: core.folder } });
}

/** The core writes 1,000 requests. Both folders get them as the last week, and one gets 99,000 before that. */
async function seed(sandbox: Sandbox): Promise<Pair> {
  const cores = [new Core(sandbox.makeFolder("short")), new Core(sandbox.makeFolder("long"))] as const;
  const server = serve(sandbox, cores[0]);
  await server.printed(/^ready/m);
  await workThrough(sandbox, cores[0], { from: 0, to: SESSIONS }, (number) => RARE_WORDS[number % 25] ?? "lib");
  await server.stop();
  const databases = cores.map(({ folder }) => join(folder, "sayso.db"));
  const script = join(import.meta.dirname, "lengthen.py");
  const copying = sandbox.start("/usr/bin/python3", [script, ...databases, String(COPIES), ...RARE_WORDS]);
  while (copying.running) await pause(100);
  const { code, stderr } = await copying.ended();
  ensure(code === 0, stderr);
  // Or writing it out would be charged to the first answers.
  await sandbox.run("sync", databases);
  return cores;
}

/** From starting `sayso serve` until it has stored its first approval. */
async function timeToStart(sandbox: Sandbox, core: Core): Promise<number> {
  const session = new BusySession(sandbox, core);
  const began = performance.now();
  const server = serve(sandbox, core);
  while (!server.stdout.startsWith("ready")) {
    ensure(server.running && performance.now() - began < PATIENCE_MS, `The core did not start: ${server.stderr}`);
    await pause(1);
  }
  await session.use("Bash", { command: "ls" });
  const ms = performance.now() - began;
  await session.tell("SessionEnd");
  await server.stop();
  return ms;
}

/** What the window and the command line call, with 100,000 requests in history against 1,000. */
export async function longHistory(sandbox: Sandbox): Promise<Figure[]> {
  const cores = await seed(sandbox);
  const figures: Figure[] = [];
  async function compare(
    name: string,
    target: number | undefined,
    time: (core: Core) => Promise<number>,
    rounds = ROUNDS,
  ) {
    figures.push({ name: `100,000 requests: ${name}`, target, ...(await largeOverSmall(cores, rounds, time)) });
  }
  /** Times a read, which must give this many rows. */
  const reading =
    <Id extends keyof Actions>(action: Id, args: Actions[Id]["input"], rows: number | ((core: Core) => number)) =>
    async (core: Core) => {
      const { ms, result } = await core.call(action, args);
      const list: unknown = (result as { requests?: unknown }).requests ?? result;
      const expected = typeof rows === "number" ? rows : rows(core);
      const found = Array.isArray(list) ? list.length : NaN;
      ensure(found === expected, `${action} ${JSON.stringify(args)} gave ${found} rows, not ${expected}`);
      return ms;
    };
  const search = (name: string, args: Actions["history.list"]["input"], rows: number) =>
    compare(`search, ${name}`, SEARCH_TARGET, reading("history.list", args, rows));

  const startUps = 10;
  await compare("start-up", LIST_TARGET, (core) => timeToStart(sandbox, core), startUps);
  const sessions = new Map<Core, BusySession>();
  for (const [index, core] of cores.entries()) {
    await serve(sandbox, core).printed(/^ready/m);
    await until("the whole history", async () => {
      const days = (await core.call("history.stats", { days: 365 })).result;
      const stored = days.reduce((total, day) => total + day.automatic + day.asked, 0);
      return Math.floor(stored / 1_000) === (index ? COPIES + 1 : 1);
    });
    const session = new BusySession(sandbox, core, sandbox.makeFolder("home/project-0"));
    for (let open = 0; open < OPEN_REQUESTS; open++) await session.ask("Bash", { command: `rm -rf cache-${open}` });
    sessions.set(core, session);
  }

  await compare("the inbox", LIST_TARGET, reading("inbox.get", {}, OPEN_REQUESTS));
  await compare("`sayso list`", LIST_TARGET, reading("request.list", {}, OPEN_REQUESTS));
  await compare("the latest 20", LIST_TARGET, reading("request.list", { state: "all", limit: 20 }, 20));
  await compare("a page of History", LIST_TARGET, reading("history.list", {}, 100));
  await compare("a page of denials", LIST_TARGET, reading("history.list", { event: "rejected", limit: 50 }, 50));
  await compare("the week's chart", LIST_TARGET, reading("history.stats", { days: 7 }, 7));
  await compare("the latest 50 sessions", LIST_TARGET, reading("session.list", { limit: 50 }, 50));
  const few = (await cores[0].call("session.list", {})).result.length;
  const allSessions = reading("session.list", {}, (core) => (core === cores[0] ? few : 500));
  await compare(`the sessions, 500 against ${few}`, undefined, allSessions);

  await search("a common word", { query: "cargo" }, 100);
  await search("two common words", { query: "git status" }, 100);
  await search("a rare word", { query: "quokka" }, 2);
  await search("no match", { query: "wombat" }, 0);
  await search("two common letters", { query: "rs" }, 100);
  await search("two rare characters", { query: "部署" }, 2);

  // Last, since these add to both histories.
  const askAndDeny = (timed: "arrival" | "answer") => async (core: Core) => {
    const began = performance.now();
    const asked = await sessions.get(core)?.ask("Bash", { command: HABIT });
    const arrival = performance.now() - began;
    ensure(asked?.waits, "The request did not reach the person");
    const answer = (await core.call("request.answer", { id: asked.id, response: { type: "reject" } })).ms;
    ensure((await asked.reply())?.includes('"deny"'), "The hook did not get the answer");
    return { arrival, answer }[timed];
  };
  await compare("an arrival, checked for grants and repeats", LIST_TARGET, askAndDeny("arrival"), ROUNDS / 2);
  await compare("an answer", LIST_TARGET, askAndDeny("answer"), ROUNDS / 2);
  return figures;
}
