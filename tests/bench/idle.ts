import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { Inbox, paths, type Sandbox } from "../harness";
import { Core } from "./core";
import { ensure, type Figure } from "./measurement";
import { cpuTicksOf, memoryOf, switchesOf } from "./process";
import { BusySession, EVENTS_PER_SESSION, REQUESTS_PER_SESSION, workThrough } from "./traffic";

const EVENTS = 100_000;
const STAGES = 4;
const SESSIONS_PER_STAGE = Math.ceil(EVENTS / STAGES / EVENTS_PER_SESSION);
/** The runtime ends a spare thread ten seconds after its last job. */
const SETTLING_MS = 12_000;
/** The core gives freed memory back two seconds after a change. */
const RESTING_MS = 3_000;

/** The memory of `sayso serve` along 100,000 events, and its use of the processor in the minute after. */
export async function idleServer(sandbox: Sandbox, letOthersRun: () => void): Promise<Figure[]> {
  // With another process on the same file, only half of its pages would count.
  const binary = join(sandbox.folder, "sayso");
  copyFileSync(paths.releaseSayso, binary);
  const { pid } = await new Inbox(sandbox, binary).serve();
  const core = Core.of(sandbox);

  const sizes: number[] = [];
  for (let stage = 0; stage < STAGES; stage++) {
    await workThrough(sandbox, core, { from: stage * SESSIONS_PER_STAGE, to: (stage + 1) * SESSIONS_PER_STAGE });
    await pause(RESTING_MS);
    sizes.push(memoryOf(pid, "Pss_Anon"));
  }
  const days = (await core.call("history.stats", { days: 2 })).result;
  const stored = days.reduce((total, day) => total + day.automatic + day.asked, 0);
  ensure(stored === STAGES * SESSIONS_PER_STAGE * REQUESTS_PER_SESSION, `Only ${stored} requests were stored`);

  // Idle is not empty: an agent is running, and waits for the person.
  const agent = { CLAUDE_PID: String(sandbox.start("sleep", ["infinity"]).pid) };
  const waiting = await new BusySession(sandbox, core, sandbox.project, agent).ask("Bash", { command: "rm -rf data" });
  letOthersRun();
  await pause(SETTLING_MS);
  const before = { ticks: cpuTicksOf(pid), switches: switchesOf(pid) };
  await pause(60_000);
  const [ticks, wakeUps] = [cpuTicksOf(pid) - before.ticks, Math.abs(switchesOf(pid) - before.switches)];
  const size = memoryOf(pid);
  await core.call("request.answer", { id: waiting.id, response: { type: "reject" } });
  ensure((await waiting.reply())?.includes('"deny"'), "After its idle minute, the core did not pass an answer on");

  const growth = (sizes.at(-1) ?? NaN) - (sizes[0] ?? NaN);
  const course = `${sizes.map((one) => one.toFixed(1)).join(", ")} MiB of heap and stacks, after each 25,000`;
  return [
    { name: "`sayso serve` after 100,000 events", value: size, unit: "MiB", target: 25, detail: "PSS" },
    { name: "Its growth over the last 75,000", value: growth, unit: "MiB", target: 1, detail: course },
    { name: "Its CPU time in an idle minute", value: ticks, unit: "ticks", target: 0, detail: "A tick is 10 ms" },
    { name: "Its wake-ups in that minute", value: wakeUps, unit: "wake-ups", target: 0, detail: "All threads" },
  ];
}
