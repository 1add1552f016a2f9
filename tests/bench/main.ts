// Runs the cases named as arguments, or all, prints their figures as a table, and fails if one misses its target.

import { availableParallelism, cpus, loadavg } from "node:os";
import { Sandbox } from "../harness";
import { longHistory } from "./history";
import { hookAgainstCat } from "./hook";
import { idleServer } from "./idle";
import { manyMachines } from "./linking";
import type { Case, Figure } from "./measurement";
import { manyRooms } from "./rooms";
import { hugeTranscripts } from "./transcript";
import { appInTheTray } from "./tray";
import { spokenAnswers } from "./voice";
import { manyOpenRequests, timeToRow } from "./window";

const CASES: Record<string, Case> = {
  hook: hookAgainstCat,
  idle: idleServer,
  history: longHistory,
  transcript: hugeTranscripts,
  arrival: timeToRow,
  list: manyOpenRequests,
  tray: appInTheTray,
  linking: manyMachines,
  rooms: manyRooms,
  voice: spokenAnswers,
};

const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !Object.hasOwn(CASES, name));
if (unknown !== undefined) {
  console.error(`There is no case “${unknown}”. The cases are: ${Object.keys(CASES).join(", ")}`);
  process.exit(2);
}

function print({ name, value, unit, target, detail }: Figure): void {
  const withUnit = (number: string) => number + (unit.startsWith("×") ? "" : " ") + unit;
  const measured = withUnit(value.toFixed(unit.startsWith("×") ? 2 : ["MiB", "%"].includes(unit) ? 1 : 0));
  const met = target === undefined || value <= target;
  const aim = target === undefined ? "none" : withUnit(String(target));
  console.log(`| ${name} | ${measured} | ${aim}${met ? "" : ", **missed**"} | ${detail} |`);
  if (!met) process.exitCode = 1;
}

async function run(name: string, measure: Case, letOthersRun: () => void): Promise<void> {
  const sandbox = new Sandbox();
  try {
    (await measure(sandbox, letOthersRun)).forEach(print);
  } catch (error) {
    console.error(`The case “${name}” failed:`, error);
    process.exitCode = 1;
  } finally {
    await sandbox.close();
    letOthersRun();
  }
}

const load = loadavg()[0]?.toFixed(1) ?? "unknown";
console.log(`${cpus()[0]?.model ?? "Unknown processor"}, ${availableParallelism()} cores, load ${load}.\n`);
console.log("| Case | Measured | At most | From |\n|---|---|---|---|");
const running: Promise<void>[] = [];
for (const [name, measure] of Object.entries(CASES)) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  await new Promise<void>((letOthersRun) => running.push(run(name, measure, letOthersRun)));
}
await Promise.all(running);
console.log(`\n${process.exitCode ? "Failed" : "All targets met"}, in ${process.uptime().toFixed(0)} seconds.`);
