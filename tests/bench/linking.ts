import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Computer, Lan, paths, permissionRequest } from "../harness";
import { Core } from "./core";
import { type Case, ensure, median } from "./measurement";
import { memoryOf } from "./process";

const [FEW, MANY] = [5, 50];
const OPEN_ON_EACH = 20;
const ROUNDS = 5;

async function addMachine(lan: Lan, desktop: Computer, number: number): Promise<void> {
  const machine = await lan.serving(`machine-${number}`);
  const session = { hook_event_name: "PermissionRequest", session_id: randomUUID(), cwd: machine.sandbox.project };
  for (let index = 0; index < OPEN_ON_EACH; index++) {
    const asked = permissionRequest("Bash", { command: `touch file-${index}` });
    ensure(
      (await Core.of(machine.sandbox).report("claude-code", { ...session, ...asked })).waits,
      "A request did not wait",
    );
  }
  await desktop.link(machine);
}

/** Starts the desktop's core with empty mirrors, and waits until it has every request. */
async function catchUp(desktop: Computer, machines: number) {
  const core = Core.of(desktop.sandbox);
  const samples: { ms: number; mib: number }[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    await desktop.server?.stop();
    await sleep(2000);
    const began = performance.now();
    await desktop.boot();
    while ((await core.call("inbox.get", {})).result.requests.length < machines * OPEN_ON_EACH) {
      ensure(performance.now() - began < 60_000, "The desktop did not catch up");
      await sleep(10);
    }
    const ms = performance.now() - began;
    await sleep(1000);
    samples.push({ ms, mib: memoryOf(desktop.server?.pid ?? NaN, "Rss") });
  }
  return { ms: median(samples.map(({ ms }) => ms)), mib: median(samples.map(({ mib }) => mib)) };
}

export const manyMachines: Case = async (sandbox) => {
  const lan = await Lan.start(sandbox, { binary: paths.releaseSayso });
  const desktop = await lan.serving("desktop");
  for (let number = 0; number < FEW; number++) await addMachine(lan, desktop, number);
  const few = await catchUp(desktop, FEW);
  for (let number = FEW; number < MANY; number++) await addMachine(lan, desktop, number);
  const many = await catchUp(desktop, MANY);
  return (["ms", "mib"] as const).map((key) => {
    const [what, unit] = key === "ms" ? ["catching up", "ms"] : ["the desktop's memory", "MiB"];
    const detail = `${many[key].toFixed(1)} ${unit} / ${few[key].toFixed(1)} ${unit}`;
    return {
      name: `${MANY} linked machines against ${FEW}: ${what}`,
      value: many[key] / few[key],
      unit: "×",
      target: MANY / FEW,
      detail,
    };
  });
};
