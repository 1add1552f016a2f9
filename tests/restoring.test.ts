// What a backup keeps of devices, peers and rooms. With NEW_FIXTURE, it is also kept for every later release to open.

import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { anotherInbox, Device, FakeSession, type Inbox, Lan, Relay, servePhoneApp, Side, until } from "./harness";
import { test } from "./harness/test";

const FIXTURES = join(import.meta.dirname, "../crates/cli/tests/cli/fixtures");

async function closeARoom(inbox: Inbox): Promise<Side> {
  const [relay, other] = [await Relay.start(inbox), await anotherInbox(inbox.sandbox)];
  const create = ["room", "create", "--relay", relay.url, "--topic", "Brochures", "--opening", "What would 500 cost?"];
  const made = await inbox.cli(...create);
  const invite = /http[^\s"]+\/i\/[\w-]+\/[\w-]+/.exec(made)?.[0] ?? made;
  const { room_id } = JSON.parse(await other.cli("room", "join", "--invite", invite)) as { room_id: string };
  const [host, guest] = [new Side(inbox, room_id, "host"), new Side(other, room_id, "guest")];
  await guest.run("post", "--text", "EUR 940, 含税");
  for (const side of [host, guest]) {
    await side.run("poll");
    await side.run("close", ...side.draft({ outcome: "no_agreement" }));
  }
  await until("the room to close", async () => (await inbox.notices()).find(({ title }) => title.includes("closed")));
  return host;
}

async function keep(inbox: Inbox, folder: string, { id, role }: Side) {
  const lists = ["device.list", "machine.list", "friend.list", "room.list"].map((action) => [action, {}] as const);
  const lines = [];
  for (const [action, args] of [...lists, ["room.get", { room_id: id, role }] as const]) {
    const { result } = await inbox.json<{ result: unknown }>("run", action, "--args", JSON.stringify(args));
    lines.push(`${JSON.stringify([action, args, result])}\n`);
  }
  mkdirSync(folder);
  writeFileSync(join(folder, "readings.jsonl"), lines.join(""));
  copyFileSync((await inbox.run("data.backup", {})).path, join(folder, "sayso.db"));
}

test("a restore brings back rooms, friends and machines, but no right to answer and nobody blocked", async ({
  inbox,
  sandbox,
}) => {
  const first = await inbox.serve();
  await inbox.cli("config", "set", "history.days", "65535");
  await servePhoneApp(inbox);
  await Device.pairedWith(inbox);
  await inbox.cli("config", "set", "phone.listen", "off");
  const room = await closeARoom(inbox);
  await first.stop();

  const lan = await Lan.start(sandbox);
  const kim = await lan.serving("Kim", sandbox);
  const [server, desk, ana, bo] = [
    await lan.serving("build-1"),
    await lan.serving("desk"),
    await lan.serving("Ana"),
    await lan.serving("Bo"),
  ];
  await kim.link(server);
  await desk.link(kim);
  await ana.befriend(kim);
  await bo.befriend(kim);
  const session = new FakeSession(kim);
  // A session's PATH is stored, and a kept database is for every machine.
  session.env.PATH = "/usr/bin";
  await session.report("UserPromptSubmit", { prompt: "Tidy the changelog" });
  await kim.cli("share", session.id, "Ana", "--level", "answer");
  const { path } = await kim.run("data.backup", {});
  await kim.cli("friends", "block", "Bo");

  // A kept database must reach for no network when it is opened.
  await kim.cli("config", "set", "link.enabled", "false");
  await kim.server?.stop();
  const { NEW_FIXTURE } = process.env;
  if (NEW_FIXTURE) {
    const reading = await kim.serve();
    await keep(kim, join(FIXTURES, `${NEW_FIXTURE}-connections`), room);
    await reading.stop();
  }

  await kim.cli("restore", path, "--yes");
  await kim.boot();
  const friends = await kim.run("friend.list", {});
  expect(Object.fromEntries(friends.map(({ name, status }) => [name, status]))).toEqual({
    Ana: "friend",
    Bo: "blocked",
  });
  expect((await kim.run("machine.list", {})).map(({ name }) => name)).toEqual(["build-1"]);
  expect([await kim.run("share.list", {}), await kim.run("device.list", {})]).toEqual([[], []]);
  expect(JSON.stringify(await kim.run("room.get", { room_id: room.id, role: room.role }))).toContain("EUR 940, 含税");
  new FakeSession(server).askToRun("touch after");
  await kim.asked("touch after");
});
