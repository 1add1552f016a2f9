// The real Chromium as a phone, behind the person's own HTTPS.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import {
  bash,
  decisionOf,
  FakeSession,
  Inbox,
  invite,
  paths,
  Phone,
  Relay,
  Sandbox,
  servePhoneApp,
  tool,
  until,
} from "./harness";
import { startProxy } from "./harness/network";
import { AXE, INJECTED, MARKUP, MISFITS } from "./harness/page-checks";
import { proposePlan, question } from "./harness/scenes";
import { inspect } from "./harness/shots";
import { test } from "./harness/test";
import { freePort } from "./harness/webdriver";

const IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 19_0 like Mac OS X) AppleWebKit/605.1.15 Mobile Safari/604.1";

const SMALL_TARGETS = `return [...document.querySelectorAll(".button, .icon-button, .nav-item, .row, .menu-item, label.option")]
  .filter(({ offsetWidth, offsetHeight }) => offsetWidth > 0 && Math.min(offsetWidth, offsetHeight) < 44)
  .map(({ outerHTML }) => "too small: " + outerHTML.slice(0, 100))`;

/** `sayso serve`, behind a proxy under this name. */
async function serveBehindProxy(inbox: Inbox, name = "laptop.test", path = "") {
  const [server, port] = [await inbox.serve(), await freePort()];
  await servePhoneApp(inbox, String(port));
  const network = await startProxy(inbox.sandbox, name, port);
  await inbox.cli("config", "set", "phone.url", network.url + path);
  return { server, network, url: network.url + path };
}

/** Takes screenshots, and checks what can be checked of the look. */
async function look(phone: Phone, name: string) {
  await phone.screenshot(name);
  await phone.page.evaluate(`window.axe || (() => { ${readFileSync(paths.axe, "utf8")}\n })()`);
  for (const check of [AXE, INJECTED, MISFITS, SMALL_TARGETS])
    expect.soft(await phone.page.evaluate(`(() => { ${check} })()`), name).toEqual([]);
}

test("a phone pairs, and answers a command, a question and a plan of the real Claude Code", async ({
  inbox,
  claude,
  sandbox,
}) => {
  await serveBehindProxy(inbox);
  const phone = await Phone.pairedWith(inbox);
  await phone.shows("Paired with the device Android Chrome");
  expect(phone.page.url()).not.toContain("pair");
  await phone.tap("button", "Clear all");
  await phone.shows("Nothing needs you");
  await look(phone, "empty");

  const questions = [question("Which database?", ["SQLite", "Postgres"])];
  claude.model.will(bash("touch from-the-phone"), tool("AskUserQuestion", { questions }));
  await claude.start("Make a file, then ask me");
  const command = await inbox.asked("touch from-the-phone");
  await phone.shows("touch from-the-phone");
  await look(phone, "inbox");
  await phone.tap("button", /touch from-the-phone/);
  await look(phone, "command");
  await phone.tap("button", "Other answers");
  await look(phone, "other-answers");
  expect((await inbox.show(command)).state).toBe("open");
  await phone.page.keyboard.press("Escape");
  await phone.tap("button", "Allow");
  const { decided_by } = await inbox.reaches(command, "executed");
  expect(decided_by).toEqual({ kind: "person", surface: "remote", detail: "Android Chrome" });
  expect(sandbox.projectHas("from-the-phone")).toBe(true);

  await phone.tap("radio", /^Postgres/);
  await look(phone, "question");
  await phone.tap("button", /^Send/);
  await claude.model.received('"Which database?"="Postgres"');
  await inbox.sessionIs("idle");
  await phone.page.goBack();

  await proposePlan(claude);
  await phone.tap("button", /Add a health check/);
  await phone.shows("Cover it with a test.");
  await look(phone, "plan");
  await phone.tap("button", /^Approve/);
  await claude.model.received("approved your plan");

  await phone.tap("button", "Back to the list");
  await phone.tap("button", "Sessions");
  await look(phone, "sessions");
  await phone.tap("button", /Make a file/);
  await phone.page.getByRole("group", { name: "Transcript" }).getByText("touch from-the-phone").waitFor();
  await look(phone, "transcript");
  await phone.tap("button", "Back to the list");
  await phone.tap("button", "History");
  await phone.shows("touch from-the-phone");
  await look(phone, "history");
});

test("high risk takes a second tap, and a double tap is not one", async ({ inbox, session }) => {
  await serveBehindProxy(inbox);
  const phone = await Phone.pairedWith(inbox);
  const hook = session.askToRun("npm run build && rm -rf ~/projects/tidepool-old/uploads");
  await phone.tap("button", /rm -rf/);
  await look(phone, "high-risk");
  const allow = phone.page.getByRole("button", { name: "Allow", exact: true });
  const { x = 0, y = 0, width = 0, height = 0 } = (await allow.boundingBox()) ?? {};

  await allow.tap();
  await phone.page.getByRole("dialog").waitFor();
  await look(phone, "second-tap");
  await phone.page.touchscreen.tap(x + width - 2, y + height / 2);
  await phone.page.getByRole("dialog").waitFor({ state: "detached" });
  expect(await inbox.requests()).toHaveLength(1);

  await allow.tap();
  await phone.page.getByRole("dialog").getByRole("button", { name: "Allow" }).tap();
  expect((await decisionOf(hook))?.behavior).toBe("allow");
});

test("a phone reads a request, a prompt and a room, and their markup stays text", async ({ inbox, session }) => {
  await serveBehindProxy(inbox);
  const relay = await Relay.start(inbox);
  await inbox.run("prompt.create", { name: "review", body: `Review this ${MARKUP}` });
  await inbox.cli("room", "create", "--relay", relay.url, "--topic", "Brochures", "--opening", `How much? ${MARKUP}`);
  session.askToRun(`touch '${MARKUP}'`);
  const phone = await Phone.pairedWith(inbox);
  await phone.tap("button", /touch '<img/);
  await look(phone, "markup");

  for (const [screen, row, text] of [
    ["Prompts", /^review/, "Review this"],
    ["Rooms", /^Brochures/, "How much?"],
  ] as const) {
    await phone.tap("button", "Back to the list");
    await phone.tap("button", "More");
    await phone.tap("button", screen);
    await phone.shows(row);
    await look(phone, `${screen}-list`);
    await phone.tap("button", row);
    await phone.shows(`${text} ${MARKUP}`);
    await look(phone, screen);
  }
});

test("a phone cannot change a setting or a policy, and is cut off when revoked", async ({ inbox }) => {
  await serveBehindProxy(inbox);
  const phone = await Phone.pairedWith(inbox);
  await phone.tap("button", "More");
  await look(phone, "more");
  await phone.tap("button", "Settings");
  await look(phone, "settings");
  await phone.tap("switch", "Pause auto-approval");
  await phone.shows("Your policy for Remote sets settings.set to Off.");
  await phone.tap("button", "Dismiss");
  await phone.tap("button", "Actions");
  await phone.page.getByText("session.stop", { exact: true }).tap();
  await look(phone, "actions");
  await phone.page.getByRole("group", { name: "Remote" }).getByRole("button", { name: "Allow" }).tap();
  await phone.shows("Your policy for Remote sets policy.set to Off.");
  await phone.tap("button", "Dismiss");

  const [device] = await inbox.run("device.list", {});
  expect(device).toMatchObject({ name: "Android Chrome", connected: true });
  await inbox.cli("devices", "revoke", device?.id.slice(0, 6) ?? "");
  await phone.shows("This device is not paired, or was revoked");
  await look(phone, "unpaired");
  expect(await phone.page.evaluate("JSON.stringify(localStorage)")).not.toContain("credential");

  await phone.page.getByRole("textbox").fill("2222-2222-2222");
  await phone.tap("button", "Pair");
  await phone.shows("That code is wrong, used or expired");
  await phone.page.getByRole("textbox").fill((await invite(inbox)).code.toLowerCase());
  await phone.tap("button", "Pair");
  await phone.tap("button", "More");
  await phone.tap("button", "Unpair");
  await phone.page.getByRole("dialog").getByRole("button", { name: "Unpair" }).tap();
  await phone.shows("Pair this device");
  expect(await inbox.json("devices")).toEqual([]);
});

test("a phone that was offline shows the true state, and what it tapped meanwhile never fires", async ({
  inbox,
  session,
}) => {
  const { network } = await serveBehindProxy(inbox);
  const phone = await Phone.pairedWith(inbox);
  session.askToRun("touch first");
  await phone.tap("button", /touch first/);
  await phone.page.getByRole("button", { name: "Allow", exact: true }).waitFor();

  // The tap is on its way when the network stalls, and arrives once the phone has given it up.
  network.stall();
  await phone.tap("button", "Allow");
  await phone.shows("The connection was lost before the inbox replied");
  await phone.shows("Not connected. What you see may be out of date.");
  await phone.tap("button", "Dismiss");
  await look(phone, "offline");
  await phone.tap("button", "Allow");
  await phone.shows("Not connected to the inbox, so nothing was sent.");
  session.askToRun("touch second");
  await inbox.asked("touch second");

  network.mend();
  await phone.tap("button", "Dismiss");
  await phone.tap("button", "Back to the list");
  await phone.shows("touch second");
  expect((await inbox.requests()).map(({ summary }) => summary)).toEqual(["touch first", "touch second"]);

  network.cut();
  await inbox.cli("reply", "n", "--all");
  network.mend();
  await phone.page.getByText("touch second").waitFor({ state: "detached" });
});

test("one phone pairs with two inboxes, and the server's works while the laptop's is gone", async ({
  inbox,
  sandbox,
}) => {
  const elsewhere = new Sandbox();
  sandbox.onClose(() => elsewhere.close());
  const server = new Inbox(elsewhere);
  const laptop = await serveBehindProxy(inbox);
  const { url } = await serveBehindProxy(server, "server.test", "sayso/");
  const phone = await Phone.pairedWith(inbox);
  await phone.pair(server);
  const devtools = await phone.browser.newCDPSession(phone.page);
  expect((await devtools.send("Page.getAppManifest")).data).toContain('"name":"Sayso server"');
  await laptop.server.stop();

  await phone.open(laptop.url);
  await phone.shows("Cannot reach the inbox");
  await look(phone, "unreachable");
  const hook = new FakeSession(server).askToRun("touch on-the-server");
  await phone.open(url);
  await phone.tap("button", /touch on-the-server/);
  await phone.tap("button", "Deny");
  expect((await decisionOf(hook))?.behavior).toBe("deny");

  await phone.open(laptop.url);
  await inbox.serve();
  await phone.shows("Paired with the device");
});

test("Chromium finds the app installable", async ({ inbox }) => {
  await inbox.serve();
  // On loopback, since a self-signed certificate rules an app out.
  await servePhoneApp(inbox);
  const phone = await Phone.pairedWith(inbox);
  const devtools = await phone.browser.newCDPSession(phone.page);
  expect((await devtools.send("Page.getInstallabilityErrors")).installabilityErrors).toEqual([]);
});

test("an iPhone is told to install the app before it uses the code, in its own language", async ({
  inbox,
  sandbox,
}) => {
  await serveBehindProxy(inbox);
  const phone = await Phone.start(sandbox, { userAgent: IPHONE, locale: "zh-CN" });
  await phone.browser.addInitScript("Object.defineProperty(navigator, 'maxTouchPoints', { value: 5 })");
  const { url, code } = await invite(inbox);
  await phone.open(url);
  await phone.shows("添加到主屏幕");
  await look(phone, "iphone");
  expect([await phone.page.getByRole("textbox").inputValue(), await inbox.json("devices")]).toEqual([code, []]);

  await phone.tap("button", /浏览器/);
  await phone.shows("已与设备 iPhone 配对");
  await look(phone, "chinese");
});

test("the window pairs a phone by its QR code, and tells what happened while the person was away", async ({
  window,
  inbox,
  session,
  sandbox,
}) => {
  await window.press("Control+,");
  await window.within("navigation", "Settings").click("button", "Devices");
  await window.shows("No device is paired");
  await servePhoneApp(inbox);
  await window.click("button", "Pair a device");
  await window.shows("It works once");
  const picture = join(paths.output, "phone", "desk-pairing.png");
  const scanned = await until("the QR code to be scanned", async () => {
    await window.screenshot(picture);
    return sandbox.run("zbarimg", ["--quiet", "--raw", "--nodbus", picture]);
  });
  const phone = await Phone.start(sandbox);
  await phone.open(scanned.trim());
  await window.shows("Paired with Android Chrome.");
  await window.shows("Connected now");
  await window.screenshot(join(paths.output, "phone", "desk-devices.png"));

  await inbox.start("ask", "Deploy now?", "--timeout", "1").ended();
  session.askToRun("touch decided");
  await phone.tap("button", /touch decided/);
  await phone.tap("button", "Allow");
  await phone.shows("Allowed: touch decided");
  session.askToRun("touch waiting");
  await inbox.asked("touch waiting");
  await window.evaluate("localStorage['last seen'] = Date.now() - 20 * 60_000");
  await window.press("Shift");
  await window.shows("While you were away: 1 decided elsewhere, 1 expired, 1 still waiting.");
  await window.click("button", "Show");
  await window.shows(
    /Still waiting.*touch waiting.*Decided elsewhere.*touch decided.*You, on Android Chrome.*Expired.*Deploy now/s,
  );
  await inspect(window, "phone/desk-away");
  await window.press("Escape");

  await window.click("button", "Revoke Android Chrome");
  await window.within("dialog", "Revoke this device?").click("button", "Revoke");
  await phone.shows("Pair this device");
});
