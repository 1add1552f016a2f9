import { setTimeout as sleep } from "node:timers/promises";
import { Inbox, paths, Relay, type Sandbox } from "../harness";
import { type Case, ensure } from "./measurement";
import { memoryOf } from "./process";

const [FEW, MANY] = [100, 1000];

/** Of a fresh relay on which both roles of every room wait. Each poll must then get its room's message. */
async function memoryWhileWaiting(sandbox: Sandbox, count: number): Promise<number> {
  const relay = await Relay.start(new Inbox(sandbox, paths.releaseSayso));
  const rooms = [];
  while (rooms.length < count) rooms.push(await relay.make());
  const polls = [];
  for (const [index, room] of rooms.entries()) {
    for (const role of ["host", "guest"] as const) polls.push(relay.as(room, role)<unknown[]>("events?wait=25"));
    if (index % 25 === 0) await sleep(30);
  }
  await sleep(2000);
  const mib = memoryOf(relay.server.pid, "Rss");
  for (const room of rooms) await relay.as(room, "host")("messages", { text: "Hello" });
  ensure(
    (await Promise.all(polls)).every(([, events]) => events.length === 1),
    "A long poll missed its message",
  );
  await relay.server.stop();
  return mib;
}

export const manyRooms: Case = async (sandbox) => {
  const [few, many] = [await memoryWhileWaiting(sandbox, FEW), await memoryWhileWaiting(sandbox, MANY)];
  const detail = `${many.toFixed(1)} MiB / ${few.toFixed(1)} MiB`;
  return [
    {
      name: "1,000 waiting rooms against 100: the relay's memory",
      value: many / few,
      unit: "×",
      target: MANY / FEW,
      detail,
    },
  ];
};
