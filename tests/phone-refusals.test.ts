// Who gets nothing from the phone's server.

import { once } from "node:events";
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { join } from "node:path";
import { connect } from "node:tls";
import { expect } from "vitest";
import type { ActionInfo, FromDevice } from "../ui/src/api/generated";
import { Device, type Inbox, invite, Phone, PushService, servePhoneApp, until } from "./harness";
import { startFeed } from "./harness/feed";
import { makeCertificate } from "./harness/network";
import { test } from "./harness/test";
import { freePort } from "./harness/webdriver";

const REFUSED = { type: "goodbye", error: { code: "refused" } };
const UPGRADE = {
  connection: "upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": "A".repeat(22) + "==",
};

async function serve(inbox: Inbox) {
  const server = await inbox.serve();
  const url = await servePhoneApp(inbox, String(await freePort()));
  const greet = async (first: FromDevice) => (await Device.connect(inbox.sandbox, url)).greet(first);
  return { server, url, greet };
}

function statusOf(
  url: string,
  path: string,
  headers: Record<string, string>,
  method = "GET",
): Promise<number | undefined> {
  return new Promise((resolve, reject) => {
    const end = ({ statusCode, socket }: IncomingMessage) => (resolve(statusCode), socket.destroy());
    request(url, { path, headers, method, agent: false })
      .on("response", end)
      .on("upgrade", end)
      .on("error", reject)
      .end();
  });
}

async function failureOf(inbox: Inbox, ...args: string[]) {
  const { code, stderr } = await inbox.start(...args).ended();
  expect(code).not.toBe(0);
  return stderr;
}

test("nothing listens until it is switched on, and never without TLS off loopback", async ({ inbox }) => {
  await inbox.serve();
  expect((await inbox.run("phone.status", {})).listening).toBeNull();
  expect(await failureOf(inbox, "devices", "pair")).toContain("The phone app is off");
  expect(await failureOf(inbox, "config", "set", "phone.listen", "0.0.0.0:7420")).toContain("needs a certificate");
  const taken = new URL((await startFeed(inbox.sandbox, {})).url).host;
  expect(await failureOf(inbox, "config", "set", "phone.listen", taken)).toContain(`Cannot listen on ${taken}`);

  const url = await servePhoneApp(inbox);
  const device = await Device.pairedWith(inbox);
  expect(await (await fetch(url, { headers: { "accept-encoding": "identity" } })).text()).toContain("<title>Sayso");
  await inbox.cli("config", "set", "phone.listen", "off");
  await device.closed();
  await expect(fetch(url)).rejects.toThrow();
});

test("the person's certificate is served, however it was saved, and a renewed one takes its place", async ({
  inbox,
  sandbox,
}) => {
  const { url } = await serve(inbox);
  const [first, second] = [await makeCertificate(sandbox, "first.test"), await makeCertificate(sandbox, "second.test")];
  const set = (key: string, value: string) => ["config", "set", `phone.${key}`, value];
  const servedName = async () => {
    const socket = connect({ host: "127.0.0.1", port: Number(new URL(url).port), rejectUnauthorized: false });
    await once(socket, "secureConnect");
    const name = socket.getPeerCertificate().subject.CN;
    socket.destroy();
    return name;
  };
  expect(await failureOf(inbox, ...set("certificate", "/no/such.pem"))).toContain("Cannot read /no/such.pem");
  await expect(fetch(url)).rejects.toThrow();
  expect(await failureOf(inbox, ...set("certificate", first.certificate))).toContain(
    "holds no unencrypted private key",
  );
  expect(await failureOf(inbox, ...set("private_key", second.key))).toContain("cannot be used with the key");
  await inbox.cli(...set("private_key", first.key));

  const invitation = await invite(inbox);
  const device = await Device.connect(sandbox, invitation.url, { ca: readFileSync(first.certificate) });
  expect(await device.greet({ type: "pair", code: invitation.code, name: "" })).toMatchObject({ device_name: "Phone" });
  await expect(fetch(url)).rejects.toThrow();
  expect(await servedName()).toBe("first.test");
  copyFileSync(second.key, first.key);
  expect(await servedName()).toBe("first.test");
  sandbox.write(
    "first.test.crt",
    `\uFEFF# Renewed\r\n${readFileSync(second.certificate, "utf8").replaceAll("\n", " \r\n")}`,
  );
  expect(await servedName()).toBe("second.test");
});

test("every route refuses another Host or Origin", async ({ inbox, sandbox }) => {
  const { url } = await serve(inbox);
  await inbox.cli("config", "set", "phone.url", "https://laptop.test");
  const assets = (await (await fetch(url)).text()).match(/\/assets\/[\w.-]+/g) ?? [];
  expect(assets.length).toBeGreaterThan(0);

  for (const path of [
    "/",
    "/index.html",
    "/sw.js",
    "/manifest.webmanifest",
    "/icon-192.png",
    ...assets,
    "/api",
    "/none",
  ]) {
    const [usual, fine] = path === "/api" ? [UPGRADE, 101] : [{}, path === "/none" ? 404 : 200];
    const status = (headers: Record<string, string>, method?: string) =>
      statusOf(url, path, { ...usual, ...headers }, method);
    expect(await status({ host: "laptop.test", origin: "https://laptop.test" }), path).toBe(fine);
    expect(await status({ origin: "https://laptop.test" }), path).toBe(fine);
    for (const host of ["other.test", "laptop.test.other.test", "laptop.test:8443"])
      expect(await status({ host }), `${path} ${host}`).toBe(403);
    for (const origin of [
      "https://other.test",
      "http://laptop.test",
      "https://laptop.test:8443",
      "http://127.0.0.1:1",
      "null",
      "",
    ])
      expect(await status({ origin }), `${path} ${origin}`).toBe(403);
    for (const method of ["POST", "PUT", "OPTIONS"]) expect(await status({}, method), `${path} ${method}`).toBe(405);
  }
  expect(await statusOf(url, "/assets/../../secrets.json", {})).toBe(404);

  const phone = await Phone.start(sandbox);
  await phone.open((await startFeed(sandbox, "Another site")).url);
  const opens = `new Promise((tell) => Object.assign(new WebSocket("${url}api"), { onopen: () => tell(true), onerror: () => tell(false) }))`;
  expect(await phone.page.evaluate(opens)).toBe(false);
});

test("no action runs for a caller that is unpaired or revoked, and revoking cuts every connection", async ({
  inbox,
  session,
  sandbox,
}) => {
  const { url, greet } = await serve(inbox);
  const [device, kept, service] = [
    await Device.pairedWith(inbox),
    await Device.pairedWith(inbox),
    await PushService.start(sandbox),
  ];
  await device.subscribe(service);
  const { credential } = device;
  const again = await Device.connect(sandbox, url);
  expect(await again.greet({ type: "hello", credential })).toMatchObject({ type: "welcome", credential: null });
  session.askToRun("touch guarded");
  const { id } = await inbox.asked("touch guarded");
  const allow = (await service.accepted("touch guarded")).message.buttons[0]?.link;
  const stored = readdirSync(join(sandbox.folder, "data"), { recursive: true, withFileTypes: true }).filter((file) =>
    file.isFile(),
  );
  for (const secret of [credential, allow?.split("token=")[1] ?? ""])
    expect(stored.filter((file) => readFileSync(join(file.parentPath, file.name)).includes(secret))).toEqual([]);

  await inbox.cli("devices", "revoke", device.id);
  expect([await device.closed(), await again.closed()]).toMatchObject([REFUSED, REFUSED]);
  for (const wrong of [credential, "", "guess"])
    expect(await greet({ type: "hello", credential: wrong })).toMatchObject(REFUSED);
  const args = { id, response: { type: "approve" } };
  for (const { id: action } of await inbox.json<ActionInfo[]>("actions"))
    expect(await greet({ type: "invoke", id: 1, action, args }), action).toMatchObject(REFUSED);
  await expect(kept.press(allow)).rejects.toThrow("no longer works");
  expect(await kept.run("request.list", {})).toMatchObject([{ id, state: "open" }]);
  expect(await inbox.json("devices")).toMatchObject([{ name: "Test phone 2", connected: true }]);
});

test("a code works once, and guesses are limited without locking paired devices out", async ({ inbox }) => {
  const { greet } = await serve(inbox);
  const pair = (code: string) => greet({ type: "pair", code, name: "Phone\u202E\nSecond line" });
  const [replaced, used] = [await invite(inbox), await invite(inbox)];
  expect(Date.parse(used.expires_at) - Date.now()).toBeLessThanOrEqual(5 * 60_000);
  expect(await pair(replaced.code)).toMatchObject(REFUSED);
  const racing = await Promise.all([pair(used.code), pair(used.code), pair(used.code)]);
  const welcomes = racing.filter((reply) => reply.type === "welcome");
  expect(welcomes).toMatchObject([{ device_name: "Phone⟨U+202E⟩" }]);

  const { code } = await invite(inbox);
  for (let guess = 0; guess < 5; guess++) await pair(`0000-0000-000${guess}`);
  expect(JSON.stringify(await pair(code))).toContain("Too many wrong codes");
  expect(await greet({ type: "hello", credential: welcomes[0]?.credential ?? "" })).toMatchObject({ type: "welcome" });
  expect(await pair((await invite(inbox)).code)).toMatchObject({ type: "welcome" });
});

test("a device is the remote surface, and its replayed, delayed and oversized calls do nothing", async ({
  inbox,
  session,
  sandbox,
}) => {
  const { url } = await serve(inbox);
  const device = await Device.pairedWith(inbox);
  session.askToRun("touch once");
  const answer = { id: (await inbox.asked("touch once")).id, response: { type: "approve" } };
  await until("word of the request", () =>
    device.heard.some((one) => one.type === "changes" && one.changes.some(({ topic }) => topic === "requests")),
  );

  for (const action of [
    "settings.set",
    "policy.set",
    "policy.update",
    "policy.import",
    "device.pair",
    "device.revoke",
    "ntfy.token.set",
    "data.backup",
  ])
    expect(await device.invoke(action, {}), action).toMatchObject({ outcome: { status: "disabled" } });
  const proposed = await device.invoke("prompt.create", { name: "mine", body: "Text" });
  expect(proposed).toMatchObject({ outcome: { status: "queued" } });
  await expect(
    device.run("request.answer", { id: (await inbox.asked("mine")).id, response: { type: "approve" } }),
  ).rejects.toThrow("decide it in the Sayso app");
  expect(await device.invoke("request.answer", answer, { id: 1 })).toMatchObject({ error: { code: "invalid" } });
  expect(await device.invoke("request.answer", answer, { sent_at: Date.now() - 11_000 })).toMatchObject({
    error: { code: "unavailable" },
  });
  const subscription = { endpoint: "http://push.test/plain", p256dh: "", auth: "" };
  await expect(device.run("push.subscribe", { subscription })).rejects.toThrow("https://");
  await expect(device.run("push.subscribe", { subscription: { ...subscription, endpoint: url } })).rejects.toThrow(
    "keys",
  );

  for (const [frame, cause] of [
    ["{", "cannot be read"],
    ["[".repeat(100), "nests deeper"],
    [" ".repeat((1 << 20) + 1), ""],
  ] as const) {
    const stranger = await Device.connect(sandbox, url);
    stranger.socket.send(frame);
    expect(JSON.stringify((await stranger.closed()) ?? "")).toContain(cause);
  }
  expect((await inbox.show(answer)).state).toBe("open");

  const proposal = await inbox.asked("mine");
  await (await Device.pairedWith(inbox)).invoke("prompt.create", { name: "theirs", body: "Text" });
  await inbox.cli("devices", "revoke", device.id);
  expect((await inbox.show(proposal)).cancel_reason).toBe("withdrawn");
  expect(await inbox.requests()).toHaveLength(2);
});

test("neither an agent nor a command line that may not answer can pair a device", async ({
  inbox,
  session,
  sandbox,
}) => {
  await serve(inbox);
  await session.report("SessionStart");
  const asAgent = await sandbox.start(inbox.binary, ["devices", "pair"], { env: session.env }).ended();
  expect([asAgent.code, asAgent.stdout]).toEqual([3, ""]);
  expect(await inbox.notices()).toMatchObject([{ kind: "refused" }]);
  await inbox.cli("policy", "set", "request.answer", "cli", "disabled");
  expect(await failureOf(inbox, "devices", "pair")).toContain("request.answer");
});

test("the terminal's QR code holds the link, and a restored backup brings no device back", async ({
  inbox,
  sandbox,
}) => {
  const { server, greet } = await serve(inbox);
  const printed = await inbox.cli("devices", "pair");
  const lines = printed.split("\n").flatMap((line) => /m([ ▀▄█]{20,})/.exec(line)?.[1] ?? []);
  const pixels = lines.flatMap((line) =>
    ["▀█", "▄█"].map((dark) => Array.from(line, (block) => Number(dark.includes(block))).join(" ")),
  );
  const bitmap = sandbox.write("qr.pbm", `P1 ${String(lines[0]?.length)} ${pixels.length}\n${pixels.join("\n")}\n`);
  await sandbox.run("convert", [bitmap, "-scale", "600%", `${bitmap}.png`]);
  expect(await sandbox.run("zbarimg", ["--quiet", "--raw", "--nodbus", `${bitmap}.png`])).toBe(
    /http.*\n/.exec(printed)?.[0],
  );

  const { credential, id } = await Device.pairedWith(inbox);
  const { path } = await inbox.run("data.backup", {});
  await inbox.cli("devices", "revoke", id);
  await server.stop();
  await inbox.cli("restore", path, "--yes");
  await inbox.serve();
  expect(await greet({ type: "hello", credential })).toMatchObject(REFUSED);
});
