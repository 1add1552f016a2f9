// Runs the cases whose names have every word given as an argument, and fails if one misses its target.

import { availableParallelism, cpus, loadavg } from "node:os";
import { Sandbox } from "../harness";
import { CASES } from "./cases";

const words = process.argv.slice(2);
const chosen = CASES.filter(({ name }) => words.every((word) => name.includes(word)));
if (chosen.length === 0) {
  console.error(`No case matches. The cases are:\n${CASES.map(({ name }) => `  ${name}`).join("\n")}`);
  process.exit(2);
}

const load = loadavg()[0]?.toFixed(1) ?? "unknown";
console.log(`${cpus()[0]?.model ?? "Unknown processor"}, ${availableParallelism()} cores, load ${load}. Medians.\n`);
const width = Math.max(...chosen.map(({ name }) => name.length));
for (const { name, target, unit, measure } of chosen) {
  const sandbox = new Sandbox();
  const { value, detail } = await measure(sandbox).finally(() => sandbox.close());
  const met = value <= target;
  const figure = `${value.toFixed(unit === "ms" ? 0 : 2)} ${unit}`.padStart(12);
  console.log(`${met ? "ok    " : "MISSED"} ${name.padEnd(width)} ${figure}  (target ${target}; ${detail})`);
  if (!met) process.exitCode = 1;
}
