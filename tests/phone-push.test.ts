// From a waiting request to a notification on a phone, and from its button back.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { decisionOf, Device, FakeSession, type Inbox, Phone, PushService, servePhoneApp, until } from "./harness";
import { startKeyring } from "./harness/keyring";
import { startNtfy } from "./harness/ntfy";
import { question } from "./harness/scenes";
import { test } from "./harness/test";
import { freePort } from "./harness/webdriver";

async function subscribedDevice(inbox: Inbox) {
  const server = await inbox.serve();
  const url = await servePhoneApp(inbox, String(await freePort()));
  const [device, service] = [await Device.pairedWith(inbox), await PushService.start(inbox.sandbox)];
  await device.subscribe(service);
  return { server, url, device, service };
}

async function subscribedPhone(inbox: Inbox) {
  await inbox.serve();
  const { origin } = new URL(await servePhoneApp(inbox));
  const [phone, service] = [await Phone.pairedWith(inbox, { headed: true }), await PushService.start(inbox.sandbox)];
  await phone.switchPushOn(service);
  return { origin, phone, service };
}

const labels = ({ message }: { message: { buttons: { label: string }[] } }) =>
  message.buttons.map(({ label }) => label);

test("a push reaches the real service worker, and a press on its Allow answers", async ({ inbox, session, dunst }) => {
  const { origin, phone, service } = await subscribedPhone(inbox);
  const notify = async (wanted: string) => {
    await phone.receive(origin, (await service.accepted(wanted)).message);
    return dunst.shows(wanted);
  };

  const first = session.askToRun("touch while-open");
  const banner = await notify("touch while-open");
  expect(await phone.notifications()).toEqual([
    {
      title: "tidepool · Claude Code wants to run a command",
      body: "touch while-open",
      silent: false,
      buttons: ["Allow", "Deny"],
    },
  ]);
  await dunst.press(banner, "Allow");
  expect((await decisionOf(first))?.behavior).toBe("allow");
  await phone.page.getByRole("group", { name: "Transcript" }).getByText("touch while-open").waitFor();
  await phone.screenshot("after-a-press");

  const second = session.askToRun("touch while-closed");
  const closedBanner = await notify("touch while-closed");
  await phone.open("about:blank");
  const opened = phone.browser.waitForEvent("page");
  await dunst.press(closedBanner, "Deny");
  expect((await decisionOf(second))?.behavior).toBe("deny");
  phone.page = await opened;
  await phone.shows("Denied: touch while-closed");

  session.ask("AskUserQuestion", { questions: [question("Which database?", ["SQLite", "Postgres"])] });
  await dunst.press(await notify("Which database?"), "Answer");
  await phone.page
    .getByRole("group", { name: "Transcript" })
    .getByRole("radio", { name: /^SQLite/ })
    .waitFor();
  await inbox.cli("reply", "1", (await inbox.asked("Which database?")).id);

  session.askToRun("touch at-the-desk");
  await notify("touch at-the-desk");
  await phone.open(`${origin}/licenses.txt`);
  await inbox.cli("reply", "y", (await inbox.asked("touch at-the-desk")).id);
  await notify("Allowed");
  expect(await phone.notifications()).toEqual([
    { title: "tidepool · Allowed", body: "touch at-the-desk", silent: true, buttons: [] },
  ]);
  await phone.open(origin);
  await until("the app to clear it", async () => (await phone.notifications()).length === 0);
});

test("pushes that come at once, while the app tidies up, all keep their buttons", async ({ inbox, session, dunst }) => {
  const { origin, phone, service } = await subscribedPhone(inbox);
  session.askToRun("touch first");
  const { message } = await service.accepted("touch first");
  const bodies = [...Array(15).keys()].map((index) => `touch ${index}.txt`);

  await Promise.all(
    bodies.map(async (body) => {
      await phone.receive(origin, { ...message, tag: body, body });
      await inbox.run("user.notify", { title: body });
    }),
  );

  for (const body of bodies) await dunst.shows(body);
  // A banner that the browser has forgotten stays on the screen, and its buttons do nothing.
  expect((await phone.notifications()).map(({ body }) => body).sort()).toEqual(bodies.sort());
});

test("a button pressed without a network, or for another inbox, answers nothing, then or later", async ({
  inbox,
  session,
  sandbox,
}) => {
  const server = await inbox.serve();
  const url = await servePhoneApp(inbox, String(await freePort()));
  const [phone, service] = [await Phone.pairedWith(inbox), await PushService.start(sandbox)];
  await phone.switchPushOn(service);
  const hook = session.askToRun("touch late");
  const { link, buttons } = (await service.accepted("touch late")).message;
  const allow = buttons[0]?.link ?? "";

  await phone.open(url + allow.replace(/inbox=\w+/, "inbox=another"));
  await phone.shows("not paired with the inbox that sent that");
  await phone.open(url + link);
  await phone.shows("touch late");
  await server.stop();
  await phone.open(url + allow);
  await phone.shows("Your answer was not sent, and will not be.");
  await inbox.serve();
  await phone.shows("touch late");
  await phone.page.reload();
  await phone.shows("touch late");
  expect(hook.stdout).toBe("");

  await inbox.cli("reply", "n", (await inbox.asked("touch late")).id);
  await phone.open(url + allow);
  await phone.shows(/Too late: request \w+ was already denied from CLI/);
});

test("a push is sealed, masked and short-lived, and only what it shows whole can be allowed from it", async ({
  inbox,
  session,
}) => {
  const { device, service } = await subscribedDevice(inbox);
  const secret = `ghp_${"a1B2".repeat(9)}`;
  for (const command of ["touch plain", "rm -rf ~/old", `touch ${"long/".repeat(40)}`, `TOKEN=${secret} ./deploy`])
    session.askToRun(command);
  inbox.start("ask", "Ship it?", "--timeout", "600");

  const plain = await service.accepted("touch plain");
  expect(labels(plain)).toEqual(["Allow", "Deny"]);
  expect(plain.headers).toMatchObject({
    "content-encoding": "aes128gcm",
    urgency: "high",
    ttl: "86400",
    topic: plain.message.tag,
  });
  expect(plain.key).toBe((await device.run("push.status", {})).key);
  expect(plain.body.includes("touch")).toBe(false);
  for (const wanted of ["rm -rf", "touch long", "./deploy"]) {
    const push = await service.accepted(wanted);
    expect(labels(push), wanted).toEqual(["Allow…", "Deny"]);
    expect(push.message.buttons[0]?.link).not.toContain("token");
    expect(push.body.length).toBe(plain.body.length);
  }
  const asked = await service.accepted("Ship it?");
  expect(labels(asked)).toEqual(["Answer"]);
  expect(Number(asked.headers.ttl)).toBeLessThanOrEqual(600);
  expect(JSON.stringify(service.pushes.map(({ message }) => message))).not.toContain(secret);
});

test("a token works once, for its own request, choice and device, and under the policy", async ({ inbox, session }) => {
  const { device, service } = await subscribedDevice(inbox);
  const other = await Device.pairedWith(inbox);
  const hook = session.askToRun("touch one");
  session.askToRun("touch two");
  const [allow, deny] = (await service.accepted("touch one")).message.buttons.map(({ link }) => link);
  const two = await inbox.asked("touch two");

  await expect(other.press(allow)).rejects.toThrow("no longer works");
  await expect(device.press(allow?.replace(/request=[\w-]+/, `request=${two.id}`))).rejects.toThrow("no longer works");
  await expect(device.press(allow?.replace(/&token=.*/, ""))).rejects.toThrow("no longer works");
  await inbox.cli("policy", "set", "request.answer", "remote", "disabled");
  await expect(device.press(allow)).rejects.toThrow("request.answer to Off");
  await inbox.cli("config", "set", "phone.push_after_secs", "0");
  await inbox.start("policy", "reset", "request.answer", "remote").ended();
  await expect(device.press(allow)).rejects.toThrow("no longer works");
  expect(await inbox.requests()).toHaveLength(2);

  await device.press(deny);
  expect((await decisionOf(hook))?.behavior).toBe("deny");
  await expect(device.press(deny)).rejects.toThrow("already denied from the device Test phone");
});

test("only what outlasts the delay is pushed, once even across a restart, and its end follows", async ({
  inbox,
  session,
}) => {
  const { server, service } = await subscribedDevice(inbox);
  await inbox.cli("config", "set", "phone.push_after_secs", "3600");
  session.askToRun("touch quick");
  await inbox.cli("reply", "y", (await inbox.asked("touch quick")).id);
  session.askToRun("touch slow");
  const slow = await inbox.asked("touch slow");
  await inbox.cli("config", "set", "phone.push_after_secs", "2");
  const push = await service.accepted("touch slow");
  expect(push.at - Date.parse(slow.created_at)).toBeGreaterThanOrEqual(2000);

  // Pushes go out in turn, so the first is on record once the second has come.
  await inbox.cli("config", "set", "phone.push_after_secs", "0");
  await inbox.start("ask", "Gone soon?", "--timeout", "3").ended();
  await service.accepted("Expired");
  await server.stop();
  await inbox.serve();
  await inbox.cli("reply", "n", slow.id);
  const end = await service.accepted("Denied");
  expect([end.message.is_settled, end.headers.topic, end.key]).toEqual([true, push.headers.topic, push.key]);
  expect(service.pushes.filter(({ message }) => message.body.startsWith("touch"))).toEqual([push, end]);
});

test("a burst gets five notifications and a summary", async ({ inbox }) => {
  const { service } = await subscribedDevice(inbox);
  await inbox.cli("config", "set", "notifications.paused", "true");
  for (let number = 0; number < 9; number++) new FakeSession(inbox).askToRun(`touch file-${number}`);
  await until("all to arrive", async () => (await inbox.requests()).length === 9);
  await inbox.cli("config", "set", "notifications.paused", "false");

  const summary = await service.accepted("4 more requests");
  expect(service.pushes).toHaveLength(6);
  await inbox.cli("reply", "n", "--all");
  expect((await service.accepted("No longer waiting")).headers.topic).toBe(summary.headers.topic);
});

test("a busy service is tried again when it says, and a subscription that is gone is renewed", async ({
  inbox,
  session,
  sandbox,
}) => {
  await inbox.serve();
  const url = await servePhoneApp(inbox);
  const [phone, service] = [await Phone.pairedWith(inbox), await PushService.start(sandbox)];
  await phone.switchPushOn(service);
  await phone.open("about:blank");
  const status = async () => (await inbox.run("device.list", {}))[0];

  service.refusals.push({ status: 429, headers: { "retry-after": "5" } });
  session.askToRun("touch retried");
  await until("the problem to show", async () => (await status())?.push_problem?.includes("429"));
  const retried = await service.accepted("touch retried");
  expect(retried.at - (service.pushes[0]?.at ?? NaN)).toBeGreaterThanOrEqual(5000);

  service.refusals.push({ status: 413 }, { status: 410 });
  session.askToRun("touch rejected");
  await inbox.asked("touch rejected");
  session.askToRun("touch renewed");
  await until("the subscription to be dropped", async () => (await status())?.push === false);
  expect(await inbox.cli("devices")).toContain("Its subscription has ended");

  await phone.open(url);
  expect((await service.accepted("touch renewed")).path).not.toBe(retried.path);
  expect(service.pushes.map(({ status }) => status)).toEqual([429, 201, 413, 410, 201]);
});

test("the key for push is in the keyring alone, and its lack is explained", async ({ desktop, inbox, sandbox }) => {
  const server = await inbox.serve();
  await inbox.cli("config", "set", "phone.listen", "0");
  expect((await inbox.start("devices", "pair").ended()).stderr).toContain("sayso config set secrets.store file");
  await server.stop();

  const keyring = await startKeyring(desktop);
  await inbox.serve();
  const [device, service] = [await Device.pairedWith(inbox), await PushService.start(sandbox)];
  await device.subscribe(service);
  expect(await inbox.cli("devices", "test")).toMatch(/Test phone +Sent/);
  await service.accepted("Notifications work");
  expect(await keyring.items()).toBe(1);
  expect(JSON.parse(readFileSync(join(sandbox.folder, "data/secrets.json"), "utf8"))).toMatchObject({
    secrets: { vapid: { value: null } },
  });
});

test("the real ntfy gets the project and kind only, and its Allow opens the request to confirm", async ({
  inbox,
  session,
  sandbox,
}) => {
  const [ntfy] = [await startNtfy(sandbox), await inbox.serve()];
  await servePhoneApp(inbox);
  await inbox.cli("config", "set", "phone.ntfy_url", ntfy.topic);
  const phone = await Phone.pairedWith(inbox);
  const hook = session.askToRun("touch private-name");

  const told = await ntfy.received("the request", ({ event }) => event === "message");
  expect([told.title, told.actions?.map(({ label }) => label)]).toEqual([
    "tidepool · Permission request",
    ["Allow…", "Deny"],
  ]);
  expect(JSON.stringify(told)).not.toMatch(new RegExp(`private-name|Claude|${session.id}`, "i"));
  await phone.open(told.actions?.[0]?.url ?? "");
  await phone.shows("touch private-name");
  expect(await inbox.requests()).toHaveLength(1);
  await phone.screenshot("request-in-its-session");
  await phone.tap("button", "Allow");
  expect((await decisionOf(hook))?.behavior).toBe("allow");
  await ntfy.received(
    "its removal",
    ({ event, sequence_id }) => event === "message_delete" && sequence_id === told.sequence_id,
  );
});

test("with details, ntfy's Allow answers in the paired browser and does nothing in another", async ({
  inbox,
  session,
  sandbox,
}) => {
  const [ntfy] = [await startNtfy(sandbox, { guarded: true }), await inbox.serve()];
  await servePhoneApp(inbox);
  await inbox.cli("config", "set", "phone.ntfy_url", ntfy.topic);
  await inbox.cli("config", "set", "phone.ntfy_details", "true");
  const refused = await inbox.start("devices", "test").ended();
  expect([refused.code, refused.stdout]).toEqual([1, expect.stringContaining("403")]);
  await sandbox.run(inbox.binary, ["devices", "ntfy-token"], { input: `${ntfy.token}\r\n` });
  const [paired, stranger] = [await Phone.pairedWith(inbox), await Phone.start(sandbox)];
  const hook = session.askToRun("touch by-ntfy");

  const told = await ntfy.received("the command", ({ message }) => message === "touch by-ntfy");
  const allow = told.actions?.find(({ label }) => label === "Allow")?.url ?? "";
  await stranger.open(allow);
  await stranger.shows("so nothing was answered");
  await stranger.shows("Pair this device");
  await fetch(allow);
  expect(await inbox.requests()).toHaveLength(1);

  await paired.open(allow);
  expect((await decisionOf(hook))?.behavior).toBe("allow");
  await paired.shows("Allowed: touch by-ntfy");

  session.askToRun("touch retracted");
  const detailed = await ntfy.received("the next command", ({ message }) => message === "touch retracted");
  await inbox.cli("config", "set", "phone.ntfy_details", "false");
  await ntfy.received("it without details", ({ title }) => title === "tidepool · Permission request");
  await paired.open(detailed.actions?.find(({ label }) => label === "Allow")?.url ?? "");
  await paired.shows("That button no longer works");
});
