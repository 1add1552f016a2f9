// What the kernel says of a running process.

import { readdirSync, readFileSync } from "node:fs";

const read = (pid: number, file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8");
const threads = (pid: number) => readdirSync(`/proc/${pid}/task`);
const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

export function childrenOf(pid: number): number[] {
  const parentOf = (other: number) => {
    try {
      return Number(fieldsOfStat(other)[1]);
    } catch {
      return NaN;
    }
  };
  return readdirSync("/proc")
    .map(Number)
    .filter((other) => other > 0 && parentOf(other) === pid);
}

/** Of the process and all that it has started, in MiB. PSS shrinks as more processes run the same program. */
export function memoryOf(pid: number, measure: "Pss" | "Pss_Anon" | "Rss" = "Pss"): number {
  if (fieldsOfStat(pid)[0] === "Z") return 0;
  const own = Number(new RegExp(`^${measure}:\\s+(\\d+) kB`, "m").exec(read(pid, "smaps_rollup"))?.[1]) / 1024;
  return own + sum(childrenOf(pid).map((child) => memoryOf(child, measure)));
}

export function cpuTicksOf(pid: number): number {
  return sum(fieldsOfStat(pid).slice(11, 13).map(Number));
}

/** How often its threads have left a processor. A timer that is too brief to cost a tick still shows here. */
export function switchesOf(pid: number): number {
  const counts = threads(pid).flatMap((id) => [...read(pid, `task/${id}/status`).matchAll(/ctxt_switches:\s+(\d+)/g)]);
  return sum(counts.map(([, count]) => Number(count)));
}

export function nameOf(pid: number): string {
  return read(pid, "comm").trim();
}

/** From the state on. The name before it may hold spaces. */
function fieldsOfStat(pid: number): string[] {
  const stat = read(pid, "stat");
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
}
