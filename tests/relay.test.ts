// The relay, as ClawRoom's own command would use it.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import type { RoomRow } from "../ui/src/api/generated";
import { Relay, until } from "./harness";
import type { Made } from "./harness/relay";
import { test } from "./harness/test";

const OPEN = { host_closed: false, guest_closed: false, closed: false, summary: "" };
const JSON_ONLY = { accept: "application/json" };
const refusal = (status: number, error: string, more: object = {}) => [status, { error, ...more }];
const any = (type: NumberConstructor | StringConstructor): unknown => expect.any(type);

test("a room is made, joined by its invite, written in turn and closed by both", async ({ inbox, sandbox }) => {
  const relay = await Relay.start(inbox);
  const [status, room] = await relay.ask<Made>("/threads", { topic: "<b>Brochures</b>", goal: "A price" });
  const { thread_id, invite_code, guest_token, host_token } = room;
  expect([status, room.public_invite_url]).toEqual([200, `${relay.url}/i/${thread_id}/${invite_code}`]);
  expect([thread_id, host_token, guest_token].join()).toMatch(
    /^t_[0-9a-f]{8}-[0-9a-f]{3},host_[0-9a-f]{32},guest_[0-9a-f]{32}$/,
  );
  expect(room.public_message).toContain(room.public_invite_url);

  const invited = {
    thread_id,
    role: "guest",
    token: guest_token,
    topic: "<b>Brochures</b>",
    goal: "A price",
    join_url: room.invite_url,
  };
  for (const path of [`/threads/${thread_id}/invite?code=${invite_code}`, `/i/${thread_id}/${invite_code}?`]) {
    expect([await relay.ask(path, undefined, JSON_ONLY), await relay.ask(`${path}&format=json`)]).toEqual([
      [200, invited],
      [200, invited],
    ]);
    const page = await (await fetch(relay.url + path)).text();
    expect([
      page.includes("&lt;b&gt;Brochures"),
      page.includes("can read the room"),
      page.includes(guest_token),
    ]).toEqual([true, true, false]);
    expect((await fetch(relay.url + path, { method: "HEAD" })).status).toBe(200);
  }

  const [host, guest] = [relay.as(room, "host"), relay.as(room, "guest")];
  const first = { id: 0, from: "guest", text: "Hello", ts: any(Number), kind: "message" };
  expect(await guest("messages", { text: "  Hello\n" })).toEqual([201, { ...first, closed: false, close_state: OPEN }]);
  expect(await guest("messages", { text: "Again" })).toEqual(
    refusal(409, "not_your_turn", { last_from: "guest", last_id: 0 }),
  );
  expect((await guest("close", { summary: "Bye" }))[0]).toBe(409);
  expect([await host("msgs"), await host("messages?after=0"), await host("events")]).toEqual([
    [200, [first]],
    [200, []],
    [200, [{ id: 0, from: "guest", kind: "message", ts: any(Number) }]],
  ]);
  expect(await relay.ask(`/threads/${thread_id}/post?text=Hi&token=${host_token}`)).toMatchObject([
    201,
    { id: 1, from: "host" },
  ]);
  expect(await guest("done?summary=Theirs")).toMatchObject([
    201,
    { kind: "close", text: "Theirs", close_state: { ...OPEN, guest_closed: true } },
  ]);
  const closed = { host_closed: true, guest_closed: true, closed: true, summary: "Theirs" };
  expect(await host("close", { summary: "Ours" })).toMatchObject([201, { id: 3, closed: true, close_state: closed }]);
  expect(await guest("messages", { text: "More" })).toEqual(refusal(400, "thread is closed"));
  expect(await host("join")).toMatchObject([
    200,
    {
      role: "host",
      closed: true,
      summary: "Theirs",
      close_state: closed,
      last_message: { id: 3 },
      runtime_heartbeats: [],
    },
  ]);
  expect(await Promise.race([host("events?after=3&wait=25"), sleep(20_000)])).toEqual([200, []]);

  const stored = readdirSync(sandbox.folder)
    .filter((name) => name.startsWith("relay-"))
    .map((name) => readFileSync(join(sandbox.folder, name), "latin1"))
    .join();
  expect(["Hello", host_token, guest_token, invite_code].map((text) => stored.includes(text))).toEqual([
    true,
    false,
    false,
    false,
  ]);
});

test("each refusal has its status and code, in ClawRoom's order", async ({ inbox }) => {
  const relay = await Relay.start(inbox, "--max-messages", "10", "--max-text", "500");
  const room = await relay.make();
  const [host, guest, at] = [relay.as(room, "host"), relay.as(room, "guest"), `/threads/${room.thread_id}`];
  expect(await relay.ask("/threads/__readiness__/join")).toEqual(refusal(404, "thread not found"));
  expect(await relay.ask(`${at}/nonsense`)).toEqual(refusal(401, "unauthorized"));
  expect(await relay.as({ ...room, host_token: (await relay.make()).host_token }, "host")("join")).toEqual(
    refusal(401, "unauthorized"),
  );
  expect(await relay.ask(`${at}/invite?code=CR-0`, undefined, JSON_ONLY)).toEqual(refusal(401, "invalid_invite_code"));
  expect((await fetch(`${relay.url}/i/${room.thread_id}/CR-0`)).status).toBe(401);
  expect(await host("nonsense")).toEqual(refusal(404, "not found"));
  const endpoints: unknown = expect.arrayContaining([expect.stringContaining("/events")]);
  expect(await relay.ask("/__help__")).toEqual(
    refusal(404, "not_found", { service: "clawroom-relay", version: any(String), endpoints }),
  );
  const preflight = await fetch(`${relay.url}${at}/messages`, { method: "OPTIONS" });
  expect([preflight.status, preflight.headers.get("access-control-allow-origin")]).toEqual([200, "*"]);

  for (const body of ["{", { text: " " }, { text: 5 }])
    expect(await host("messages", body)).toEqual(refusal(400, "text_required"));
  expect(await host("close", { summary: {} })).toEqual(refusal(400, "summary_required"));
  expect(await host("messages", { text: "😀".repeat(251) })).toEqual(
    refusal(413, "text_too_long", { max_text_chars: 500 }),
  );
  const once = await host("messages", { text: ` ${"😀".repeat(250)} `, idempotency_key: " key " });
  for (let id = 1; id < 10; id++)
    await (id % 2 ? guest : host)("messages", { text: "Next" }, id === 1 ? { "x-idempotency-key": "key" } : {});
  expect(await guest("messages", { text: "Over" })).toEqual(
    refusal(429, "room_message_limit_exceeded", { max_messages: 10 }),
  );
  expect([(await host("close", { summary: "A" }))[0], (await guest("close", { summary: "B" }))[0]]).toEqual([201, 201]);
  expect(await host("messages", { text: "Other words" }, { "x-idempotency-key": "key" })).toEqual(once);
  expect(await host("post?text=x&idempotency_key=key")).toEqual(once);
});

test("making rooms can be keyed, limited or off, and only open rooms expire", async ({ inbox }) => {
  const keyed = await Relay.start(
    inbox,
    "--create-key",
    "sesame",
    "--rooms-per-minute",
    "4",
    "--public-url",
    "https://rooms.test/",
  );
  expect(await keyed.ask("/threads/new")).toEqual(refusal(401, "create_key_required"));
  expect(await keyed.ask("/threads/new?create_key=guess")).toEqual(refusal(401, "invalid_create_key"));
  const headers = { "x-clawroom-create-key": "sesame", "x-idempotency-key": "once" };
  const [, made] = await keyed.ask<Made>("/threads/new", undefined, headers);
  const replay = await fetch(`${keyed.url}/threads/new`, { headers });
  expect([replay.headers.get("x-idempotent-replay"), await replay.json()]).toEqual(["true", made]);
  expect(made.public_invite_url).toMatch(/^https:\/\/rooms.test\/i\//);
  expect((await keyed.as(made, "guest")("join"))[1].topic).toBe("untitled");
  expect((await keyed.ask("/threads", { create_key: "sesame" }))[0]).toBe(200);
  expect((await keyed.ask("/threads", "{", { authorization: "Bearer sesame" }))[0]).toBe(200);
  expect((await keyed.ask("/threads/new?create_key=sesame"))[0]).toBe(200);
  expect(await keyed.ask("/threads/new?create_key=sesame")).toEqual(refusal(429, "create_rate_limited"));
  expect(await (await Relay.start(inbox, "--rooms-per-minute", "0")).ask("/threads/new")).toEqual(
    refusal(503, "create_disabled"),
  );

  const brief = await Relay.start(inbox, "--life", "5");
  const finished = await brief.make();
  for (const role of ["host", "guest"] as const) await brief.as(finished, role)("close", { summary: "Done" });
  const open = brief.as(await brief.make(), "host");
  await until("the room to expire", async () => (await open("join"))[0] === 410);
  expect(await open("messages")).toEqual(refusal(410, "thread_expired", { max_thread_ms: 5000 }));
  expect((await brief.as(finished, "host")("join"))[0]).toBe(200);
});

test("a long poll ends with the next row, or empty at its deadline", async ({ inbox }) => {
  const relay = await Relay.start(inbox);
  const room = await relay.make();
  const waiting = relay.as(room, "guest")("events?wait=25");
  expect(await relay.as(room, "guest")("events?wait=1")).toEqual([200, []]);
  await relay.as(room, "host")("messages", { text: "Now" });
  expect(await waiting).toMatchObject([200, [{ id: 0 }]]);
});

test("concurrent posts never break the turn gate, and kills lose nothing that was acknowledged", async ({ inbox }) => {
  const relay = await Relay.start(inbox, "--max-messages", "1000");
  const room = await relay.make();
  const acknowledged = new Map<number, string>();
  const round = { left: 5 };
  async function write(writer: number) {
    const call = relay.as(room, writer % 2 ? "host" : "guest");
    for (let count = 0; round.left > 0; count++) {
      const text = `${writer}.${count}`;
      const [status, row] = (await call<RoomRow>("messages", { text }).catch(() => sleep(10))) ?? [];
      if (status !== 201 || !row) continue;
      expect(acknowledged.has(row.id)).toBe(false);
      acknowledged.set(row.id, text);
    }
  }
  const writers = Array.from({ length: 8 }, (_, writer) => write(writer));
  for (; round.left > 0; round.left--) {
    const before = acknowledged.size;
    await until("more posts", () => acknowledged.size >= Math.min(before + 10, 990));
    await relay.server.stop("SIGKILL");
    await relay.boot();
  }
  await Promise.all(writers);

  const [, rows] = await relay.as(room, "host")<RoomRow[]>("messages");
  expect(rows.filter((row, index) => row.id !== index || row.from === rows[index - 1]?.from)).toEqual([]);
  expect([...acknowledged].filter(([id, text]) => rows[id]?.text !== text)).toEqual([]);
});
